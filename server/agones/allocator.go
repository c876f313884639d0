package agones

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"strconv"
	"sync"
	"time"

	"github.com/afterblow/afterblow/internal/base/delay"
	"github.com/afterblow/afterblow/server/allocation"
)

// allocatePeriods is how long Allocate waits for a place: 30 s.
const allocatePeriods = 30

// AllocatorConfig describes an [Allocator]. It needs Fleet and ReportURL.
type AllocatorConfig struct {
	Fleet string
	// ReportURL is where the Fleet's pods can reach the Allocator, as an http.Handler.
	// Only one process at a time may have it.
	ReportURL string
	Cluster   Cluster
	// Logger defaults to slog.Default.
	Logger *slog.Logger

	period time.Duration // of polls and retries; tests shorten it
}

// Allocator starts matches in a Fleet whose servers call [Run]. It is an
// allocation.Allocator, and the http.Handler that takes their results. It needs the
// Role of docs/deploy/lobby.yaml.
type Allocator struct {
	config    AllocatorConfig
	inherited []*allocation.Match
	stop      context.CancelFunc
	watching  sync.WaitGroup

	mu   sync.Mutex
	open map[string]*awaited // by ID, until the result is acknowledged
}

var _ allocation.Allocator = (*Allocator)(nil)

// NewAllocator reads the Fleet, for the matches that an earlier process left. The context
// bounds only that.
func NewAllocator(ctx context.Context, config AllocatorConfig) (_ *Allocator, err error) {
	if u, err := url.Parse(config.ReportURL); err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return nil, fmt.Errorf("agones: ReportURL is %q, which is not an http or https URL", config.ReportURL)
	} else if config.Fleet == "" {
		return nil, errors.New("agones: give AllocatorConfig a Fleet")
	}
	config.Logger, config.period = cmp.Or(config.Logger, slog.Default()), cmp.Or(config.period, time.Second)
	if config.Cluster, err = config.Cluster.withDefaults(); err != nil {
		return nil, fmt.Errorf("agones: %w", err)
	}
	a := &Allocator{config: config, open: map[string]*awaited{}}
	fleet, err := a.list(ctx)
	if err != nil {
		return nil, fmt.Errorf("agones: reading the Fleet: %w", err)
	}
	for _, pod := range fleet {
		for _, value := range pod.Status.Lists[matchesKey].Values {
			if o := readOrder(value); o.Report == config.ReportURL {
				w := a.await(o)
				w.inherited = true
				a.inherited = append(a.inherited, a.placed(w, pod))
			}
		}
	}
	ctx, a.stop = context.WithCancel(context.Background())
	a.watching.Go(func() { a.watch(ctx) })
	return a, nil
}

// Close stops watching the Fleet. Its matches play on.
func (a *Allocator) Close() {
	a.stop()
	a.watching.Wait()
}

// Inherited implements allocation.Allocator.
func (a *Allocator) Inherited() []*allocation.Match { return a.inherited }

// Allocate tries four times a second, for up to 30 s: Agones gives a pod only one match in
// each half second, and answers the rest of a burst as if the Fleet were full.
func (a *Allocator) Allocate(ctx context.Context, r allocation.Request) (*allocation.Match, error) {
	ctx, cancel := context.WithTimeout(ctx, allocatePeriods*a.config.period)
	defer cancel()
	var last error
	for {
		// Each try has its own ID, since one that got no answer may have started a match.
		o := order{ID: rand.Text(), Request: r, Report: a.config.ReportURL, Token: rand.Text()}
		value, err := json.Marshal(o)
		if err != nil {
			return nil, fmt.Errorf("agones: the request: %w", err)
		} else if len(value) > allocation.MaxRequest {
			return nil, fmt.Errorf("agones: the request is %d bytes of JSON, and the limit is 64 KiB", len(value))
		}
		m, err := a.try(ctx, o, string(value))
		if err == nil {
			return m, nil
		}
		if last == nil || ctx.Err() == nil {
			last = err
		}
		if refused, ok := errors.AsType[*statusError](err); ok && refused.final() {
			return nil, fmt.Errorf("agones: %w", err)
		} else if !delay.Sleep(ctx, a.config.period/4) {
			return nil, fmt.Errorf("agones: %w: %w; the last try: %w", allocation.ErrNoRoom, ctx.Err(), last)
		}
	}
}

func (a *Allocator) try(ctx context.Context, o order, value string) (*allocation.Match, error) {
	w := a.await(o) // first, since a result can overtake the reply
	var reply struct{ Status clusterStatus }
	err := a.config.Cluster.call(ctx, http.MethodPost, "allocation.agones.dev", "gameserverallocations", allocationBody(a.config.Fleet, value), &reply)
	if err == nil && reply.Status.State != "Allocated" {
		err = fmt.Errorf("the Fleet %q answers %q", a.config.Fleet, reply.Status.State)
	}
	if err != nil {
		a.forget(w)
		return nil, err
	}
	reply.Status.Metadata.Name = reply.Status.GameServerName
	return a.placed(w, clusterGameServer{reply.Status.Metadata, reply.Status}), nil
}

// placed describes a match whose GameServer is known.
func (a *Allocator) placed(w *awaited, pod clusterGameServer) *allocation.Match {
	a.mu.Lock()
	defer a.mu.Unlock()
	w.gameServer, w.pin, w.since = pod.Metadata.Name, pod.Metadata.Annotations[PinAnnotation], time.Now()
	m := &allocation.Match{ID: w.ID, Request: w.Request, Wait: w.wait, Acknowledge: func() { a.forget(w) }, Pin: func() string {
		a.mu.Lock()
		defer a.mu.Unlock()
		return w.pin
	}}
	inside := pod.Status.Address
	for _, address := range pod.Status.Addresses {
		if address.Type == "PodIP" {
			inside = address.Address
		}
	}
	for _, port := range pod.Status.Ports {
		if port.Name == "websocket" {
			target := &url.URL{Scheme: "http", Host: net.JoinHostPort(inside, strconv.Itoa(port.Port)), Path: "/socket"}
			m.WebSocket = &httputil.ReverseProxy{
				Transport: direct, ErrorLog: slog.NewLogLogger(a.config.Logger.Handler(), slog.LevelWarn),
				Rewrite: func(r *httputil.ProxyRequest) {
					r.Out.URL = target
					r.Out.Header.Del("Authorization")
					r.Out.Header.Del("Cookie")
				},
			}
		} else if m.Address == "" {
			m.Address = net.JoinHostPort(pod.Status.Address, strconv.Itoa(port.Port))
		}
	}
	return m
}

// direct is a transport that no proxy setting diverts, and that keeps no connection.
var direct = &http.Transport{DisableKeepAlives: true, DialContext: (&net.Dialer{Timeout: 5 * time.Second}).DialContext}
