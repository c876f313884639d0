package sight

import (
	"slices"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/sim/scene"
)

// quickestTap is the seconds between two uses of a move that has no cooldown.
const quickestTap = 0.1

// forecast works out where things may be by the time that a snapshot is drawn.
type forecast struct {
	// news is the time between sends, in seconds.
	news float32
	// revision is that of the newest numbers in the world's moveBounds. They also hold those
	// of earlier ones if mixed is true.
	revision uint32
	mixed    bool
	hitboxes []geom.Capsule
	near     []ecs.ID
	footing  scene.Obstacles
}

// loadMoves starts the world's bounds afresh, from the rehearsal of its newest numbers.
func (f *Fog) loadMoves(keep bool) {
	b, fresh := &f.moves, f.rules.Moves().Clone()
	for i := 0; keep && i < len(fresh.Kinds); i++ {
		fresh.Kinds[i].Cover(&b.Kinds[i])
	}
	b.moving = slices.Grow(b.moving[:0], len(fresh.Abilities))
	for i := range fresh.Abilities {
		if keep {
			fresh.Abilities[i].Cover(&b.Abilities[i])
		}
		if fresh.Abilities[i] != (rules.Move{}) {
			b.moving = append(b.moving, i)
		}
	}
	b.Moves, f.revision, f.mixed = fresh, f.rules.Revision, keep
}

// followRetunes keeps the old bounds beside the new for as long as anyone has the old numbers.
func (f *Fog) followRetunes() {
	if f.revision != f.rules.Revision {
		f.loadMoves(true)
	} else if f.mixed {
		for c := range f.characters.All() {
			if c.Clock.Revision != f.revision {
				return
			}
		}
		f.loadMoves(false)
	}
}

// velocity returns a character's in the world: its own, and that of what it rides. It is not
// read off its positions, which jump as it is attached or its carrier is teleported.
func (f *Fog) velocity(c *Character) geom.Vec3 {
	v := c.Motion.Velocity
	if c.Base.Entity == 0 {
		return v
	}
	if carrier := f.character(c.Base.Entity); carrier != nil {
		return v.Add(f.velocity(carrier))
	}
	// A body has only positions. One that is put elsewhere seems fast for a single tick.
	now, _ := f.past.BodyAt(c.Base.Entity, f.past.Recorded)
	before, _ := f.past.BodyAt(c.Base.Entity, f.past.Recorded-1)
	carried, earlier := now.Velocity(f.rules, c.Base.Position), before.Velocity(f.rules, c.Base.Position)
	return v.Add(carried.Shorten(earlier.Len()))
}

// longDead reports whether a character's player must know by now that it is dead.
func (c *Character) longDead() bool {
	return c.Life.Dead && history.Since(c.f.core.Tick, c.Life.DiedTick) > c.f.core.HistoryTicks/2
}

// travel is how far a character may go in each direction, in metres.
type travel struct {
	// moved is by any speed, and blinked is beyond that, and through walls.
	moved, blinked [rules.Directions]float32
}

// travel returns how far a character with some velocity may go in some seconds.
func (f *Fog) travel(c *Character, v geom.Vec3, seconds float32) (t travel) {
	run, bounds := c.runSpeed(), &f.moves
	if c.Motion.PushFor == 0 {
		run = max(run, v.Flat().Len())
	} else {
		run += v.Sub(c.Motion.Velocity).Flat().Len()
	}
	// No two bursts run at once, so fastest caps their sum. Impulses add up.
	usual := [rules.Directions]float32{rules.Along: run}
	var impulse, lunge, longest float32
	fastest := [rules.Directions]float32{rules.Along: max(run, c.Motion.Push.Len())}
	t.moved[rules.Along] = (fastest[rules.Along] - run) * min(float32(c.Motion.PushFor)*c.numbers().Seconds, seconds)
	allow := func(m *rules.Move, uses float32) {
		impulse, lunge, longest = impulse+m.Impulse*uses, lunge+m.Lunge*uses, max(longest, m.Lunge)
		for i, b := range m.Bursts {
			b.Speed -= m.Impulse // which may be what gave it
			if t.blinked[i] += b.Blink * uses; b.Speed > usual[i] && uses > 0 {
				fastest[i], t.moved[i] = max(fastest[i], b.Speed), t.moved[i]+(b.Speed-usual[i])*b.Seconds*uses
			}
		}
	}
	allow(&c.Thrown, 1)
	allow(&bounds.Kinds[c.Identity.Kind], taps(seconds))
	for _, i := range bounds.moving {
		allow(&bounds.Abilities[i], c.uses(&c.numbers().Abilities.All[i], seconds))
	}
	for i := range t.moved {
		t.moved[i] = (usual[i]+impulse)*seconds + min(t.moved[i], (fastest[i]-usual[i])*seconds)
	}
	if lunge > 0 && f.mayLunge(c, longest+2*t.moved[rules.Along]) {
		t.moved[rules.Along] += lunge
	}
	if len(f.rules.Zones) > 0 || c.Kind.Mantle > 0 { // it may climb or swim
		upright := max(c.Kind.ClimbSpeed, c.Kind.SwimSpeed*run) * seconds
		t.moved[rules.Up], t.moved[rules.Down] = t.moved[rules.Up]+upright, t.moved[rules.Down]+upright
	}
	fall, rise := c.leap(v, seconds)
	t.moved[rules.Up], t.moved[rules.Down] = t.moved[rules.Up]+rise, t.moved[rules.Down]+fall
	return t
}

// mayLunge reports whether a character is lunging, or has an enemy within some metres to lunge at.
func (f *Fog) mayLunge(c *Character, within float32) bool {
	reach, at := geom.Vec3{X: within, Y: within, Z: within}, c.Transform.Position
	f.near = f.past.Near(geom.Box{Min: at.Sub(reach), Max: at.Add(reach)}, f.near[:0])
	return c.Motion.Warp.Target != 0 || slices.ContainsFunc(f.near, func(id ecs.ID) bool {
		other := f.character(id)
		return other != nil && other != c && (c.Identity.Team == 0 || other.Identity.Team != c.Identity.Team)
	})
}

func taps(seconds float32) float32 { return float32(1 + int(seconds/quickestTap)) }

// uses returns how often an ability may take effect in the next seconds.
func (c *Character) uses(a *rules.Ability, seconds float32) (n float32) {
	if c.longDead() {
		return 0
	}
	// A use that has been paid for may have yet to act.
	if c.awaitsBlast() && c.f.moves.Abilities[a.Index].Impulse > 0 || slices.ContainsFunc(c.abilities.Abilities.Running[:], func(act components.Activation) bool {
		return act.Committed && int(act.Ability) == a.Index
	}) {
		n++
	}
	if !c.abilities.Usable(a) {
		return n
	} else if a.Timer < 0 {
		return n + taps(seconds)
	}
	g, early := c.abilities.Cooldown(a.Name), float32(c.numbers().Tolerance.Duration().Seconds())
	each := (float32(a.Cooldown.Time.Seconds()) - c.abilities.Value(rules.CooldownFlat)) * (1 - c.abilities.Value(rules.CooldownPercent)/100)
	next := float32(g.Remaining.Seconds())
	if next == 0 { // it has every charge, and the next comes a whole cooldown after the first use
		next = each
	}
	if spare := seconds*g.Rate + early - next; spare > 0 {
		n += float32(1 + int(spare/max(each, quickestTap)))
	}
	return n + float32(g.Charges)
}

// leap returns how far a character's feet may fall and rise in some seconds, by gravity and a jump.
func (c *Character) leap(v geom.Vec3, seconds float32) (fall, rise float32) {
	gravity, up, t := c.Kind.Gravity*float32(c.numbers().TickRate), max(v.Y, 0), seconds
	if c.Kind.Jump != 0 && !c.longDead() {
		up = max(up, c.Kind.JumpSpeed)
	}
	if up < gravity*t {
		t = up / gravity
	}
	return max(-v.Y, 0)*seconds + gravity*seconds*seconds/2, max(up*t-gravity*t*t/2, v.Y*seconds)
}
