package systems

import (
	"slices"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/flight"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/sim/scene"
)

// These are the parts of ability.Context that attack.

// eye returns the eye as its player drew it: part of the way through the
// last command's step.
func (x *context) eye() geom.Vec3 {
	c := x.c
	return c.Eye().Sub(c.figure.Motion.Step.Scale(1 - float32(float32(c.command[wire.CmdSubTick])/wire.FractionUnits)))
}

func (x *context) Muzzle(socket string) geom.Vec3 {
	c, eye := x.c, x.eye()
	// In capsule rewind a server's rig may have no clips.
	if _, match := c.w.scene.Match(); socket == "" || !c.figure.Kind.Animated() || RewindMode(match.Rewind) == Capsule {
		return eye
	}
	i := slices.IndexFunc(c.figure.Kind.Rig.Sockets(), func(s anim.Shape) bool { return s.Name == socket })
	if i < 0 {
		return eye
	}
	c.w.scratch.pose = c.figure.Now()
	d := engine.NewDrawn(c.id, c.figure.Kind, &c.w.scratch.pose, nil, 0)
	c.w.core.PoseEvaluations++
	ray, length := geom.Towards(eye, d.Socket(c.w.core.Posers, i).B.Add(eye.Sub(c.Eye())))
	if wall, stopped := x.Wall(ray, length); stopped {
		length = max(wall.Distance-flight.Clearance, 0)
	}
	return ray.At(length)
}

func (x *context) Wall(ray geom.Ray, limit float32) (ability.Hit, bool) {
	wall, ok := x.c.mover.Obstacles(&x.c.w.scratch.action, scene.Attacking).Raycast(ray, limit)
	return ability.Hit{Body: wall.Body, Point: wall.Point, Normal: wall.Normal, Direction: ray.Dir, Distance: wall.Distance}, ok
}

func (x *context) attack(q ability.Query, impact ability.Impact) Attack {
	a := x.c.attack(q, impact)
	a.code, a.Cause, a.Generation, a.Index = uint16(x.ability.Index), x.ability.Name, x.act.Generation, x.index()
	a.remote, a.depth = x.depth > 0 || q.Range > 0 && q.Origin != x.eye(), x.depth
	a.after = x.after.Target
	return a
}

func (x *context) Find(q ability.Query) []ability.Hit {
	a := x.c.attack(q, ability.Impact{})
	x.ranged = q.Range > 0
	return x.c.w.rewinds.actions.open(a.request()).Find(a.Query)
}

func (x *context) Attack(q ability.Query, impact ability.Impact, then ability.Action) {
	a := x.attack(q, impact)
	if then != nil {
		a.then, a.ability, a.act = then, x.ability, x.act
	}
	x.c.swung = x.c.swung || then != nil || q.Targets.Has(ability.Self)
	a.queue()
}

func (x *context) Land(h ability.Hit, impact ability.Impact) {
	q := ability.Query{Origin: h.Point.Sub(h.Direction.Scale(h.Distance)), Direction: h.Direction, Targets: ability.Allies | ability.Bodies}
	if x.ranged {
		q.Range = max(h.Distance, scene.Skin)
	}
	a := x.attack(q, impact)
	a.Given, a.remote, a.Hit = true, true, x.recognise(h)
	x.c.swung = x.c.swung || h.Target == x.c.id
	a.queue()
}

// recognise returns a hit with the life that it is aimed at, as the character saw that. A hit
// on one who could not be hit in that view is on nobody.
func (x *context) recognise(h ability.Hit) ability.Hit {
	seen, ok := x.seen(h.Target)
	if h.Target == x.c.id {
		x.c.w.scratch.pose = x.c.figure.Now()
		seen, ok = engine.NewDrawn(x.c.id, x.c.figure.Kind, &x.c.w.scratch.pose, nil, 0), true
	}
	_, match := x.c.w.scene.Match()
	if !ok || match.CombatOff || seen.From.Transform.Stance == components.Down {
		h.Target, h.Hitbox, h.Life, h.Tick = 0, "", 0, 0
		return h
	}
	known := seen.Kind.Animated() && slices.ContainsFunc(seen.Kind.Rig.Hitboxes(), func(s anim.Shape) bool { return s.Name == h.Hitbox })
	if h.Body, h.Life, h.Tick = 0, seen.From.Life, seen.From.Tick; !known || RewindMode(match.Rewind) == Capsule {
		h.Hitbox = "body"
	}
	return h
}

func (x *context) Shoot(s ability.Shot, direction geom.Vec3) {
	s.Along(x, geom.Ray{Origin: x.eye(), Dir: direction})
}

func (x *context) Burst(b ability.Burst, center geom.Vec3) { b.At(x, center) }

func (x *context) Launch(projectile string, direction geom.Vec3) {
	r := x.c.rules
	def, along := &r.Projectiles.All[r.Projectiles.Must(projectile)], geom.Ray{Origin: x.eye(), Dir: direction.Unit()}
	var target ecs.ID
	if def.Homing > 0 {
		nearest := float32(-2)
		for _, h := range x.Find(ability.Query{
			Origin: along.Origin, Direction: along.Dir, Radius: float32(def.Speed * float32(def.Life.Seconds())), Angle: def.Seek,
			Targets: def.Targets, Filter: def.Filter, Except: x.c.id,
		}) {
			if cos := h.Direction.Dot(along.Dir); h.Target != 0 && cos > nearest {
				target, nearest = h.Target, cos
			}
		}
	}
	x.Throw(projectile, along, target)
}

func (x *context) Throw(projectile string, along geom.Ray, target ecs.ID) {
	c, w := x.c, x.c.w
	if !finite(w, "Throw", along.Origin, along.Dir) {
		return
	}
	lock := w.Ref(target)
	if d, ok := x.seen(target); ok {
		lock = Ref{target, d.From.Life}
	}
	f := newFlight(w, c.figure.Clock.Revision, c.source(), projectile, along, lock)
	if f.Generation, f.Index = x.act.Generation, x.index(); c.figure.Records != nil {
		if w.core.Server {
			f.Born = c.figure.Sees(&c.figure.View).Tick
		}
		f.foreseen = foresee(c, f.Course)
		emit(w, wire.Event{Kind: wire.EventLaunch, Source: c.id, Generation: f.Generation, Index: f.Index, Code: uint16(f.Def)}, f.Source.Owner)
	}
	if w.core.Server {
		w.queues.Launches.add(&f)
	} else {
		w.out.Launches = append(w.out.Launches, engine.Launch{Course: f.Course, Target: target})
	}
}

// seen returns another as the character's view has it.
func (x *context) seen(id ecs.ID) (engine.Drawn, bool) {
	f, at := x.c.figure, &x.c.w.scratch.view
	*at = f.ViewOf(&f.View, 0)
	return at.Records.Character(&at.View, id)
}
