// Package rehearsal measures how far a game's predicted code can move a character, by running it
// in a client's world before any match does. Line of sight forecasts by what it finds.
package rehearsal

import (
	"math"
	"slices"
	"time"
	"unsafe"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/base/walk"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/sim/sight"
	"github.com/afterblow/afterblow/internal/store"
	"github.com/afterblow/afterblow/level"
	"github.com/afterblow/afterblow/systems"
)

// longestTrial bounds the time for which one use of an ability is followed.
const longestTrial = 3 * time.Second

// trial is how a character stands and aims as something is tried.
type trial struct {
	height, pitch, forward, strafe float32
	// ahead, unless it is zero, is the metres to an enemy, who stands before a wall.
	ahead float32
}

// trials are at a run, ahead, to the side and back, with the aim on its own feet, in mid-air, and before things that a
// hook or a pounce may need: near, far, and high up.
var trials = []trial{
	{forward: 1}, {strafe: 1}, {forward: -1}, {pitch: -math.Pi / 2}, {height: 10, pitch: math.Pi / 2, forward: 1},
	{ahead: 3, forward: 1}, {ahead: sight.LongestBlink - 2}, {ahead: 6, pitch: 1},
}

// level returns the floor and the wall, or nil for an endless floor.
func (t trial) level() geom.Level {
	if t.ahead == 0 {
		return nil
	}
	const far = 500
	z := t.ahead + 1
	mesh, _ := geom.NewMesh([]geom.Vec3{ // which are all in range
		{X: -far, Z: -far}, {X: far, Z: -far}, {X: -far, Z: z}, {X: far, Z: z}, {X: -far, Y: far, Z: z}, {X: far, Y: far, Z: z},
	}, []uint32{0, 2, 1, 1, 2, 3, 2, 4, 3, 3, 4, 5})
	return mesh
}

// standIn is a view that has no bodies, and at most one enemy, who stands still.
type standIn struct {
	enemy engine.Drawn
}

func (s standIn) Drawn(_ *engine.View, out []engine.Drawn) []engine.Drawn {
	if s.enemy.ID == 0 {
		return out
	}
	return append(out, s.enemy)
}

func (standIn) Values(*engine.View, ecs.ID, int, unsafe.Pointer, unsafe.Pointer) (float32, bool) {
	return 0, false
}

func (standIn) Body(*engine.View, ecs.ID) (engine.Body, bool) { return engine.Body{}, false }

func (s standIn) Character(_ *engine.View, id ecs.ID) (engine.Drawn, bool) {
	return s.enemy, id != 0 && id == s.enemy.ID
}

// rehearsal is a client's world, in which one character at a time is put through the trials.
type rehearsal struct {
	schedule *systems.Schedule
	rules    rules.Rules
	sim      engine.Simulation
	// next is the character's next command.
	next engine.Prediction
	w    *systems.World
	// shortest is the commands for which anything is followed.
	shortest int
}

// Measure finds how far each ability, and each button that a game's predicted systems
// may read, moves a character. It runs only predicted code, as a client would. own is true if the
// game has predicted systems.
func Measure(s *systems.Schedule, r *rules.Rules, own bool) *rules.Moves {
	h := rehearsal{schedule: s, rules: *r, shortest: r.Ticks(time.Second / 8)}
	h.rules.Levels.All = []rules.Level{{Def: new(level.Def)}}
	if own {
		h.shortest = r.Ticks(time.Second / 2)
	}
	moves := &rules.Moves{Abilities: make([]rules.Move, len(r.Abilities.All)), Kinds: make([]rules.Move, len(r.Kinds.All))}
	for kind := 0; own && kind < len(r.Kinds.All); kind++ {
		for button := ability.Button(1); button != 0; button <<= 1 {
			for _, t := range trials {
				h.try(&moves.Kinds[kind], kind, t, button, func(*sight.Character) {})
			}
		}
	}
	for i := range r.Abilities.All {
		for _, kind := range h.users(i) {
			h.tryAbility(&moves.Abilities[i], kind, &r.Abilities.All[i])
			// What the kind does anyway is not the ability's.
			for d, b := range moves.Abilities[i].Bursts {
				if anyway := moves.Kinds[kind].Bursts[d]; b.Speed <= anyway.Speed && b.Blink <= anyway.Blink {
					moves.Abilities[i].Bursts[d] = rules.Burst{}
				}
			}
		}
	}
	return moves
}

// users returns the kinds on which an ability may turn out differently: of those that spawn
// with it, or else of all that can be given it.
func (h *rehearsal) users(index int) (kinds []int) {
	type sort struct {
		rig       *anim.Rig
		predicted store.Mask
	}
	a, seen := &h.rules.Abilities.All[index], map[sort]bool{}
	animated := a.Combo != nil || a.Montage != ""
	for _, spawnsWithIt := range []bool{true, false} {
		for i := range h.rules.Kinds.All {
			k := &h.rules.Kinds.All[i]
			s := sort{predicted: k.Predicted}
			if animated {
				s.rig = k.Rig
			}
			has := k.Granted.Has(index) || slices.Contains(k.Equipped[:], uint16(index+1))
			if has == spawnsWithIt && !seen[s] && (!animated || k.Montages[index] >= 0) {
				kinds, seen[s] = append(kinds, i), true
			}
		}
		if len(kinds) > 0 {
			break
		}
	}
	return kinds
}

func (h *rehearsal) tryAbility(m *rules.Move, kind int, a *rules.Ability) {
	buttons := a.Button
	for _, b := range h.rules.SlotButtons.All {
		buttons |= b
	}
	if chain := h.rules.Kinds.All[kind].Chains[a.Index]; chain != nil {
		buttons |= chain.Buttons
	}
	for _, t := range trials {
		h.try(m, kind, t, buttons, func(c *sight.Character) { c.Abilities().Force(a) })
		// It may wait for a release, an event or a cost that no trial supplies.
		// What it does then may grow, or fade, with the wait.
		for _, wait := range []time.Duration{0, max(a.Cast+max(a.Timeout, a.Channel), longestTrial)} {
			if !a.Instant && a.Do != nil {
				h.try(m, kind, t, 0, func(c *sight.Character) { c.Abilities().ForceDo(a, h.rules.Ticks(wait)) })
			}
		}
	}
}

// try makes a character, has it do something, and holds and taps some buttons until that is over.
// Then it lets them go.
func (h *rehearsal) try(m *rules.Move, kind int, t trial, buttons ability.Button, begin func(*sight.Character)) {
	var c *sight.Character
	// The game's code may count on something that only a match has. What it did until then stands.
	defer func() {
		if recover() == nil {
			return
		}
		if h.w = nil; c != nil {
			c.Abandon(float32(longestTrial.Seconds()))
		}
	}()
	c = h.spawn(kind, t)
	in := ability.Input{Forward: t.forward, Strafe: t.strafe, Pitch: t.pitch, Target: c.Transform.Position.Add(geom.Direction(0, max(t.pitch, 0)).Scale(sight.LongestBlink - 1))}
	for i := range h.rules.Axes {
		in.Axes[i] = max(t.forward, 0)*h.rules.Axes[i].Max - min(t.forward, 0)*h.rules.Axes[i].Min
	}
	// The first command settles it, and is not measured.
	h.command(&in)
	c.Rehearse(m)
	c.MeasureFrom()
	begin(c)
	c.MeasureCommand()
	in.Held = buttons
	for n, tap := 0, h.rules.Ticks(time.Second/8); n < h.rules.Ticks(longestTrial) && (n < h.shortest || c.Busy()); n++ {
		if in.Pressed = 0; n%tap == 0 {
			in.Pressed = buttons
		}
		h.command(&in)
	}
	// It may act as they are let go.
	in.Held, in.Pressed = 0, 0
	for n := 0; buttons != 0 && n < h.rules.Ticks(longestTrial) && (n < 2 || c.Busy()); n++ {
		h.command(&in)
	}
	h.sim.State().Store.Despawn(uint32(c.ID))
}

func (h *rehearsal) spawn(kind int, t trial) *sight.Character {
	if h.w == nil {
		h.w, h.sim = h.schedule.Start(engine.Setup{Rules: &h.rules})
	}
	w := h.w
	id := uint32(h.next.Character) + 1
	h.sim.State().Store.SpawnAs(id, h.rules.Kinds.All[kind].Predicted.With(rules.Identity))
	h.next = engine.Prediction{Character: ecs.ID(id), Records: standIn{}, Command: new(wire.Command)}
	if h.rules.Level(0).Static = t.level(); t.ahead > 0 {
		stands := &components.PoseRecord{Transform: components.Transform{Position: geom.Vec3{Z: t.ahead}}}
		h.next.Records = standIn{engine.NewDrawn(ecs.ID(id+1), &h.rules.Kinds.All[kind], stands, nil, 0)}
	}
	engine.Component[components.Identity](h.sim.State(), ecs.ID(id), rules.Identity).Kind = uint8(kind)
	h.sim.Adopt(ecs.ID(id))
	c := ecs.Get[sight.Character](w.Entities(), ecs.ID(id))
	c.Rehearse(nil)
	c.Abilities().Outfit()
	w.Character(c.ID).Respawn(geom.Vec3{Y: t.height + walk.Rest}, 0)
	return c
}

func (h *rehearsal) command(in *ability.Input) {
	h.rules.Quantise(in, h.next.Command)
	h.next.Number++
	h.sim.Predict(h.next)
	h.sim.Output().Reset()
}
