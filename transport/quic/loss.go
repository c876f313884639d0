package quic

import (
	"context"
	"slices"
	"sync/atomic"

	quicgo "github.com/quic-go/quic-go"
	"github.com/quic-go/quic-go/qlog"
	"github.com/quic-go/quic-go/qlogwriter"

	"github.com/afterblow/afterblow/transport/internal/lane"
)

// watched is a session whose PacketsSent are only those that quic-go would count if they were
// lost. It learns of each from the connection's trace.
type watched struct {
	*session
	sent atomic.Uint64
}

func (w *watched) trace(context.Context, bool, quicgo.ConnectionID) qlogwriter.Trace {
	return recorder{&w.sent}
}

func (w *watched) Path() lane.Path {
	p := w.session.Path()
	p.PacketsSent = w.sent.Load()
	return p
}

type recorder struct{ sent *atomic.Uint64 }

func (r recorder) AddProducer() qlogwriter.Recorder { return r }
func (recorder) SupportsSchemas(string) bool        { return false }
func (recorder) Close() error                       { return nil }

func (r recorder) RecordEvent(e qlogwriter.Event) {
	if p, ok := e.(qlog.PacketSent); ok && slices.ContainsFunc(p.Frames, func(f qlog.Frame) bool {
		_, ack := f.Frame.(*qlog.AckFrame)
		return !ack
	}) {
		r.sent.Add(1)
	}
}
