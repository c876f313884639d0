package agones_test

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/lobby"
	"github.com/afterblow/afterblow/lobby/queue"
	"github.com/afterblow/afterblow/server"
	"github.com/afterblow/afterblow/server/agones"
	"github.com/afterblow/afterblow/server/allocation"
	"github.com/afterblow/afterblow/systems"
	"github.com/afterblow/afterblow/transport"
	"github.com/afterblow/afterblow/transport/fallback"
	"github.com/afterblow/afterblow/transport/listeners"
	"github.com/afterblow/afterblow/transport/quic"
)

// A backend is a pod, whose matches double their setup, and an Allocator that can be replaced.
type backend struct {
	*pod
	cluster, reports *httptest.Server
	// serving is nil while the backend is out of reach.
	serving atomic.Pointer[agones.Allocator]
}

func newBackend(t *testing.T) *backend {
	b := &backend{pod: newPod(t)}
	b.serverConfig.Game = &afterblow.Game{TickRate: 20, Systems: []systems.System{{Name: "double", Server: func(w *systems.World) func() {
		afterblow.SetResult(w, 2*afterblow.Setup[int](w))
		return nil
	}}}}
	b.config = b.config.Every(5 * period)
	b.cluster = httptest.NewServer(http.HandlerFunc(b.serveCluster))
	b.reports = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if a := b.serving.Load(); a != nil {
			a.ServeHTTP(w, r)
			return
		}
		b.with(func() { b.calls["unheard"]++ })
		w.WriteHeader(http.StatusBadGateway)
	}))
	t.Cleanup(b.cluster.Close)
	t.Cleanup(b.reports.Close)
	return b
}

func (b *backend) allocator() *agones.Allocator {
	a, err := agones.NewAllocator(b.t.Context(), agones.AllocatorConfig{
		Fleet: "afterblow", ReportURL: b.reports.URL, Cluster: agones.Cluster{URL: b.cluster.URL, Client: b.cluster.Client()}, Logger: b.config.Logger,
	}.Every(5*period))
	check(b.t, err)
	b.t.Cleanup(a.Close)
	b.serving.Store(a)
	return a
}

func (b *backend) begin(a *agones.Allocator, setup string) *allocation.Match {
	m, err := a.Allocate(b.t.Context(), allocation.Request{Setup: []byte(setup), Players: []allocation.Player{{Subject: "ann"}}})
	check(b.t, err)
	return m
}

func (b *backend) ends(m *allocation.Match, reason server.Reason, value string) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.t.Context(), 30*time.Second)
	defer cancel()
	if r, err := m.Wait(ctx); err != nil || r.Reason != reason || string(r.Value) != value {
		b.t.Fatalf("got %+v and %v, want %s %s", r, err, reason, value)
	}
}

func TestABurstOnOnePodAllStartsThoughAgonesRefusesMostTries(t *testing.T) {
	b := newBackend(t)
	b.host()
	a, all := b.allocator(), sync.WaitGroup{}
	for range 8 {
		all.Go(func() {
			if _, err := a.Allocate(t.Context(), allocation.Request{}); err != nil {
				t.Error(err)
			}
		})
	}
	all.Wait()
	b.await("eight matches", func() bool { return len(b.server.Matches()) == 8 })
	if b.count("allocate") == 8 {
		t.Error("the stand-in refused no try")
	}
	if _, err := a.Allocate(t.Context(), allocation.Request{Mode: strings.Repeat("x", 64<<10)}); err == nil || !strings.Contains(err.Error(), "64 KiB") {
		t.Errorf("a huge request got %v", err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 5*period)
	defer cancel()
	if _, err := a.Allocate(ctx, allocation.Request{}); !errors.Is(err, allocation.ErrNoRoom) {
		t.Errorf("a full Fleet gave %v", err)
	}
}

func TestATryWhoseReplyIsLostSharesNoIDWithTheNext(t *testing.T) {
	b := newBackend(t)
	b.loseReply = true
	b.host()
	m := b.begin(b.allocator(), "1")
	b.match(m.ID)
	orphan := b.server.Matches()[0]
	if orphan.ID() == m.ID {
		t.Fatal("two tries had one ID")
	}
	orphan.End()
	b.until("its place", func() bool { return len(b.lists["matches"].Values) == 1 })
}

func TestAResultOutlastsAnOutageItsPodsSIGTERMAndARestart(t *testing.T) {
	b := newBackend(t)
	b.host()
	first := b.allocator()
	id := b.begin(first, "21").ID
	b.serving.Store(nil)
	first.Close()
	m := b.match(id)
	m.End()
	<-m.Done()
	b.server.Close()
	b.hears("unheard", 3)
	b.hears("POST /health", 2)

	inherited := b.allocator().Inherited()
	if len(inherited) != 1 || inherited[0].ID != id || inherited[0].Players[0].Subject != "ann" {
		t.Fatalf("inherited %v", inherited)
	}
	b.ends(inherited[0], server.Finished, "42")
	if b.settle(); b.count("POST /shutdown") != 0 {
		t.Fatal("the pod left before its result was stored")
	}
	inherited[0].Acknowledge()
	check(t, b.returns())
	if b.count("POST /shutdown") != 1 {
		t.Error("it did not say Shutdown")
	}
}

func TestOnlyAMatchsOwnServerCanReportIt(t *testing.T) {
	b := newBackend(t)
	b.host()
	a := b.allocator()
	m, other := b.begin(a, "1"), b.begin(a, "2")
	var token string
	b.with(func() { _, token, _ = strings.Cut(strings.TrimSuffix(b.lists["matches"].Values[1], `"}`), `"token":"`) })
	report := func(id, token string) int {
		w, r := httptest.NewRecorder(), httptest.NewRequest("POST", "/", strings.NewReader(`{"match": "`+id+`", "reason": "finished", "value": 99}`))
		r.Header.Set("Authorization", "Bearer "+token)
		ctx, cancel := context.WithTimeout(t.Context(), period)
		defer cancel()
		a.ServeHTTP(w, r.WithContext(ctx))
		return w.Code
	}
	if none, others, own := report(m.ID, ""), report(m.ID, token), report(other.ID, token); none != 403 || others != 403 || own != 503 {
		t.Errorf("with no token %d, with another match's %d, and with its own, unacknowledged, %d", none, others, own)
	}
	b.match(m.ID).End()
	b.ends(m, server.Finished, "2")
}

func TestAMatchThatIsRefusedOrWhosePodDiesEndsAsCrashed(t *testing.T) {
	b := newBackend(t)
	b.host("keep")
	a := b.allocator()
	refused := b.begin(a, `"not a number"`)
	b.ends(refused, server.Crashed, "")
	refused.Acknowledge()
	b.shows("Allocated 1/8 [keep]")

	m := b.begin(a, "1")
	b.hears("list", 2)
	now, cancel := context.WithTimeout(t.Context(), period)
	defer cancel()
	if r, err := m.Wait(now); err == nil {
		t.Fatalf("a running match gave %+v", r)
	}
	b.with(func() { b.deleted = true })
	b.ends(m, server.Crashed, "")
}

func TestALobbySeatsPlayersInAFleetAndItsSuccessorSendsThemBack(t *testing.T) {
	b := newBackend(t)
	ways, err := listeners.Open("127.0.0.1:0", quic.Config{Logger: b.config.Logger}, nil)
	check(t, err)
	sockets := httptest.NewServer(ways.Sockets)
	t.Cleanup(func() { ways.Close(); sockets.Close() })
	b.config.Pin, b.gamePort, b.socketPort = ways.UDP.Pins, ways.UDP.Addr().(*net.UDPAddr).Port, sockets.Listener.Addr().(*net.TCPAddr).Port
	b.host()
	go func() { _ = ways.Serve(b.server) }()
	results := make(chan lobby.Result[int], 9)
	for _, by := range []string{"quic", "websocket"} {
		l, err := lobby.New(lobby.Config[int, int]{
			Server: b.serverConfig, Allocator: b.allocator(), Modes: map[string]lobby.Mode{"solo": {Teams: 1, TeamSize: 1}},
			Identify: func(*http.Request) (lobby.Player, error) { return lobby.Player{Subject: "ann"}, nil },
			Setup:    func(context.Context, *allocation.Request) (int, error) { return 4, nil },
			OnResult: func(_ context.Context, r lobby.Result[int]) error { results <- r; return nil },
		})
		check(t, err)
		site := httptest.NewServer(l)
		seat, err := queue.Join(t.Context(), queue.Request{URL: site.URL, Dial: func(ctx context.Context, to fallback.Config) (transport.Conn, fallback.Route, error) {
			if by == "websocket" {
				to.Address = ""
			}
			return fallback.Dial(ctx, to)
		}}, client.Config{Game: b.serverConfig.Game})
		check(t, err)
		if seat.Route.Transport != by || b.server.Stats().MatchesStarted != 1 {
			t.Errorf("seated by %v, after %d matches", seat.Route, b.server.Stats().MatchesStarted)
		}
		if by == "websocket" {
			b.server.Matches()[0].End()
			check(t, b.returns())
		}
		seat.Close()
		l.Close()
		site.Close()
	}
	if len(results) != 1 || *(<-results).Value != 8 {
		t.Error("the result did not come once")
	}
}

func TestARetiredPodOffersNoPlacesAndDoesNotRunForEver(t *testing.T) {
	p := newPod(t)
	drain := make(chan struct{})
	p.config.RetireTimeout, p.config.Drain = period, func() { <-drain; p.server.Close() }
	p.host("a", "b")
	p.with(func() { p.labels["afterblow-retired"] = "true"; p.changed() })
	p.shows("Allocated 2/2 [a b]")
	p.match("a").End()
	p.shows("Allocated 1/1 [b]")
	close(drain)
	check(t, p.returns())
}

func TestAnIDThatIsAllocatedTwiceHoldsOnePlace(t *testing.T) {
	p := newPod(t)
	p.host("a", "a")
	p.shows("Allocated 1/8 [a]")
	p.hasStarted("[a]")
}

func TestTheAllocatorAsksAsTheManifestDoes(t *testing.T) {
	var sent, shipped any
	check(t, yaml.Unmarshal([]byte(strings.ReplaceAll(string(agones.AllocationBody("afterblow", "match-1")), "\t", "")), &sent))
	check(t, yaml.Unmarshal(manifest(t, "allocation.yaml"), &shipped))
	if !reflect.DeepEqual(sent, shipped) {
		t.Errorf("it sends\n%v\nand the manifest is\n%v", sent, shipped)
	}
}

// The controllers that these settings steer have no stand-in.
func TestTheFleetKeepsWhatTheRealControllersNeed(t *testing.T) {
	text := strings.Join(strings.Fields(string(manifest(t, "fleet.yaml"))), " ")
	for setting, without := range map[string]string{
		"strategy: type: Recreate":                                       "an update in a lull freezes the Fleet",
		"priorities: - {type: Counter, key: matches, order: Descending}": "a steady load makes and deletes pods",
		"scheduling: Distributed":                                        "those priorities hold only within a node",
		`allocationOverflow: labels: afterblow-retired: "true"`:          "old pods get new matches",
		"fixedInterval: seconds: 3":                                      "an update's gap nears 15 s",
	} {
		if !strings.Contains(text, setting) {
			t.Errorf("without %q, %s", setting, without)
		}
	}
}
