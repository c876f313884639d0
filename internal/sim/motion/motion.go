// Package motion moves characters through a scene: it slides them along the level and round
// each other, has bodies carry and push them, and seats them on carriers. All of it is a
// function of a character's components and of its command's view.
package motion

import (
	"reflect"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/base/collide"
	"github.com/afterblow/afterblow/internal/base/walk"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/sim/scene"
	"github.com/afterblow/afterblow/level"
)

// World is what the characters of one match share.
type World struct {
	*scene.World
	core  *engine.State
	rules *rules.Rules
	// Crushes are those of this tick's commands, on a server. Their reader empties them.
	Crushes []Crush

	movers      *ecs.Query[struct{ *Mover }]
	carried     *ecs.Query[carriedEntity]
	projectiles *ecs.Query[shootable]
	moverIndex  int
	// ridden is true if any character may have a base.
	ridden bool

	// The rest is scratch space.
	terrain scene.Terrain
	riders  engine.Scene
	solid   collide.Solid
	others  *scene.Rewind
	beside  []engine.Drawn
}

// Crush is a life that a body has left no room.
type Crush struct {
	Victim scene.Ref
	Body   ecs.ID
}

// New returns the motion of a world whose store has the component [Mover].
func New(core *engine.State, s *scene.World) *World {
	e := core.Entities()
	return &World{
		World: s, core: core, rules: core.Rules, moverIndex: core.Store.Index(reflect.TypeFor[Mover]()),
		movers: ecs.NewQuery[struct{ *Mover }](e), carried: ecs.NewQuery[carriedEntity](e), projectiles: ecs.NewQuery[shootable](e),
		riders: engine.Scene{Posers: core.Posers}, others: scene.NewRewind(s),
	}
}

func (w *World) mover(id ecs.ID) *Mover { return engine.Component[Mover](w.core, id, w.moverIndex) }

// Mover is a component: one character's motion.
type Mover struct {
	w *World
	*scene.Figure
	// Started is where its command began, once its base had carried it.
	Started components.Transform
	// carrier is what it is attached to.
	carrier scene.Ref
	riding
	// warpStep is this command's, if warping is true.
	warpStep geom.Vec3
	warping  bool
	// rested counts the ticks that a monster has sat out, and nearBodies is true if its last move was near any.
	rested     int
	nearBodies bool
}

// Start readies the mover of a new character.
func (m *Mover) Start(w *World, f *scene.Figure) { m.w, m.Figure = w, f }

// Obstacles opens those of its latest command's view, and returns them.
func (m *Mover) Obstacles(o *scene.Obstacles, p level.Passage) *scene.Obstacles {
	at := m.now
	if at.Records == nil {
		at = m.w.ViewAt(m.w.Recorded)
	}
	return o.Open(m.w.World, at, m.w.rules.Level(m.Motion.Level).Static, p, m.Identity.Team)
}

// terrain returns the bodies that stop the character within a box, or did so since an
// earlier view.
func (m *Mover) terrain(box geom.Box, earlier *scene.View) *scene.Terrain {
	t := &m.w.terrain
	t.StillOnly, t.Except = false, m.crushedBy
	m.Obstacles(&t.Obstacles, level.Walking).Search(box, earlier)
	return t
}

// surroundings returns what the character could walk into within a distance, and the
// bodies among that, or nil. Where there are none it is the level as the game gave it.
func (m *Mover) surroundings(distance float32) (geom.Level, *scene.Terrain) {
	if m.w.AnyBodies() {
		if t := m.terrain(collide.Grow(m.BoxAt(m.Transform.Position), distance), nil); len(t.Near) > 0 {
			return t, t
		}
	}
	return m.w.rules.Level(m.Motion.Level).Static, nil
}

// Slide is systems.Character.Slide.
func (m *Mover) Slide(velocity geom.Vec3) {
	t, mo, body, seconds := m.Transform, m.Motion, m.Body(), m.Seconds()
	if mo.PushFor > 0 {
		velocity.X, velocity.Z = mo.Push.X, mo.Push.Z
		if mo.PushFor--; mo.PushFor == 0 {
			mo.Push = geom.Vec3{}
		}
	}
	if m.Kind.Solid && !m.Life.Dead {
		velocity = m.avoid(velocity)
	}
	around, bodies := m.surroundings(body.StepHeight + body.Radius + float32(2*seconds*velocity.Len()))
	t.Position, mo.Velocity, mo.Grounded = walk.Move(around, body, t.Position, velocity, mo.Grounded, seconds)
	m.nearBodies = bodies != nil
	m.takeBase(bodies)
}

// CanStand reports whether a crouching character has the headroom.
func (m *Mover) CanStand() bool {
	around, _ := m.surroundings(m.Kind.Standing.Height)
	return walk.CanGrow(scene.Ground(around), m.Kind.Crouching, m.Transform.Position, m.Kind.Standing.Height)
}

// Teleport is systems.Character.Teleport. Outside a command, a server also finds it a base.
func (m *Mover) Teleport(position geom.Vec3, yaw float32, inCommand bool) {
	m.Transform.Position, m.Transform.Yaw = position, yaw
	m.Transform.Teleports++
	m.stop()
	if m.Motion.Facing, *m.Base = yaw, (components.Base{}); m.w.core.Server && !inCommand && m.w.Live.Count() > 0 {
		m.findBase()
	}
}

// stop takes all of its motion from the character.
func (m *Mover) stop() {
	mo := m.Motion
	*mo = components.Motion{Pitch: mo.Pitch, Facing: mo.Facing, Level: mo.Level, LevelAt: mo.LevelAt}
}

// EndCommand notes the step that a command has made, and the character's place on its base.
func (m *Mover) EndCommand() {
	var shoved geom.Vec3
	m.Motion.HitStop -= min(m.Motion.HitStop, 1)
	if m.Motion.Step = (geom.Vec3{}); m.Transform.Teleports == m.Started.Teleports {
		m.Motion.Step, shoved = m.Transform.Position.Sub(m.Started.Position), m.shoved
	}
	if m.w.core.Server {
		m.Stepped(m.Transform.Position.Sub(m.Motion.Step).Sub(shoved))
	}
	if m.Base.Entity == 0 {
		return
	}
	if m.placed = m.Transform.Position; m.anchored && !m.Base.Attached {
		m.Base.Position = m.anchor.ToLocal(m.placed)
	}
}

// Push takes over the horizontal velocity for some commands. An upward part launches it.
func (m *Mover) Push(velocity geom.Vec3, commands uint16) {
	if m.Motion.Push, m.Motion.PushFor = velocity.Flat(), commands; velocity.Y > 0 {
		m.Motion.Velocity.Y, m.Motion.Grounded = velocity.Y, false
	}
}

// HitStop freezes it for at least some commands.
func (m *Mover) HitStop(commands uint16) { m.Motion.HitStop = max(m.Motion.HitStop, commands) }

// Impulse adds to the velocity. An upward one lifts it off the ground.
func (m *Mover) Impulse(velocity geom.Vec3) {
	mo := m.Motion
	if velocity = velocity.Shorten(1e6); mo.Grounded {
		mo.Velocity.Y, velocity.Y = 0, max(velocity.Y, 0)
	}
	mo.Velocity, mo.Grounded = mo.Velocity.Add(velocity), mo.Grounded && velocity.Y == 0
}
