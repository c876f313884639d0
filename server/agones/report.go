package agones

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"time"

	"github.com/afterblow/afterblow/internal/base/delay"
	"github.com/afterblow/afterblow/server"
	"github.com/afterblow/afterblow/server/allocation"
)

// reportPeriods is how long a result is offered for: ten minutes.
const reportPeriods = 600

// An order is a value of the list "matches". All that a match needs is in that one value,
// so it arrives with the allocation, no other allocation overwrites it, and it leaves with
// the match.
type order struct {
	ID string `json:"id"`
	allocation.Request
	// Report is the URL that takes the result, from the bearer of Token.
	Report string `json:"report,omitempty"`
	Token  string `json:"token,omitempty"`
}

// readOrder takes any other value for a bare ID.
func readOrder(value string) (o order) {
	if json.Unmarshal([]byte(value), &o) != nil || o.ID == "" {
		return order{ID: value}
	}
	return o
}

// A place is an order that the host has seen.
type place struct {
	match *server.Match // nil if it was refused
	// reported is closed once the result has been taken. It is nil if nobody wants one.
	reported chan struct{}
}

func closed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}

func (p place) playing() bool   { return p.match != nil && !closed(p.match.Done()) }
func (p place) reporting() bool { return p.reported != nil && !closed(p.reported) }
func (p place) free() bool      { return !p.playing() && !p.reporting() }

// report offers a match's result until it is taken. The receiver drops repeats.
func (h *host) report(ctx context.Context, o order, p place, refusal error) {
	defer close(p.reported)
	result := allocation.Result{Match: o.ID, Reason: server.Crashed, Fault: fmt.Sprint("the server refused the match: ", refusal)}
	if p.match != nil {
		ended, err := p.match.Wait(ctx)
		if err != nil {
			return
		}
		result = allocation.Encode(ended)
	}
	body, _ := json.Marshal(result) // Its Value has been marshalled once.
	ctx, cancel := context.WithTimeout(ctx, reportPeriods*h.period)
	defer cancel()
	for failing := (trouble{log: h.Logger.With("match", o.ID), what: "reporting a result"}); !failing.clear(ctx, h.post(ctx, o, body)); {
		if !delay.Sleep(ctx, h.period) {
			h.Logger.Error("agones: nobody took a result", "match", o.ID, "result", string(body))
			return
		}
	}
}

func (h *host) post(ctx context.Context, o order, body []byte) error {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	reply, err := send(ctx, h.sidecar.client, http.MethodPost, o.Report, o.Token, body)
	if err != nil {
		return err
	}
	return reply.Close()
}
