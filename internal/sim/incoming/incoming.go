// Package incoming lets what is done to a player's character land on that player's own clock. It
// waits in a [List], which the player is sent, until a command's view has reached it. What waits is:
//
//	an area, a blade or a bolt   if contact, and then the blow, are still to be decided
//	a hit                        if the blow is
//	a reaction                   if only its push and its effects are
//
// The system afterblow.incoming takes them from there on both sides, and afterblow.overdue at the cap.
package incoming

import (
	"slices"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/sim/actor"
	"github.com/afterblow/afterblow/internal/sim/scene"
)

// Entry is one on the server. A is the attack, as package systems keeps that.
type Entry[A any] struct {
	engine.Incoming
	victim scene.Ref
	// shooter names a bolt, whose Source changes if it is deflected.
	shooter ecs.ID
	// last is the newest tick in which its attack went on, and reached the End that this gave it.
	last    uint32
	reached float32
	// settled is true for one that stays only so that its attack does not meet the victim again.
	settled bool
	from    actor.Source
	Attack  A
}

// Arrival says that an attack, or its blow, has waited for its victim and is now due.
type Arrival struct {
	Victim       ecs.ID
	Serial, Tick uint32
	Waited       int
	// Capped is true if it has waited as long as it may. Unforeseen is true if the victim's client
	// was not told of it, so that its push and its effects must wait once more.
	Capped, Unforeseen bool
	// Feet is where the victim stood in that view. By the resolve stage a server has moved a rider on.
	Feet geom.Vec3
}

// Host lands attacks.
type Host[A any] interface {
	// Explain is told the verdict on an area, a blade or a bolt.
	Explain(b *Entry[A], h ability.Hit)
	// Land lands one that has been met, with its knockback away from a point.
	Land(b *Entry[A], h ability.Hit, from geom.Vec3, at Arrival)
	// Drop gives up on a hit whose victim's life is over. Its attacker still waits to hear of it.
	Drop(b *Entry[A])
	// Foresee is Land on a client.
	Foresee(b *wire.Incoming, impact ability.Impact, h ability.Hit, from geom.Vec3, at Arrival)
}

// World is what the lists of one match share, or a client's side of its own.
type World[A any] struct {
	// Victim is the character being tested.
	Victim  scene.Victim
	actors  *actor.World
	host    Host[A]
	spare   []*Entry[A]
	made    int // entries, spare or not
	effects []string
}

// New returns one whose tests use a Rewind.
func New[A any](actors *actor.World, tests *scene.Rewind, host Host[A]) *World[A] {
	w := &World[A]{Victim: scene.Victim{Rewind: tests}, actors: actors, host: host}
	if actors.Core.Server {
		w.reserve(usualEntries)
	}
	return w
}

// A list has room for usualEntries, and for crowdEntries once the match has a crowd.
const usualEntries, crowdEntries = 16, 128

func (w *World[A]) reserve(entries int) {
	batch := make([]Entry[A], entries)
	w.made += entries
	w.spare = slices.Grow(w.spare, w.made-len(w.spare))
	for i := range batch {
		w.spare = append(w.spare, &batch[i])
	}
}

// view readies the tests for an actor's command, and returns false if that can meet nothing.
func (w *World[A]) view(a *actor.Actor) bool {
	if a.Figure.View.Blind || !a.Alive() {
		return false
	}
	w.Victim.InView(a.Figure, float32(a.Command[wire.CmdSubTick])/wire.FractionUnits)
	return true
}

// Predict is List.Meet on a client, for what the server has told it of.
func (w *World[A]) Predict(a *actor.Actor, told []*engine.Incoming) {
	if len(told) == 0 || !w.view(a) {
		return
	}
	command := a.Figure.Clock.Command
	w.effects = w.effects[:0]
	for _, b := range told {
		b.Decided = b.Decided && history.Since(command, b.DecidedOn) > 0
	}
	for _, b := range told {
		if b.Decided || slices.ContainsFunc(told, func(o *engine.Incoming) bool { return o.Decided && o.Met && o.Shares(&b.Incoming) }) {
			continue
		}
		b.Swept = -1
		h, from, verdict := w.Victim.Meet(b)
		switch b.Decided, b.Met, b.DecidedOn = verdict != scene.Pending, verdict == scene.Met, command; {
		case !b.Met:
		case b.Form == wire.FormReaction:
			a.React(&b.Reaction, actor.Source{Ref: scene.Ref{Entity: b.Source}})
		default:
			at := Arrival{Victim: a.Figure.ID, Serial: b.Serial, Tick: w.actors.Core.Tick, Feet: a.Position()}
			w.host.Foresee(&b.Incoming, w.impactOf(&b.Incoming), h, from, at)
		}
	}
	a.Sighted.Disregard() // a push is none of its own moves
}

// SetImpact gives an entry as much of an impact as a client needs.
func (b *Entry[A]) SetImpact(r *rules.Rules, i *ability.Impact) {
	b.Damage, b.Impulse, b.Knockback, b.Falloff, b.Unblockable = i.Damage, i.Impulse, i.Knockback, wire.Falloff(i.Falloff), i.Unblockable
	b.Reaction = actor.ReactionOf(r, i)
}

// impactOf is the reverse. Its Effects are good until the next command.
func (w *World[A]) impactOf(b *wire.Incoming) ability.Impact {
	game, r, at := w.actors.Core.Rules, &b.Reaction, len(w.effects)
	for _, effect := range r.Effects[:r.Count] {
		w.effects = append(w.effects, game.Effects.Names[effect])
	}
	return ability.Impact{
		Damage: b.Damage, Impulse: b.Impulse, Knockback: b.Knockback, KnockbackFor: game.Duration(int(r.PushFor)), Falloff: ability.Falloff(b.Falloff),
		HitStop: game.Duration(int(r.HitStop)), Poise: r.Poise, Unblockable: b.Unblockable, Effects: w.effects[at:],
		Grab: ability.Grab{For: game.Duration(int(r.GrabFor)), Offset: r.Grab},
		Dose: ability.Dose{Duration: game.Duration(int(r.Dose.Ticks)), Strength: float32(r.Dose.Strength) / 256},
	}
}
