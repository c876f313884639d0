package seat

import (
	"slices"
	"time"

	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/cmd/demo/internal/arena"
	"github.com/afterblow/afterblow/cmd/demo/internal/screen"
)

// keptEvents bounds those that wait for the page.
const keptEvents = 256

// recent is what has happened in the last few seconds, which a frame still shows.
type recent struct {
	level  string
	events []timed
	kills  []screen.Kill
	now    time.Duration // the match's
	// turned is how far its base has turned the character since the page last heard.
	turned float32
}

type timed struct {
	screen.Event
	at time.Time
}

func (r *recent) add(e screen.Event) {
	e.Fresh = true
	r.events = append(r.events[max(len(r.events)+1-keptEvents, 0):], timed{e, time.Now()})
}

func (r *recent) note(f *client.Frame) {
	r.kills = slices.DeleteFunc(r.kills, func(k screen.Kill) bool { return f.Level != r.level || f.Elapsed-k.At > screen.FeedLife })
	r.level, r.now, r.turned = f.Level, f.Elapsed, r.turned+f.Turned
	for _, e := range f.Events {
		if shown, ok := screen.EventOf(e); ok {
			r.add(shown)
		} else if m, ok := e.(client.Message); ok {
			if kill, ok := m.Body.(arena.Kill); ok {
				r.kills = append(r.kills, screen.BoardOf(f).Kill(kill, f.Elapsed))
				r.add(screen.Event{Type: "kill", Source: kill.Killer})
			}
		}
	}
}

// show adds it all to a frame that the page is about to be sent.
func (r *recent) show(f *screen.Frame) {
	r.events = slices.DeleteFunc(r.events, func(e timed) bool { return !e.Fresh && time.Since(e.at) > screen.EventLife })
	for i := range r.events {
		e := &r.events[i]
		e.Age = time.Since(e.at).Seconds()
		f.Events, e.Fresh = append(f.Events, e.Event), false
	}
	if r.turned != 0 {
		f.Events, r.turned = append(f.Events, screen.Event{Type: "turn", Yaw: r.turned, Fresh: true}), 0
	}
	f.ShowKills(r.kills, r.now)
}
