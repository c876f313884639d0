package nav

import (
	"math"
	"slices"
	"time"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/frame"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/nav/navmesh"
	"github.com/afterblow/afterblow/internal/nav/steer"
	"github.com/afterblow/afterblow/level"
	"github.com/afterblow/afterblow/systems"
)

const (
	// steerEvery is how often a walker near a player is steered.
	steerEvery = 50 * time.Millisecond
	// Bodies that only move are followed every followEvery, or while searches are unfinished every followAtLeast.
	followEvery, followAtLeast = 250 * time.Millisecond, 2 * time.Second
	// turnSpeed is in radians a second, and faceRange the metres within which a chaser faces its target.
	turnSpeed, faceRange = 10, 4
)

// CrowdOptions varies a crowd. The zero value works.
type CrowdOptions struct {
	// Costs overrides the costs of areas, by the name of the kind that walks.
	Costs map[string]Costs
	// Passes reports whether walkers should plan as if a body were not there, as with a door that
	// opens for them. It is asked of each body in each tick.
	Passes func(body ecs.ID) bool
	// Think is called each time that a living walker is steered, to add to the input that is about
	// to drive it: an attack's button, or its aim. To turn it, set Yaw: the heading stays. Think may
	// give orders, and must not spawn or despawn.
	Think func(c *systems.Character, s Status, in *ability.Input)
}

// Crowd drives monsters. Make one in a server system's constructor, and return its Update. A monster
// joins at its first order, and leaves when it despawns.
type Crowd struct {
	w       *systems.World
	meshes  *Meshes
	options CrowdOptions
	crowd   steer.Crowd
	level   *level.Def
	// grounds is by kind, for the present level, and surfaces has each of theirs once.
	grounds  map[string]*ground
	surfaces []*ground

	members []*member
	// due is, for each of them, the tick in which it is next steered.
	due    []uint32
	byID   map[ecs.ID]*member
	spare  []*member
	goals  goals
	motion *ecs.Query[struct{ *components.Motion }]

	placed     *ecs.Query[placedBody]
	bodies     []frame.Body
	followedAt time.Duration
}

// ground is a kind's.
type ground struct {
	*steer.Ground
	surface *Surface
	costs   []float32
}

type member struct {
	steer.Walker
	c      *systems.Character
	ground *ground
	index  int
	order  order
	in     ability.Input
	// away is true while it is not in the steering crowd: dead, or in a level that has no mesh for it.
	away bool
}

// order is a place, or a target, or neither.
type order struct {
	given  bool
	target ecs.ID
	place  geom.Vec3
	within float32
}

type placedBody struct {
	ID        ecs.ID
	Transform *components.Transform
	Body      *components.Body
}

// NewCrowd returns an empty one. A cost that is not above zero is a mistake.
func NewCrowd(w *systems.World, meshes *Meshes, o CrowdOptions) *Crowd {
	for _, costs := range o.Costs {
		if err := costs.check(); err != nil {
			w.Mistake("%v", err)
			o.Costs = nil
		}
	}
	return &Crowd{
		w: w, meshes: meshes, options: o, grounds: map[string]*ground{}, byID: map[ecs.ID]*member{},
		motion: ecs.NewQuery[struct{ *components.Motion }](w.Entities()), placed: ecs.NewQuery[placedBody](w.Entities()),
	}
}

// GoTo sends a monster to within some metres of a place. Giving the same order again costs little.
func (c *Crowd) GoTo(monster *systems.Character, place geom.Vec3, within float32) {
	c.give(monster, order{given: true, place: place, within: within})
}

// Chase keeps a monster within some metres of any entity that has a Transform. Those who chase
// one target share one search, and surround it.
func (c *Crowd) Chase(monster *systems.Character, target ecs.ID, within float32) {
	c.give(monster, order{given: target != 0, target: target, within: within})
}

// Stop takes back a monster's order. It stays in the crowd, and makes way for others.
func (c *Crowd) Stop(monster *systems.Character) { c.give(monster, order{}) }

// Release takes a monster out of the crowd, standing still, for the game to drive.
func (c *Crowd) Release(monster *systems.Character) {
	if m := c.byID[monster.ID()]; m != nil {
		monster.Drive(ability.Input{Yaw: m.in.Yaw})
		c.remove(m)
	}
}

// Status returns a monster's, which is Idle if it is not in the crowd.
func (c *Crowd) Status(monster *systems.Character) Status {
	if m := c.byID[monster.ID()]; m != nil && !m.away {
		return statusOf(&m.Walker)
	}
	return Status{}
}

// Surface returns a kind's in the present level, with the match's bodies as of the last Update, for a
// [Query]. It is nil if no mesh was built. Ask again once the level has changed.
func (c *Crowd) Surface(kind string) *Surface {
	if g := c.groundOf(kind); g != nil {
		return g.surface
	}
	return nil
}

func (c *Crowd) groundOf(kind string) *ground {
	c.followLevel()
	g, ok := c.grounds[kind]
	if mesh := c.meshes.Of(c.level.Name, kind); !ok && mesh != nil {
		g = &ground{costs: c.options.Costs[kind].of(mesh.mesh)}
		if i := slices.IndexFunc(c.surfaces, func(o *ground) bool { return o.surface.mesh == mesh }); i >= 0 {
			g.Ground, g.surface = c.surfaces[i].Ground, c.surfaces[i].surface
		} else {
			g.surface = NewSurface(mesh)
			g.Ground, c.surfaces = g.surface.ground(), append(c.surfaces, g)
			g.surface.SetBodies(c.listBodies())
		}
		c.grounds[kind] = g
	}
	return g
}

func (c *Crowd) give(monster *systems.Character, o order) {
	c.followLevel()
	m := c.byID[monster.ID()]
	switch {
	case m != nil && m.order == o:
		return
	case !(o.place.Dot(o.place) < math.MaxFloat32 && o.within >= 0):
		c.w.Mistake("it sent character %d to within %g m of %v", monster.ID(), o.within, o.place)
		return
	case m != nil:
	case monster.Player() != nil:
		c.w.Mistake("it gave an order to character %d, which a player controls", monster.ID())
		return
	case c.groundOf(monster.Kind()) == nil:
		c.w.Mistake("it gave an order to a %q, and nav.Load built no mesh for that kind in level %q", monster.Kind(), c.level.Name)
		return
	default:
		m = c.add(monster)
	}
	m.order = o
	c.dispatch(m)
}

func (c *Crowd) add(monster *systems.Character) *member {
	if len(c.spare) == 0 {
		c.spare = append(c.spare, new(member))
	}
	m := c.spare[len(c.spare)-1]
	*m, c.spare = member{c: monster, index: len(c.members), away: true}, c.spare[:len(c.spare)-1]
	if t := ecs.Get[components.Transform](c.w.Entities(), monster.ID()); t != nil {
		m.in.Yaw = t.Yaw
	}
	c.members, c.due, c.byID[monster.ID()] = append(c.members, m), append(c.due, c.w.Tick()), m
	return m
}

func (c *Crowd) remove(m *member) {
	c.leave(m)
	last := len(c.members) - 1
	c.members[m.index], c.due[m.index], c.members[last].index = c.members[last], c.due[last], m.index
	c.members, c.due = c.members[:last], c.due[:last]
	delete(c.byID, m.c.ID())
	m.c, c.spare = nil, append(c.spare, m)
}

// leave takes a member out of the steering crowd.
func (c *Crowd) leave(m *member) {
	if !m.away {
		goal := m.Goal()
		c.crowd.Remove(&m.Walker)
		c.goals.release(goal)
		m.away = true
	}
}

// dispatch puts a living member in the steering crowd, with the goal of its order.
func (c *Crowd) dispatch(m *member) {
	if m.away {
		if m.ground = c.groundOf(m.c.Kind()); m.ground == nil || !m.c.Alive() {
			return
		}
		m.Position, m.away = m.c.Position(), false
		c.crowd.Add(&m.Walker, m.ground.Ground, navmesh.Filter{Team: m.c.Team(), Costs: m.ground.costs})
	}
	var goal *steer.Goal
	if m.order.given {
		goal = c.goals.get(goalKey{m.ground, m.order.target, m.order.place, m.c.Team()})
	}
	was := m.Goal()
	if c.crowd.Send(&m.Walker, goal, m.order.within); was != goal {
		c.goals.release(was)
	}
}

func (c *Crowd) followLevel() {
	if def := c.w.LevelDef(); def != c.level {
		for _, m := range c.members {
			c.leave(m)
		}
		c.level, c.surfaces = def, nil
		clear(c.grounds)
	}
}

func (c *Crowd) listBodies() []frame.Body {
	c.bodies = c.bodies[:0]
	for e := range c.placed.ByID() {
		if c.options.Passes != nil && c.options.Passes(e.ID) {
			continue
		}
		b := frame.Body{ID: e.ID, Position: e.Transform.Position, Rotation: turned(e.Transform.Yaw, e.Body), Collider: *e.Body}
		if n := c.w.Node(e.ID); n != nil {
			if b.Name = n.Name; e.Body.Mesh != 0 {
				b.Mesh = n.Mesh
			}
		}
		// Only a barrier's team matters, and the server checks every Identity after a system has had one.
		if blocks := e.Body.Characters; blocks != components.BlocksAll && blocks != components.BlocksNone {
			if identity := ecs.Get[components.Identity](c.w.Entities(), e.ID); identity != nil {
				b.Team = identity.Team
			}
		}
		c.bodies = append(c.bodies, b)
	}
	return c.bodies
}

// Update follows the bodies, lets the searches go on, and steers the walkers whose turn it is. Call it
// once in each tick, best from a system that runs Before ecs.Input.
func (c *Crowd) Update() {
	c.followLevel()
	now, bodies := c.w.Elapsed(), c.listBodies()
	follow := now-c.followedAt >= followAtLeast || now-c.followedAt >= followEvery && !c.crowd.Busy()
	for _, g := range c.surfaces {
		if g.surface.setBodies(bodies, follow) {
			c.followedAt = now
		}
	}
	tick, seconds, period := c.w.Tick(), c.w.TickTime().Seconds(), c.w.Ticks(steerEvery)
	c.crowd.Tick(seconds, SearchSteps)
	for i := len(c.members) - 1; i >= 0; i-- { // downwards, since a member that goes is replaced by the last
		if i >= len(c.members) || int32(tick-c.due[i]) < 0 {
			continue
		}
		m := c.members[i]
		ticks := period
		if interval := m.c.TickInterval(); interval > 1 || m.State == steer.Waiting || m.State == steer.Idle {
			ticks = 2 * max(period, interval)
		}
		c.due[i] = tick + uint32(ticks) - (tick+uint32(m.c.ID()))%uint32(ticks)
		if c.steer(m, float32(seconds)*float32(ticks)) {
			c.due[m.index] = tick + 1
		}
	}
}

// steer drives a member for the coming seconds, and reports whether it is on a link.
func (c *Crowd) steer(m *member, seconds float32) (onLink bool) {
	monster := m.c
	e, exists := c.motion.Get(monster.ID())
	if !exists {
		c.remove(m)
		return false
	} else if !monster.Alive() {
		if !m.away {
			monster.Drive(ability.Input{Yaw: m.in.Yaw})
		}
		c.leave(m)
		return false
	}
	var target *components.Transform
	if m.order.target != 0 {
		if target = ecs.Get[components.Transform](c.w.Entities(), m.order.target); target == nil {
			m.order = order{}
		}
	}
	if goal := m.Goal(); m.away || goal != nil && (!m.order.given || goal.Filter.Team != monster.Team()) {
		if c.dispatch(m); m.away {
			return false
		}
	}
	if target != nil {
		m.Goal().Position = target.Position
	}
	if m.OnLink() {
		seconds = float32(c.w.TickTime().Seconds()) * float32(monster.TickInterval())
	}
	k := monster.Controller()
	sense(&m.Walker, monster, e.Motion, k.Speed)
	c.crowd.Steer(&m.Walker, seconds)

	heading := m.Heading.At(0)
	look, slack, in := heading, float32(0.25), &m.in
	if target != nil && m.Remaining() < faceRange+m.order.within {
		if look = target.Position.Sub(m.Position); m.Remaining() < 1+m.order.within {
			slack = 0.1
		}
	}
	*in = ability.Input{Yaw: in.Yaw}
	if look.X*look.X+look.Z*look.Z > 0.2*0.2 {
		// A body that followed each small turn would twitch, and cost bits in every snapshot.
		if off := geom.WrapAngle(geom.Atan2(look.X, look.Z) - in.Yaw); max(off, -off) > slack {
			in.Yaw = geom.WrapAngle(in.Yaw + min(max(off, -turnSpeed*seconds), turnSpeed*seconds))
		}
	}
	if m.Jump {
		in.Pressed = k.Jump
	}
	yaw := in.Yaw
	if in.SetHeading(heading); c.options.Think != nil {
		forward, strafe := in.Forward, in.Strafe
		if c.options.Think(monster, statusOf(&m.Walker), in); m.c != monster { // it was released
			return false
		} else if in.Yaw != yaw && in.Forward == forward && in.Strafe == strafe {
			in.SetHeading(heading)
		}
	}
	monster.Drive(*in)
	return m.OnLink()
}
