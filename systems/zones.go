package systems

import (
	"cmp"
	"math"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/base/occlude"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/rules"
)

// A client draws a snapshot's enemies as they were, but its own eye where it has got to
// since. So an eye's zone allows for its player's whole latency, and an enemy's only for the
// time until the next send. For sends that are lost, and surprises, see engine.View.Early.

// These are in metres.
const (
	// spare is how much wider than need be an area is made, so that jitter does not renew it.
	spare = 0.15
	// limbs is how far one may reach out before the pose is next looked at.
	limbs = 0.5
	// sole is the part of a foot that counts as in the floor.
	sole = 0.02
)

// area is a zone, and a number that changes with it.
type area struct {
	occlude.Zone
	serial uint32
	made   uint32 // the tick
}

// forecast works out where things may be by the time that a snapshot is drawn.
type forecast struct {
	// news is the time between sends, in seconds.
	news float32
	// dashes are the abilities that have one.
	dashes   []int
	hitboxes []geom.Capsule
}

func newForecast(w *World) forecast {
	k := forecast{news: float32(w.rules.SendEvery) * w.rules.Seconds}
	for i := range w.rules.Abilities.All {
		if w.rules.Abilities.All[i].Dash.For > 0 {
			k.dashes = append(k.dashes, i)
		}
	}
	return k
}

// fit makes an area hold a zone that moves at some velocity, and reports whether that changed
// it. A proof lasts only as long as both of its areas, so all are renewed on the same sends.
func (f *fog) fit(a *area, z occlude.Zone, v geom.Vec3) bool {
	const period = 3 // sends
	r, now := f.w.rules, f.w.core.Tick
	left := period - 1 - int(now/uint32(r.SendEvery)%period)
	ahead, gone := v.Scale(float32(left*r.SendEvery)*r.Seconds), flat(z.At.Sub(a.At)).Len()
	holds := a.serial != 0 && gone+z.Roam <= a.Roam && z.Low >= a.Low-sole/4 && z.High <= a.High
	// One that stands still keeps its area, until its pose is old.
	if holds && (left < period-1 || v == geom.Vec3{} && history.Since(now, a.made) < 2*period*r.SendEvery) {
		return false
	}
	z.Roam, z.High = z.Roam+flat(ahead).Len()+spare, z.High+max(ahead.Y, 0)+spare/2
	f.serial = max(f.serial+1, 1)
	*a = area{z, f.serial, now}
	return true
}

// velocity returns a character's in the world, with its base's.
func (f *fog) velocity(c *Character) geom.Vec3 {
	if c.base.Entity == 0 {
		return c.motion.Velocity
	}
	now, before := c.newest(), c.history.Records.At(f.w.core.Tick-1)
	if before == nil || before.Transform.Teleports != now.Transform.Teleports {
		return c.motion.Velocity
	}
	return now.Transform.Position.Sub(before.Transform.Position).Scale(float32(f.w.rules.TickRate))
}

// longDead reports whether a character's player must know by now that it is dead.
func (c *Character) longDead() bool {
	return c.life.Dead && history.Since(c.w.core.Tick, c.life.DiedTick) > c.w.core.HistoryTicks/2
}

// travel returns how far along the ground a character may go in some seconds.
func (f *fog) travel(c *Character, v geom.Vec3, seconds float32) float32 {
	run := max(c.value(rules.MoveSpeed), 0) * max(c.modifiers.Products[rules.MoveSpeedModifier], 1)
	if c.motion.PushFor == 0 {
		run = max(run, flat(v).Len())
	}
	fastest := max(run, c.motion.Push.Len())
	far := run*seconds + (fastest-run)*min(float32(c.motion.PushFor)*c.rules.Seconds, seconds)
	for _, i := range f.dashes {
		a := &c.rules.Abilities.All[i]
		g := c.Cooldown(a.Name)
		if float32((g.Remaining - c.rules.Tolerance.Duration()).Seconds()) < seconds*g.Rate {
			g.Charges++
		}
		if a.Dash.Speed > run && g.Charges > 0 && !c.longDead() && c.Refusal(a.Name) != ability.NotGranted {
			fastest, far = max(fastest, a.Dash.Speed), far+(a.Dash.Speed-run)*float32(a.Dash.For.Seconds())*float32(g.Charges)
		}
	}
	return min(far, fastest*seconds) + c.rules.Sight.Margin
}

// leap returns how far a character's feet may fall and rise in some seconds.
func (f *fog) leap(c *Character, v geom.Vec3, seconds float32) (fall, rise float32) {
	gravity, up := c.kind.Gravity*float32(c.rules.TickRate), max(v.Y, 0)
	if c.kind.Jump != 0 && !c.longDead() {
		up = max(up, c.kind.JumpSpeed)
	}
	t := min(seconds, up/gravity)
	return max(-v.Y, 0)*seconds + gravity*seconds*seconds/2, max(up*t-gravity*t*t/2, v.Y*seconds) + c.kind.Standing.StepHeight
}

// above returns a height, or that of the level under a point if that is higher.
func (f *fog) above(at geom.Vec3, height float32) float32 {
	if floor, ok := ground(f.w.Level()).Raycast(geom.Ray{Origin: at, Dir: geom.Vec3{Y: -1}}, at.Y-height+sole); ok {
		return floor.Point.Y + sole
	}
	return height
}

// fitEye makes an area hold wherever a player's eye may be while it draws this send.
func (f *fog) fitEye(a *area, c *Character) {
	core, r := f.w.core, f.w.rules
	behind := min(max(history.Since(core.Tick, c.view.Moment(r).Tick), 0), core.HistoryTicks)
	seconds, v, feet := float32(behind)*r.Seconds+f.news, f.velocity(c), c.Position()
	fall, rise := f.leap(c, v, seconds)
	z := occlude.Zone{At: c.Eye(), Roam: f.travel(c, v, seconds), High: feet.Y + c.kind.Eye(components.Standing) + rise}
	if z.Low = feet.Y + c.kind.Eye(components.Crouching) - fall; z.Low < feet.Y+sole {
		z.Low = f.above(z.At, z.Low)
	}
	// Its latency, and so its fall, varies from send to send.
	z.Low = max(float32(math.Floor(float64(z.Low*4)))/4, min(z.Low, feet.Y+sole))
	f.fit(a, z, v)
}

// fitCharacter makes an area hold all of a character, in any pose.
func (f *fog) fitCharacter(a *area, c *Character) {
	// Others are sent what history has, though it may have been moved since.
	v, feet, body := f.velocity(c), c.newest().Transform.Position, c.kind.Standing
	fall, rise := f.leap(c, v, f.news)
	z := occlude.Zone{
		At: feet.Add(geom.Vec3{Y: c.kind.Crouching.Height / 2}), Roam: max(c.kind.Bounds.Radius, body.Radius) + f.travel(c, v, f.news),
		Low: feet.Y + sole, High: feet.Y + max(c.kind.Bounds.Center.Y+c.kind.Bounds.Radius, body.Height) + rise,
	}
	if r := c.newest(); r.Transform.Airborne || r.Base.Entity != 0 || c.kind.Still {
		z.Low = f.above(z.At, feet.Y-fall)
	}
	if !f.fit(a, z, v) {
		return
	}
	if a.Poke = body.Radius / 2; c.kind.Rig == nil { // a capsule stays on its side of a wall
		return
	}
	a.Poke = cmp.Or(f.span(c), c.kind.Bounds.Radius)
}

// span returns how far from its axis a character may soon reach, or zero if it cannot be posed.
func (f *fog) span(c *Character) (span float32) {
	if !c.kind.Animated() {
		return 0
	}
	// Every-Nth rewind has posed it lately.
	var pose []geom.Capsule
	for age := 0; age <= 2*f.w.rules.SendEvery && len(pose) == 0; age++ {
		if r := c.history.Records.At(f.w.core.Tick - uint32(age)); r != nil && r.Life == c.lives {
			pose = r.Hitboxes
		}
	}
	var feet geom.Vec3
	if len(pose) == 0 {
		d := engine.NewDrawn(c.id, c.kind, c.newest(), nil, 0)
		f.w.core.PoseEvaluations++
		f.hitboxes = d.Hitboxes(f.w.core.Posers, f.hitboxes[:0])
		pose, feet = f.hitboxes, d.Position()
	}
	for _, h := range pose {
		span = max(span, flat(h.A.Sub(feet)).Len()+h.Radius, flat(h.B.Sub(feet)).Len()+h.Radius)
	}
	return min(span+limbs, c.kind.Bounds.Radius)
}
