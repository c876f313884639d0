package incoming

import (
	"slices"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/sim/actor"
	"github.com/afterblow/afterblow/internal/sim/scene"
)

// maxEntries bounds a list. More land as they would on a monster.
const maxEntries = 1024

// List is what waits for one player's view, oldest first.
type List[A any] struct {
	w       *World[A]
	player  *actor.Player
	entries []*Entry[A]
	// serial numbers the newest.
	serial uint32
}

// NewList returns a player's.
func (w *World[A]) NewList(p *actor.Player) List[A] {
	return List[A]{w: w, player: p, entries: make([]*Entry[A], 0, usualEntries)}
}

// Open reports whether more can wait.
func (l *List[A]) Open() bool { return l.player.Active && len(l.entries) < maxEntries }

// Add appends an entry for a living actor of the player's.
func (l *List[A]) Add(victim *actor.Actor, form wire.IncomingForm, from actor.Source) *Entry[A] {
	w := l.w
	if len(w.spare) == 0 {
		w.reserve(usualEntries)
	}
	b := w.spare[len(w.spare)-1]
	w.spare, l.entries = w.spare[:len(w.spare)-1], append(l.entries, b)
	l.serial++
	b.Serial, b.Form, b.Tick, b.Source, b.Swept = l.serial, form, w.actors.NextSent(), from.Ref.Entity, -1
	b.victim, b.last, b.from = victim.Figure.Ref(), b.Tick, from
	return b
}

// sift keeps the entries for which a function returns true. That may add more.
func (l *List[A]) sift(keep func(*Entry[A]) bool) {
	kept := 0
	for i := 0; i < len(l.entries); i++ {
		if b := l.entries[i]; keep(b) {
			l.entries[kept], l.entries[i] = b, l.entries[kept]
			kept++
		}
	}
	for _, b := range l.entries[kept:] {
		*b, l.w.spare = Entry[A]{}, append(l.w.spare, b)
	}
	l.entries = l.entries[:kept]
}

// victimOf returns the actor that an entry is for, or nil once that life is over.
func (l *List[A]) victimOf(b *Entry[A]) *actor.Actor {
	if a := l.player.Actor; a != nil && a.Alive() && a.Figure.Ref() == b.victim {
		return a
	}
	return nil
}

// Meet has the player's actor meet what its command's view has reached.
func (l *List[A]) Meet(a *actor.Actor) {
	if len(l.entries) > 0 && l.w.view(a) {
		l.sift(func(b *Entry[A]) bool { return b.settled || l.victimOf(b) != a || l.meet(a, b, false) })
		a.Sighted.Disregard() // a push is none of its own moves
	}
}

// meet tests one entry, and reports whether that stays in the list.
func (l *List[A]) meet(a *actor.Actor, b *Entry[A], capped bool) bool {
	w, now := l.w, l.w.actors.Core.Tick
	h, from, verdict := w.Victim.Meet(&b.Incoming)
	if verdict == scene.Pending {
		return true
	}
	if b.Form >= wire.FormArea {
		w.host.Explain(b, h)
	}
	if verdict == scene.Dodged {
		return false
	}
	for _, other := range l.entries {
		other.settled = other.settled || other.Shares(&b.Incoming.Incoming)
	}
	if b.Form == wire.FormReaction {
		a.React(&b.Reaction, b.from)
		return false
	}
	at := Arrival{a.Figure.ID, b.Serial, now, history.Since(now, b.Tick), capped, !capped && !b.Told, a.Position()}
	if b.Form >= wire.FormBlade { // the contact came some way into it
		at.Waited = history.Since(now, w.Victim.Viewed().Tick)
	}
	a.Swung = a.Swung || b.Form == wire.FormBolt
	w.host.Land(b, h, from, at)
	return b.Form >= wire.FormBlade
}

// LandOverdue lands, where things stand, what has waited for as long as it may.
func (l *List[A]) LandOverdue() {
	if l.w.actors.Scene.Crowded && cap(l.entries) < crowdEntries { // or each new peak of a long fight would allocate
		l.entries = slices.Grow(l.entries, crowdEntries)
		l.w.reserve(crowdEntries)
	}
	core := l.w.actors.Core
	capTick := core.Tick - uint32(core.WaitCap)
	l.sift(func(b *Entry[A]) bool {
		a := l.victimOf(b)
		if a == nil {
			return l.drop(b)
		}
		if b.Form >= wire.FormBlade && b.last != core.Tick && b.End != b.reached {
			b.End, b.Sends = b.reached, 0
		}
		over := history.Since(capTick, b.last) > 0
		if l.w.Victim.AtCap(a.Figure, capTick); b.settled || history.Since(capTick, b.Tick) < 0 {
			return !over
		}
		return l.meet(a, b, true) && !over
	})
}

// Clear gives up on all of them, as the player leaves.
func (l *List[A]) Clear() { l.sift(l.drop) }

func (l *List[A]) drop(b *Entry[A]) (keep bool) {
	if b.Form == wire.FormHit {
		l.w.host.Drop(b)
	}
	return false
}

// Pending appends those that the player is to be told of.
func (l *List[A]) Pending(out []*engine.Incoming) []*engine.Incoming {
	for _, b := range l.entries {
		if !b.settled && len(out) < wire.MaxIncoming && l.victimOf(b) != nil {
			out = append(out, &b.Incoming)
		}
	}
	return out
}

// Thrown returns how hard they may throw the player's actor, for line of sight.
func (l *List[A]) Thrown() (m rules.Move) {
	for _, b := range l.entries {
		push := &m.Bursts[rules.Along]
		push.Speed = max(push.Speed, b.Knockback, b.Reaction.Push.Len())
		push.Seconds += float32(b.Reaction.PushFor) * l.w.actors.Core.Rules.Seconds
		m.Impulse += max(b.Impulse, -b.Impulse, b.Reaction.Impulse.Len())
	}
	return m
}

// GoingOn returns the blade or the bolt that one attack of an activation added to in the last tick,
// or nil. With met, that attack has met the player already.
func (l *List[A]) GoingOn(form wire.IncomingForm, source ecs.ID, g components.Generation, index uint32) (b *Entry[A], met bool) {
	now := l.w.actors.Core.Tick
	for _, o := range l.entries {
		if o.Form == form && o.Source == source && o.Generation == g && o.Index == index {
			if o.settled {
				o.last = now
				return nil, true
			} else if o.last == now-1 {
				b = o
			}
		}
	}
	return b, false
}

// Undecided reports whether the player has yet to meet or dodge a projectile as far as it had flown by a tick.
func (l *List[A]) Undecided(p *components.Projectile, tick uint32) bool {
	return slices.ContainsFunc(l.entries, func(b *Entry[A]) bool {
		age := history.Since(tick, b.Tick)
		return b.awaits(p) && age >= 0 && b.Swept < float32(age+2)
	})
}

// Withdraw takes back a projectile, unless the player has met it.
func (l *List[A]) Withdraw(p *components.Projectile) {
	l.sift(func(b *Entry[A]) bool { return !b.awaits(p) })
}

func (b *Entry[A]) awaits(p *components.Projectile) bool {
	return !b.settled && b.Form == wire.FormBolt && b.shooter == p.Shooter && b.Generation == p.Generation && b.Index == p.Index
}
