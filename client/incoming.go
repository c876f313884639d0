package client

import (
	"slices"

	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/game/framing"
)

// incoming is what the server has said is on its way to the own character. Commands meet it as
// their views reach it.
type incoming struct {
	rules *rules.Rules
	// all is in the order of the server's list, and then has those that have left it.
	all []*threat
	// known are those of the list whose bodies have come.
	known []*engine.Incoming
	// impacts have been predicted, and wait for the frame.
	impacts []engine.Event
}

type threat struct {
	engine.Incoming
	// listed is the newest snapshot that had it, and described the one whose body it has, if it has one.
	listed, described uint32
	hasBody           bool
	// told is true once the game has had its impact, with some outcome.
	told    bool
	outcome wire.Outcome
}

func (in *incoming) find(serial uint32) *threat {
	if i := slices.IndexFunc(in.all, func(t *threat) bool { return t.Serial == serial }); i >= 0 {
		return in.all[i]
	}
	return nil
}

// read takes a snapshot's list. One that is not the newest can only add bodies.
func (in *incoming) read(r *wire.Reader, h *wire.SnapshotHeader, newest bool) {
	var previous uint32
	for range h.Incoming {
		b, body := wire.ReadIncoming(r, in.rules.TickOf(h.Number), previous)
		if body && !in.declared(&b) {
			r.Fail("an incoming blow names something that the game does not declare")
		}
		t := in.find(b.Serial)
		if previous = b.Serial; r.Err != nil || t == nil && !newest {
			continue
		} else if t == nil {
			t = &threat{Incoming: engine.Incoming{Incoming: b}}
			in.all = append(in.all, t)
		}
		if body && (!t.hasBody || history.Since(h.Number, t.described) > 0) {
			t.Incoming.Incoming, t.described, t.hasBody = b, h.Number, true
		}
		if newest {
			t.listed = h.Number
		}
	}
}

func (in *incoming) declared(b *wire.Incoming) bool {
	r := &b.Reaction
	if int(r.Guard) > len(in.rules.Abilities.All) || slices.ContainsFunc(r.Effects[:r.Count], func(e uint16) bool { return int(e) >= len(in.rules.Effects.All) }) {
		return false
	}
	_, attack := framing.AttackKinds[b.Event]
	return b.Form == wire.FormReaction || attack && declares(in.rules, &wire.Event{Kind: b.Event, Code: b.Code, Name: b.Name})
}

// update follows the newest snapshot, and forgets what has left the list once that is drawn.
func (in *incoming) update(h *wire.SnapshotHeader, drawn uint32) {
	in.all = slices.DeleteFunc(in.all, func(t *threat) bool { return t.listed != h.Number && (!t.told || history.Since(drawn, t.listed) > 0) })
	in.known = in.known[:0]
	for _, t := range in.all {
		if t.listed == h.Number && t.hasBody {
			// The server has run that command, and still lists it.
			t.Decided = t.Decided && history.Since(t.DecidedOn, h.Ran) > 0
			in.known = append(in.known, &t.Incoming)
		}
	}
}

// forget undoes what a command that was only tried has decided.
func (in *incoming) forget(command uint32) {
	for _, b := range in.known {
		b.Decided = b.Decided && b.DecidedOn != command
	}
}

// reached reports whether a view may show a contact that no command has met.
func (in *incoming) reached(view *engine.View) bool {
	return slices.ContainsFunc(in.known, func(b *engine.Incoming) bool {
		return !b.Decided && b.Form != wire.FormReaction && history.Since(in.rules.TickOf(view.To), b.Tick) >= 0
	})
}

// collect keeps the impacts on the own character that a command has put out. Each is told once,
// and again only if it then turns out otherwise.
func (in *incoming) collect(out *engine.Output) {
	for i := range out.Events {
		if e := &out.Events[i]; e.Serial != 0 {
			t := in.find(e.Serial)
			told := slices.ContainsFunc(in.all, func(o *threat) bool {
				return o.told && o.outcome == e.Outcome && (o == t || o.Shares(&t.Incoming.Incoming))
			})
			if t.told, t.outcome = true, e.Outcome; !told {
				in.impacts = append(in.impacts, *e)
			}
		}
	}
}

// draw puts those in the frame, and takes out of it the projectiles that made them.
func (in *incoming) draw(d *drawer) {
	for i := range in.impacts {
		e := &in.impacts[i]
		d.resolve(&e.Source)
		d.resolve(&e.Target)
		impact := d.impact(&e.Event, d.frame.Moment.Tick)
		impact.Predicted, impact.Ray, impact.View = true, e.Ray, d.frame.View
		d.emit(impact)
	}
	in.impacts = in.impacts[:0]
	for _, t := range in.all {
		if t.told && t.Form == wire.FormBolt && t.Projectile != 0 {
			d.frame.Projectiles = slices.DeleteFunc(d.frame.Projectiles, func(p Projectile) bool { return p.ID == t.Projectile })
		}
	}
}
