package action

import (
	"slices"
	"time"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/flight"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/level"
)

// A rocket jump is predicted. As a projectile is launched, both sides fly it against the
// level alone, and note the command on which it will splash. That command then meets
// the splash. If the server's projectile ends any other way, it takes the note back.

// longestForeseen bounds that flight. After longer, the shooter is seldom near.
const longestForeseen = time.Second

// Foresee notes the blast of a projectile, and returns the ticks until it, or zero.
func (x *Run) Foresee(f flight.Course) int {
	r, def, blasts := x.World.Core.Rules, f.Spec, x.actor.Blasts
	if blasts == nil || !engine.Foreseen(*def) {
		return 0
	}
	free := slices.IndexFunc(blasts.Due[:], func(b components.Blast) bool { return b.Generation == 0 })
	level := x.Obstacles(level.Attacking).Level()
	for free >= 0 && f.Flown < r.Ticks(min(def.Life, longestForeseen)) {
		ray, length := f.Step()
		wall, stopped := level.Raycast(ray, length)
		if stopped {
			length = wall.Distance - flight.Clearance
		}
		if stopped || f.Flown == r.Ticks(def.Fuse) {
			blasts.Due[free] = components.Blast{
				Generation: f.Generation, Index: f.Index, Def: f.Def, Revision: f.Revision,
				Command: x.mover.Clock.Command + uint32(f.Flown), Point: wire.Units(ray.At(length)),
			}
			return f.Flown
		}
	}
	return 0
}

// Seek returns whom a projectile homes on: the one nearest to its line, or nobody.
func Seek(c ability.Context, def *ability.Projectile, along geom.Ray) (target ecs.ID) {
	if def.Homing <= 0 {
		return 0
	}
	nearest := float32(-2)
	for _, h := range c.Find(ability.Query{
		Origin: along.Origin, Direction: along.Dir, Radius: float32(def.Speed * float32(def.Life.Seconds())), Angle: def.Seek,
		Targets: def.Targets, Filter: def.Filter, Except: c.Self().ID(),
	}) {
		if cos := h.Direction.Dot(along.Dir); h.Target != 0 && cos > nearest {
			target, nearest = h.Target, cos
		}
	}
	return target
}
