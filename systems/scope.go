package systems

import (
	"slices"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/wire"
)

// These are the parts of ability.Scope that attack.

// muzzle returns the eye as its player drew it: part of the way through the
// last command's step.
func (c *Character) muzzle() geom.Vec3 {
	return c.Eye().Sub(c.motion.Step.Scale(1 - float32(float32(c.command[wire.CmdSubTick])/wire.FractionUnits)))
}

func (x *context) Muzzle(socket string) geom.Vec3 {
	c, eye := x.c, x.c.muzzle()
	// In capsule rewind a server's rig may have no clips.
	if socket == "" || !c.kind.Animated() || RewindMode(c.w.matchState().Rewind) == Capsule {
		return eye
	}
	i := slices.IndexFunc(c.kind.Rig.Sockets(), func(s anim.Shape) bool { return s.Name == socket })
	if i < 0 {
		return eye
	}
	r := &c.w.judging.acting
	r.self = components.PoseRecord{Transform: *c.transform, Animation: *c.animation}
	d := engine.NewDrawn(c.id, c.kind, &r.self, nil, 0)
	c.w.core.PoseEvaluations++
	ray, length := engine.Towards(eye, d.Socket(c.w.core.Posers, i).B.Add(eye.Sub(c.Eye())))
	if wall, stopped := x.Wall(ray, length); stopped {
		length = max(wall.Distance-engine.Clearance, 0)
	}
	return ray.At(length)
}

func (x *context) Wall(ray geom.Ray, limit float32) (ability.Hit, bool) {
	wall, ok := x.c.obstacles(&x.c.w.scratch.action, Attacking).Raycast(ray, limit)
	return ability.Hit{Body: wall.Body, Point: wall.Point, Normal: wall.Normal, Direction: ray.Dir, Distance: wall.Distance}, ok
}

// attack returns one from the character as it stands.
func (c *Character) attack(q ability.Query, impact ability.Impact) attack {
	a := attack{by: c, source: c.source(), view: c.view, subTick: c.command[wire.CmdSubTick], feet: c.Position()}
	a.aim(q, impact)
	return a
}

func (x *context) attack(q ability.Query, impact ability.Impact) attack {
	a := x.c.attack(q, impact)
	a.code, a.cause, a.generation, a.index = uint16(x.ability.Index), x.ability.Name, x.act.Generation, x.index()
	a.remote, a.depth = x.depth > 0 || q.Range > 0 && q.Origin != x.c.muzzle(), x.depth
	a.after = x.after.Target
	return a
}

func (x *context) Find(q ability.Query) []ability.Hit {
	r := &x.c.w.judging.acting
	r.question, x.ranged = x.c.attack(q, ability.Impact{}), q.Range > 0
	r.face(&r.question, false)
	return r.answer(&r.question.query, &r.question.source)
}

func (x *context) Attack(q ability.Query, impact ability.Impact, then ability.Action) {
	a := x.attack(q, impact)
	if then != nil {
		a.then, a.ability, a.act = then, x.ability, x.act
	}
	x.c.swung = x.c.swung || then != nil || q.Targets.Has(ability.Self)
	x.c.w.queue(&a)
}

func (x *context) Land(h ability.Hit, impact ability.Impact) {
	q := ability.Query{Origin: h.Point.Sub(h.Direction.Scale(h.Distance)), Direction: h.Direction, Targets: ability.Allies | ability.Bodies}
	if x.ranged {
		q.Range = max(h.Distance, skin)
	}
	a := x.attack(q, impact)
	a.given, a.remote, a.hit = true, true, x.c.recognise(h)
	x.c.swung = x.c.swung || h.Target == x.c.id
	x.c.w.queue(&a)
}

// recognise returns a hit with the life that it is aimed at, as the character saw that.
func (c *Character) recognise(h ability.Hit) Hit {
	r, out := &c.w.judging.acting, Hit{Body: h.Body, Point: h.Point}
	r.seen = r.seen[:0]
	if h.Target == c.id {
		r.addSelf(c, c.Position())
	} else if d, ok := c.seen(h.Target); ok {
		r.seen = append(r.seen, d)
	}
	if r.prepare(); len(r.seen) > 0 {
		hitbox := -1
		if rig := r.seen[0].Kind.Rig; rig != nil {
			hitbox = slices.IndexFunc(rig.Hitboxes(), func(s anim.Shape) bool { return s.Name == h.Hitbox })
		}
		out = r.hit(0, hitbox, h.Point)
	}
	out.Distance, out.normal, out.direction, out.loss = h.Distance, h.Normal, h.Direction, h.Loss
	return out
}

func (x *context) Shoot(s ability.Shot, direction geom.Vec3) {
	s.Along(x, geom.Ray{Origin: x.c.muzzle(), Dir: direction})
}

func (x *context) Burst(b ability.Burst, center geom.Vec3) { b.At(x, center) }

func (x *context) Launch(projectile string, direction geom.Vec3) {
	r := x.c.rules
	def, along := &r.Projectiles.All[r.Projectiles.Must(projectile)], geom.Ray{Origin: x.c.muzzle(), Dir: direction.Unit()}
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
	if !w.finite("Throw", along.Origin, along.Dir) {
		return
	}
	lock := w.Ref(target)
	if d, ok := c.seen(target); ok {
		lock = drawnRef(&d)
	}
	f := w.newFlight(c.clock.Revision, c.source(), projectile, along, lock)
	if f.Generation, f.Index = x.act.Generation, x.index(); c.sight != nil {
		if w.core.Server {
			f.Born = c.viewed().Tick
		}
		f.foreseen = c.foresee(f.Course)
		w.emit(wire.Event{Kind: wire.EventLaunch, Source: c.id, Generation: f.Generation, Index: f.Index, Code: uint16(f.Def)}, f.source.player)
	}
	if w.core.Server {
		w.queues.launches = append(w.queues.launches, f)
	} else {
		w.core.Launches = append(w.core.Launches, f.Course)
	}
}

// seen returns another as the character's view has it.
func (c *Character) seen(id ecs.ID) (engine.Drawn, bool) {
	at := &c.w.scratch.outlook
	*at = c.outlookOf(&c.view, 0)
	return at.sight.Character(&at.view, id)
}
