package systems

import (
	"slices"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/sim/scene"
)

// What is done to a player's character lands on that player's own clock. It waits in a list, which
// the player is sent, until a command's view has reached it:
//
//	Attack.Offer, Swing.Offer, Flight.Offer   contact, and then the blow, are still to be decided
//	Attack.Land                               the blow is
//	Blow.Deal                                 only its push and its effects are
//
// afterblow.incoming takes them from there on both sides, and afterblow.overdue at the cap.

// incoming is one on the server.
type incoming struct {
	engine.Incoming
	victim Ref
	// last is the newest tick in which its attack went on, and reached the End that this gave it.
	last    uint32
	reached float32
	// settled is true for one that stays only so that its attack does not meet the victim again.
	settled bool
	attack  Attack
	hit     ability.Hit
	flight  Flight
}

// arrival says that an attack, or its blow, has waited for its victim and is now due.
type arrival struct {
	victim       ecs.ID
	serial, tick uint32
	waited       int
	// capped is true if it has waited as long as it may. unforeseen is true if the victim's client
	// was not told of it, so that its push and its effects must wait once more.
	capped, unforeseen bool
	// feet is where the victim stood in that view. By the resolve stage a server has moved a rider on.
	feet geom.Vec3
}

// maxIncoming bounds a player's list. More land as they would on a monster.
const maxIncoming = 1024

// onOwnClock reports whether what is done to the character can wait for its player.
func (c *Character) onOwnClock() bool {
	return c != nil && c.player != nil && c.player.active && c.Alive() && len(c.player.incoming) < maxIncoming
}

// await adds to the list of a character that is on its own clock.
func (c *Character) await(form wire.IncomingForm, from Source) *incoming {
	w, p := c.w, c.player
	if len(w.spareIncoming) == 0 {
		w.reserveIncoming()
	}
	b := w.spareIncoming[len(w.spareIncoming)-1]
	w.spareIncoming, p.incoming = w.spareIncoming[:len(w.spareIncoming)-1], append(p.incoming, b)
	p.serial++
	b.Serial, b.Form, b.Tick, b.Source, b.Swept = p.serial, form, w.nextSent(), from.Ref.Entity, -1
	b.victim, b.last, b.attack.Source = Ref(c.figure.Ref()), b.Tick, from
	return b
}

func (w *World) reserveIncoming() {
	batch := make([]incoming, 16)
	for i := range batch {
		w.spareIncoming = append(w.spareIncoming, &batch[i])
	}
}

// nextSent returns the first tick whose snapshot can have what is done now.
func (w *World) nextSent() uint32 {
	if w.pass.sent {
		return w.core.Tick + 1
	}
	return w.core.Tick
}

// sift keeps those of a player's list for which a function returns true. That may add more.
func (p *Player) sift(keep func(*incoming) bool) {
	kept := 0
	for i := 0; i < len(p.incoming); i++ {
		if b := p.incoming[i]; keep(b) {
			p.incoming[kept], p.incoming[i] = b, p.incoming[kept]
			kept++
		}
	}
	for _, b := range p.incoming[kept:] {
		*b, p.w.spareIncoming = incoming{}, append(p.w.spareIncoming, b)
	}
	p.incoming = p.incoming[:kept]
}

// incomingSystem has a character meet what its command's view has reached.
func incomingSystem(w *World) func(*Character) {
	return func(c *Character) {
		told := w.scene.Predicting.Incoming
		if len(told) == 0 && (c.player == nil || len(c.player.incoming) == 0) || c.figure.View.Blind || !c.Alive() {
			return
		}
		w.victim.InView(c.figure, float32(c.command[wire.CmdSubTick])/wire.FractionUnits)
		if w.core.Server {
			c.player.sift(func(b *incoming) bool { return b.settled || b.victim.Character(w) != c || c.meet(b, false) })
		} else {
			c.predict(told)
		}
		c.sighted.Disregard() // a push is none of its own moves
	}
}

// predict is a client's side of incomingSystem.
func (c *Character) predict(told []*engine.Incoming) {
	w, command := c.w, c.figure.Clock.Command
	w.scratch.effects = w.scratch.effects[:0]
	for _, b := range told {
		b.Decided = b.Decided && history.Since(command, b.DecidedOn) > 0
	}
	for _, b := range told {
		if b.Decided || slices.ContainsFunc(told, func(o *engine.Incoming) bool { return o.Decided && o.Met && o.Shares(&b.Incoming) }) {
			continue
		}
		b.Swept = -1
		h, from, verdict := w.victim.Meet(b)
		if b.Decided, b.Met, b.DecidedOn = verdict != scene.Pending, verdict == scene.Met, command; !b.Met {
			continue
		}
		if b.Form == wire.FormReaction {
			c.react(&b.Reaction, Source{Ref: Ref{Entity: b.Source}})
			continue
		}
		a := attackOf(w, &b.Incoming)
		a.arrival = arrival{victim: c.id, serial: b.Serial, tick: w.core.Tick, feet: c.Position()}
		a.Land(h, from)
	}
}

// meet is the server's, for one. It reports whether that stays in the list.
func (c *Character) meet(b *incoming, capped bool) bool {
	w, a := c.w, &b.attack
	h, from, verdict := w.victim.Meet(&b.Incoming)
	if verdict == scene.Pending {
		return true
	}
	if b.Form >= wire.FormArea {
		w.rewinds.victim.Explain(a, h)
	}
	if verdict == scene.Dodged {
		return false
	}
	for _, other := range c.player.incoming {
		other.settled = other.settled || other.Shares(&b.Incoming.Incoming)
	}
	a.arrival = arrival{c.id, b.Serial, w.core.Tick, history.Since(w.core.Tick, b.Tick), capped, !capped && !b.Told, c.Position()}
	if b.Form >= wire.FormBlade { // the contact came some way into it
		a.arrival.waited = history.Since(w.core.Tick, w.victim.Viewed().Tick)
	}
	switch b.Form {
	case wire.FormReaction:
		c.react(&b.Reaction, a.Source)
	case wire.FormHit:
		a.Land(b.hit, from)
	case wire.FormBolt:
		c.swung = true
		b.arrive(h)
	default:
		a.Land(h, from)
		w.scratch.hit[0] = h
		a.FollowUp(w.scratch.hit[:])
	}
	return b.Form >= wire.FormBlade
}

// drop gives up on one whose victim's life is over. The attacker of a hit still waits to hear of it.
func (b *incoming) drop() {
	if b.Form == wire.FormHit {
		b.attack.Land(b.hit, b.Origin)
	}
}

// overdueSystem lands, where things stand, what has waited for as long as it may.
func overdueSystem(w *World) func() {
	return func() {
		now := w.core.Tick
		capTick := now - uint32(w.core.WaitCap)
		for p := range w.players.ByID() {
			p.sift(func(b *incoming) bool {
				c := b.victim.Character(w)
				if c == nil {
					b.drop()
					return false
				}
				if b.Form >= wire.FormBlade && b.last != now && b.End != b.reached {
					b.End, b.Sends = b.reached, 0
				}
				over := history.Since(capTick, b.last) > 0
				if w.victim.AtCap(c.figure, capTick); b.settled || history.Since(capTick, b.Tick) < 0 {
					return !over
				}
				return c.meet(b, true) && !over
			})
		}
	}
}

// Incoming implements engine.Simulation.
func (s *simulation) Incoming(player ecs.ID, out []*engine.Incoming) []*engine.Incoming {
	for _, b := range s.Player(player).incoming {
		if !b.settled && len(out) < wire.MaxIncoming && b.victim.ID(s.World) != 0 {
			out = append(out, &b.Incoming)
		}
	}
	return out
}

// thrown returns how hard what waits for a player may throw its character, for line of sight.
func (p *Player) thrown() (m rules.Move) {
	for _, b := range p.incoming {
		push := &m.Bursts[rules.Along]
		push.Speed, push.Seconds = max(push.Speed, b.Knockback, b.Reaction.Push.Len()), push.Seconds+float32(b.Reaction.PushFor)*p.w.rules.Seconds
		m.Impulse += max(b.Impulse, -b.Impulse, b.Reaction.Impulse.Len())
	}
	return m
}
