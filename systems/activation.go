package systems

import (
	"time"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
)

// An action is the game's code, which may end any activation or move the
// components. So nothing here keeps a pointer to a slot across one.

// Cast is a running ability, as a HUD shows it.
type Cast struct {
	Ability    string
	Generation components.Generation
	// Channelling is true once the cast is over and the channel has begun.
	Channelling bool
	// Elapsed is the time in the cast, or in the channel, and Progress is that
	// as a share of its length. While an ability is held or waits, it stays 1.
	Elapsed  time.Duration
	Progress float32
}

// Casting returns the newest running ability that is not a combo.
func (c *Character) Casting() (cast Cast, ok bool) {
	for slot := range c.rules.Slots {
		a, act := c.runningIn(slot), &c.abilities.Running[slot]
		if a == nil || a.Combo != nil || ok && int32(act.Generation-cast.Generation) < 0 {
			continue
		}
		elapsed, length := int(c.clock.Command-act.Started), a.CastTicks
		if act.Committed {
			length = a.ChannelTicks
		}
		cast, ok = Cast{a.Name, act.Generation, act.Committed, c.rules.Duration(elapsed), 1}, true
		if elapsed < length {
			cast.Progress = float32(elapsed) / float32(length)
		}
	}
	return cast, ok
}

// Interrupt ends an activation without completing it. It does nothing, and
// returns false, if that activation has already ended.
func (c *Character) Interrupt(g components.Generation) bool {
	for slot := range c.rules.Slots {
		if g != 0 && c.abilities.Running[slot].Generation == g {
			c.end(slot, true)
			return true
		}
	}
	return false
}

// Emit completes the running abilities that await an event, then starts those
// that it triggers. Up to 11 can start in one command. Nothing need listen for an event,
// but a tag that just misses a Trigger or an Await is a mistake.
func (c *Character) Emit(e ability.Event) {
	c.w.checkEvent(e.Tag)
	c.emit(e)
}

func (c *Character) emit(e ability.Event) {
	r := c.rules
	if !r.Listens || c.gone() {
		return
	}
	for slot := range r.Slots {
		a, act := c.runningIn(slot), &c.abilities.Running[slot]
		if a != nil && !act.Committed && rules.Matches(e.Tag, a.Await) && int(c.clock.Command-act.Started) >= a.CastTicks {
			act.Entity, act.Amount, act.Point = e.Entity, e.Amount, e.Point
			c.complete(slot, a, e.Tag)
		}
	}
	had := c.had()
	for i := range had.Below(len(r.Abilities.All)) {
		a, slot := &r.Abilities.All[i], wire.MaxPresses+int(c.clock.Triggered)
		if !rules.Matches(e.Tag, a.Trigger) {
			continue
		}
		switch v := c.gate(a, false); {
		case v.reason != 0:
		case slot+1 >= generationSlots:
			c.w.caller.Mistake("its events started %d abilities in one command, which is the limit, so %q did not start", c.clock.Triggered, a.Name)
		default:
			c.clock.Triggered++
			c.activate(a, c.generation(slot), v, e)
		}
	}
}

// runningIn returns the ability in a slot, or nil.
func (c *Character) runningIn(slot int) *rules.Ability {
	// On a client the index comes from the server.
	act := &c.abilities.Running[slot]
	if i := int(act.Page)<<8 | int(act.Ability); act.Generation != 0 && i < len(c.rules.Abilities.All) {
		return &c.rules.Abilities.All[i]
	}
	return nil
}

// activate starts an ability that the gate has passed.
func (c *Character) activate(a *rules.Ability, g components.Generation, v verdict, e ability.Event) {
	c.w.core.Activations++
	in := &c.input
	act := components.Activation{
		Generation: g, Ability: uint8(a.Index), Page: uint8(a.Index >> 8), Started: c.clock.Command, Debt: v.debt,
		Forward: in.Forward, Strafe: in.Strafe, Yaw: in.Yaw, Pitch: in.Pitch, Target: in.Target,
		Axes: [components.MaxAxes]int32(c.command[wire.CmdAxes:]), Entity: e.Entity, Amount: e.Amount, Point: e.Point,
	}
	free := 0
	for slot := c.rules.Slots - 1; slot >= 0; slot-- {
		if v.ends&(1<<slot) != 0 {
			c.end(slot, true)
		}
		if c.runningIn(slot) == nil {
			free = slot
		}
	}
	if montage := c.kind.Montages[a.Index]; montage >= 0 && a.Combo == nil && !c.life.Dead {
		c.kind.Rig.Play(&c.animation.State, montage, 0)
	}
	if a.Instant {
		c.pay(a, &act)
		c.run(a.Start, a, act, e.Tag)
		act.Pulses++
		c.run(a.Do, a, act, e.Tag)
		return
	}
	c.abilities.Running[free] = act
	c.derive()
	c.run(a.Start, a, act, e.Tag)
	switch {
	case c.abilities.Running[free].Generation != g:
	case a.Combo != nil:
		c.pay(a, &c.abilities.Running[free])
		*c.combo = components.Combo{Generation: g}
		c.beginStep(free, a, 0)
	default:
		c.advanceActivation(free)
	}
}

func (c *Character) pay(a *rules.Ability, act *components.Activation) {
	for _, cost := range a.Costs {
		c.add(cost.Attribute, -cost.Value)
	}
	c.startCooldown(a, act)
	if act.Committed = true; a.Timer >= 0 || len(a.Costs) > 0 {
		c.notePaid(a, act.Generation)
	}
}

// complete pays for an ability, then does it or begins its channel.
func (c *Character) complete(slot int, a *rules.Ability, eventTag string) {
	if v := c.payable(a); v.reason != 0 {
		if c.w.core.Server { // a client may learn of it only by a correction
			c.refuse(a, c.abilities.Running[slot].Generation, v)
		}
		c.end(slot, true)
		return
	}
	c.pay(a, &c.abilities.Running[slot])
	if a.Channel > 0 {
		c.abilities.Running[slot].Started = c.clock.Command
		return
	}
	act := c.abilities.Running[slot]
	act.Pulses++
	c.end(slot, false)
	c.run(a.Do, a, act, eventTag)
}

func (c *Character) end(slot int, interrupted bool) {
	c.vacate(slot, interrupted)
	c.derive()
}

// vacate frees a slot, and leaves it to the caller to derive.
func (c *Character) vacate(slot int, interrupted bool) {
	a := c.runningIn(slot)
	if a == nil {
		return
	}
	c.abilities.Running[slot] = components.Activation{}
	if a.Combo != nil {
		*c.combo = components.Combo{}
	}
	if (interrupted || a.Combo != nil) && c.playing(a) {
		c.kind.Rig.Stop(&c.animation.State)
	}
}

func (c *Character) playing(a *rules.Ability) bool {
	montage := c.kind.Montages[a.Index]
	return montage >= 0 && int(c.animation.State.Montage) == montage+1
}
