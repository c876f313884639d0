package scene

import (
	"cmp"
	"math"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/flight"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/level"
)

// An attack by one who has no view is tested in its victim's: the attack as that player drew it,
// against the player's own character as it stood in the same frame.

// Verdict is what a test has made of an Incoming.
type Verdict uint8

// The verdicts.
const (
	Pending Verdict = iota // some of it is still to be seen
	Met
	Dodged
)

// mostOwnTicks bounds how far back a victim's last step is taken to have gone on.
const mostOwnTicks = 4

// Victim is a character that is tested against what is on its way to it.
type Victim struct {
	*Rewind
	figure *Figure
	// capped is true if the server's history at Tick stands in for a view that has not come.
	capped  bool
	moment  history.Moment
	feet    geom.Vec3
	scratch [2]components.PoseRecord
}

// InView readies the tests for a figure's command, which has a view and has yet to move it.
func (v *Victim) InView(f *Figure, subTick float32) {
	v.figure, v.capped, v.moment = f, false, f.View.Moment(v.w.rules)
	v.feet = f.Transform.Position.Sub(f.Motion.Step.Scale(1 - subTick))
}

// AtCap readies them for a figure as it stands, against what happened up to a tick.
func (v *Victim) AtCap(f *Figure, tick uint32) {
	v.figure, v.capped, v.moment, v.feet = f, true, history.Moment{Tick: tick}, f.Transform.Position
}

// ID returns the victim.
func (v *Victim) ID() ecs.ID { return v.figure.ID }

// Viewed returns the moment that the tests are made at.
func (v *Victim) Viewed() history.Moment { return v.moment }

// open leaves the Rewind with the victim alone, among the walls that stop an attack.
func (v *Victim) open(b *engine.Incoming) {
	f, r, w := v.figure, v.Rewind, v.w
	at := w.ViewAt(w.Recorded)
	if r.Request = (Request{Side: Side{ID: b.Source, Team: b.Team}, Tick: v.moment.Tick, Exact: true}); !v.capped {
		at, r.By, r.View = f.ViewOf(&f.View, w.core.HistoryTicks-1), f, f.View
	}
	r.self, r.level = f.Now(), w.rules.Level(f.Motion.Level)
	r.self.Transform.Position, r.self.Tick = v.feet, w.core.Tick
	r.seen = append(r.seen[:0], engine.NewDrawn(f.ID, f.Kind, &r.self, nil, 0))
	r.walls.Open(w, at, r.level.Static, level.Attacking, b.Team).ignored = cmp.Or(b.Projectile, b.Source)
	r.query, r.passed = ability.Query{Targets: ability.Enemies | ability.Allies}, r.passed[:0]
	r.prepare()
}

// Meet tests as much of an Incoming as the view has newly reached. If that is Met, it returns
// the hit, and what its knockback is away from.
func (v *Victim) Meet(b *engine.Incoming) (h ability.Hit, from geom.Vec3, verdict Verdict) {
	f := v.figure
	switch {
	case b.Form == wire.FormBlade:
		return v.blade(b)
	case b.Form == wire.FormBolt:
		return v.bolt(b)
	case !v.reached(b):
		return h, from, Pending
	case b.Form != wire.FormArea:
		return ability.Hit{
			Target: f.ID, Life: f.Lives, Hitbox: v.w.rules.HitboxName(f.KindIndex, b.Hitbox),
			Point: b.Point, Direction: b.Direction, Distance: b.Distance, Loss: b.Loss,
		}, b.Origin, Met
	}
	v.open(b)
	for _, h := range v.Find(&ability.Query{
		Origin: b.Origin, Direction: b.Direction, Vantage: b.Vantage, Range: b.Range, Radius: b.Radius, Angle: b.Angle,
		Penetration: b.Penetration, Targets: v.query.Targets,
	}) {
		if h.Target == f.ID {
			h.Loss = 1 - float32((1-h.Loss)*(1-b.Loss))
			return h, b.Origin, Met
		}
	}
	return h, from, Dodged
}

// reached reports whether the view has come to what happens at one moment. For a swing that has
// hit, that is when its swinger is drawn so far into the section.
func (v *Victim) reached(b *engine.Incoming) bool {
	if b.Form == wire.FormHit && b.Begin > 0 && !v.capped {
		if x := v.wielderOf(b, &v.figure.View, 0); x.Kind != nil {
			return x.at >= b.Begin
		}
	}
	return v.moment.Since(history.Moment{Tick: b.Tick}) >= 0
}

// knew reports whether a view's player has been sent an Incoming.
func (v *Victim) knew(view *engine.View, b *engine.Incoming) bool {
	return !view.Blind && history.Since(v.w.rules.TickOf(view.To), b.Tick) >= 0
}

// ownStep returns how far the victim has come in its last ticks.
func (v *Victim) ownStep(ticks float32) geom.Vec3 {
	if v.capped {
		return geom.Vec3{}
	}
	return v.figure.Motion.Step.Scale(min(max(ticks, 0), mostOwnTicks))
}

// pending notes how far a blade or a bolt has been tested.
func pending(b *engine.Incoming, swept float32) Verdict {
	if b.Swept = max(b.Swept, swept); b.Swept >= b.End {
		return Dodged
	}
	return Pending
}

// BoltAt returns where a bolt is, some ticks after its Origin.
func BoltAt(b *wire.Incoming, ticks, secondsEach float32) geom.Vec3 {
	at, _ := flight.At(&components.Projectile{Origin: b.Origin, Velocity: b.Direction}, b.Gravity, float32(ticks*secondsEach))
	return at
}

// bolt flies one a tick at a time, in the victim's own frame. The Tick of its hit is that of the flight.
func (v *Victim) bolt(b *engine.Incoming) (h ability.Hit, from geom.Vec3, verdict Verdict) {
	rules, origin := v.w.rules, history.Moment{Tick: b.Tick - 1}
	now, swept := v.moment.Since(origin), b.Swept
	if last := &v.figure.LastView; !v.w.core.Server {
		if swept = -1; v.knew(last, b) {
			swept = last.Moment(rules).Since(origin)
		}
	}
	end := min(now, b.End)
	if v.open(b); end <= 0 {
		return h, from, Pending
	}
	for t := max(swept, end-float32(2*rules.TickRate), 0); t < end && len(v.seen) > 0; t++ {
		next := min(t+1, end)
		ray, limit := geom.Towards(BoltAt(&b.Incoming, t, rules.Seconds), BoltAt(&b.Incoming, next, rules.Seconds))
		path, length := geom.Towards(ray.Origin.Add(v.ownStep(now-t)), ray.At(limit).Add(v.ownStep(now-next)))
		if scale := limit / max(length, 1e-6); v.near(0, path, b.Radius, length) {
			if d, hitbox := v.enter(0, path, ray, b.Radius, length, scale); hitbox >= 0 {
				h = v.hit(0, hitbox, ray.At(float32(d*scale)))
				h.Direction, h.Distance, h.Tick = ray.Dir, b.Distance+h.Point.Sub(b.Origin).Len(), b.Tick+uint32(t)
				return h, h.Point.Sub(h.Direction), Met
			}
		}
	}
	return h, from, pending(b, end)
}

// wielder is a blade's at one end of a stretch of its victim's time.
type wielder struct {
	engine.Drawn
	// at is the time in its section if swinging is true. It is -1 before the swing, and endless after.
	at float32
	// unseen is true if the view does not have it, and the server's history stands in.
	swinging, unseen bool
}

// wielderOf returns it in a view, or at the cap some ticks back. It is not swinging if it is not there.
func (v *Victim) wielderOf(b *engine.Incoming, view *engine.View, back uint32) (x wielder) {
	tick, there := v.moment.Tick-back, false
	if x.at = -1; !v.capped && v.knew(view, b) {
		x.Drawn, there = v.Other(v.figure, view, b.Source)
		tick, x.unseen = view.Moment(v.w.rules).Tick, !there && b.Past != nil
	}
	if (v.capped || x.unseen) && history.Since(tick, b.Tick) >= 0 {
		if record := b.Past.At(tick); record != nil {
			x.Drawn, there = engine.NewDrawn(b.Source, b.Kind, record, nil, 0), true
		} else {
			x.at = math.MaxFloat32
		}
	}
	if !there || x.Kind.Rig == nil || int(b.Socket) >= len(x.Kind.Rig.Sockets()) {
		return x
	}
	from, to := &x.From.Animation.State, &x.To.Animation.State
	switch _, plays := x.Kind.Section(from); {
	case int8(from.Plays-b.Plays) < 0:
	case from.Plays != b.Plays || !plays:
		x.at = math.MaxFloat32
	case to.Plays == from.Plays && to.Montage == from.Montage:
		x.at, x.swinging = float32(from.MontageTime)+float32(float32(to.MontageTime-from.MontageTime)*x.Fraction), true
	default:
		x.at, x.swinging, x.To = float32(from.MontageTime), true, x.From
	}
	return x
}

// blade sweeps a weapon from where the victim's last command saw it to where this one does. A
// view that jumps over the whole swing decides nothing, and leaves that to the cap.
func (v *Victim) blade(b *engine.Incoming) (h ability.Hit, from geom.Vec3, verdict Verdict) {
	f := v.figure
	was, is, swept := v.wielderOf(b, &f.LastView, 1), v.wielderOf(b, &f.View, 0), b.Swept
	if !v.w.core.Server {
		swept = was.at
	}
	if !is.swinging {
		is.Drawn = was.Drawn
	} else if !was.swinging || engine.Jumps(was.From, is.From) {
		was.Drawn = is.Drawn
	}
	start, end := max(swept, b.Begin), min(is.at, b.End)
	if v.open(b); !was.swinging && !is.swinging || end < start || swept >= end {
		return h, from, pending(b, -1)
	}
	own := v.ownStep(v.moment.Since(f.LastView.Moment(v.w.rules)))
	moved := is.Position().Sub(was.Position()).Len() + own.Len()
	if len(v.seen) == 0 || !v.near(0, geom.Ray{Origin: is.Position()}, is.Kind.Rig.Reach()+moved, 0) {
		return h, from, pending(b, end)
	}
	const subStep, mostSteps = 0.08, 256 // as a swinger's own test has them
	first, last := v.weapon(b, &was, &is, start, 0), v.weapon(b, &was, &is, end, 1)
	steps := min(int((max(last.A.Sub(first.A).Len(), last.B.Sub(first.B).Len())+own.Len())/subStep)+1, mostSteps)
	for i := range steps + 1 {
		share := float32(i) / float32(steps)
		feet := was.Position().Lerp(is.Position(), share)
		eye := feet.Add(geom.Vec3{Y: is.Kind.Eye(is.From.Transform.Stance)})
		if hits := v.exposed(v.weapon(b, &was, &is, start+float32((end-start)*share), share), eye, own.Scale(1-share)); len(hits) > 0 {
			h = hits[0]
			h.Distance, h.Direction = 0, h.Point.Sub(feet).Flat().Unit()
			b.Told = b.Told && !is.unseen // its client cannot have found this hit
			return h, feet, Met
		}
	}
	return h, from, pending(b, end)
}

// weapon returns a blade at a time in its section, with its wielder some share of the way between two places.
func (v *Victim) weapon(b *engine.Incoming, was, is *wielder, at, share float32) geom.Capsule {
	v.scratch = [2]components.PoseRecord{*is.From, *is.To}
	for i := range v.scratch {
		v.scratch[i].Animation.State.MontageTime = anim.Time(at)
		v.scratch[i].Transform.Yaw = was.Yaw() + float32(geom.WrapAngle(is.Yaw()-was.Yaw())*share)
	}
	d := engine.NewDrawn(is.ID, is.Kind, &v.scratch[0], &v.scratch[1], is.Fraction)
	if d.MoveTo(was.Position().Lerp(is.Position(), share)); v.capsule(d.Kind) {
		return bakedSocket(&d, int(b.Socket), anim.Time(at))
	}
	v.w.core.PoseEvaluations++
	return d.Socket(v.w.core.Posers, int(b.Socket))
}

// Admits reports whether a query from a side may meet a figure, by its Targets and its Filter.
func (v *Victim) Admits(q *ability.Query, side Side, f *Figure) bool {
	v.Side, v.query, v.passed = side, ability.Query{Targets: q.Targets, Filter: q.Filter, Except: q.Except}, v.passed[:0]
	v.seen = append(v.seen[:0], engine.NewDrawn(f.ID, f.Kind, f.recorded, nil, 0))
	return v.admits(0)
}
