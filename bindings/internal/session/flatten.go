package session

import (
	"unsafe"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/bindings/internal/layout"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/base/prefetch"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/sim/abilities"
	"github.com/afterblow/afterblow/internal/store"
	"github.com/afterblow/afterblow/systems"
)

// flattener writes a client's frames into a buffer, and in steady state allocates nothing.
type flattener struct {
	buffer
	rules *rules.Rules
	// head is the frame being written, and blank what each starts as.
	head, blank    layout.Frame
	attributeNames []layout.Text
	declared       []component
	declaredMask   store.Mask
	fileNodes      map[uint16]int32 // by components.Node.Number
	meshOf         map[*geom.Mesh]layout.Mesh
	// tags has each character's, as the events have told them. It is one of the other two.
	tags, liveTags, camTags map[ecs.ID][]layout.Text
	camWorld                *ecs.World
	lastKind                int // of the last character, and likely of the next
	scratch
}

type scratch struct {
	characters  []layout.Character
	bodies      []layout.Body
	projectiles []layout.Projectile
	players     []layout.Player
	entities    []layout.Entity
	components  []layout.Component
	values      []layout.Value
	events      []layout.Event
	gauges      []layout.Gauge
	effects     []layout.Effect
	lasting     []int
	slots       []layout.Slot
	clips       []layout.Clip
	locals      []anim.LocalPose
	capsules    []geom.Capsule
	playing     []anim.Playing
}

// prefetched is how many bytes of the last frame are fetched, to be overwritten.
const prefetched = 16 << 10

func (x *flattener) begin() *layout.Frame {
	prefetch.Slice(x.bytes[x.fixed:min(len(x.bytes), x.fixed+prefetched)]) // the client runs meanwhile
	x.bytes, x.head = x.bytes[:x.fixed], x.blank
	return &x.head
}

func (x *flattener) end() []byte {
	x.head.Size, x.head.Fixed = uint32(len(x.bytes)), uint32(x.fixed)
	*(*layout.Frame)(unsafe.Pointer(&x.bytes[0])) = x.head
	return x.bytes
}

func (x *flattener) frame(f *client.Frame, in *layout.Input) {
	x.tags = x.liveTags
	x.head.Events, x.head.Spectator = x.eventsOf(f), flag(f.Spectator)
	if cam := f.Cam; cam != nil {
		if cam.Entities != x.camWorld {
			x.camWorld, x.camTags = cam.Entities, map[ecs.ID][]layout.Text{}
		}
		x.tags = x.camTags
		if events := x.eventsOf(cam); in.Cam != 0 {
			f, x.head.CamEvents, x.head.Cam = cam, events, 1
		} else {
			x.tags = x.liveTags
		}
	}
	x.scene(f, in)
}

func (x *flattener) eventsOf(f *client.Frame) layout.List[layout.Event] {
	for _, e := range f.Events {
		x.event(e)
	}
	return take(&x.buffer, &x.events)
}

func (x *flattener) scene(f *client.Frame, in *layout.Input) {
	h, b, world := &x.head, &x.buffer, (*store.Opaque)(f.Entities).Open()
	h.Tick, h.Fraction, h.Player, h.Eye, h.Turned = f.Moment.Tick, f.Moment.Fraction, uint32(f.Player), layout.Vec3(f.Eye), f.Turned
	h.Level, h.Match, h.Phase = uint32(x.rules.Levels.Index[f.Level]), uint32(f.Match), uint32(f.Phase)
	h.Elapsed, h.PhaseElapsed, h.Watched, h.Past = seconds(f.Elapsed), seconds(f.PhaseElapsed), uint32(f.Watched), flag(f.Past)
	h.Camera = camera(f, in)
	for i := range f.Characters {
		x.characters = append(x.characters, x.character(&f.Characters[i], in))
	}
	for _, body := range f.Bodies {
		x.bodies = append(x.bodies, layout.Body{
			ID: uint32(body.ID), Team: uint32(body.Team), Name: x.text(body.Name), Position: layout.Vec3(body.Position), Rotation: layout.Quat(body.Rotation),
			HalfSize: layout.Vec3(body.Collider.HalfSize), Radius: body.Collider.Radius, Health: body.Collider.Health, Mesh: x.meshOf[body.Mesh],
			Off: flag(body.Collider.Off), Predicted: flag(body.Predicted), Node: x.fileNode(world, world.Find(uint32(body.ID))),
		})
	}
	for _, p := range f.Projectiles {
		x.projectiles = append(x.projectiles, layout.Projectile{
			Name: x.text(p.Name), Shooter: uint32(p.Shooter), Generation: uint32(p.Generation), Index: uint32(p.Index),
			Position: layout.Vec3(p.Position), Velocity: layout.Vec3(p.Velocity), Deflector: uint32(p.Deflector),
		})
	}
	for _, roster := range [...][]client.Player{f.Players, f.Dropped} {
		for _, p := range roster {
			x.players = append(x.players, layout.Player{ID: uint32(p.ID), Team: uint32(p.Team), Character: uint32(p.Character), Name: x.text(p.Name), Active: flag(p.Active)})
		}
	}
	for e := range world.All() {
		x.entity(world, e)
	}
	if f.Self != nil {
		x.own(f.Self)
	}
	h.Characters, h.Bodies, h.Projectiles = take(b, &x.characters), take(b, &x.bodies), take(b, &x.projectiles)
	h.Players, h.Entities = take(b, &x.players), take(b, &x.entities)
}

func (x *flattener) character(c *client.Character, in *layout.Input) layout.Character {
	if c.Kind != x.rules.Kinds.Names[x.lastKind] {
		x.lastKind = x.rules.Kinds.Index[c.Kind]
	}
	b, kind := &x.buffer, x.lastKind
	k := &x.rules.Kinds.All[kind]
	for _, i := range k.Attributes {
		x.values = append(x.values, layout.Value{Name: x.attributeNames[i], Value: float64(c.Attribute(x.rules.Attributes.Names[i]))})
	}
	out := layout.Character{
		ID: uint32(c.ID), Player: uint32(c.Player), Team: uint32(c.Team), Kind: uint32(kind),
		Position: layout.Vec3(c.Position), Velocity: layout.Vec3(c.Velocity), Yaw: c.Yaw, Pitch: c.Pitch,
		Stance: layout.Stance(min(c.Stance, components.Down)), Grounded: flag(c.Grounded), Base: uint32(c.Base), Attached: flag(c.Attached),
		State: x.text(c.State), Montage: x.text(c.Montage), Section: x.text(c.Section), SectionTime: seconds(c.SectionTime),
		Tags: list(b, x.tags[c.ID]), Attributes: take(b, &x.values),
	}
	if in.Joints != 0 {
		x.locals = c.Locals(x.locals[:0])
		out.Joints = listAs[layout.Pose](b, x.locals)
	}
	if in.Capsules != 0 {
		x.capsules = c.Hitboxes(x.capsules[:0])
		out.Hitboxes, x.capsules = listAs[layout.Capsule](b, x.capsules), x.capsules[:0]
		for i := 0; k.Animated() && i < len(k.Rig.Sockets()); i++ {
			socket, _ := c.Socket(k.Rig.Sockets()[i].Name)
			x.capsules = append(x.capsules, socket)
		}
		out.Sockets = listAs[layout.Capsule](b, x.capsules)
	}
	if in.Clips != 0 {
		x.playing = c.Playing(x.playing[:0])
		for _, p := range x.playing {
			x.clips = append(x.clips, layout.Clip{Name: x.text(p.Clip), Seconds: p.Seconds, Weight: p.Weight, Masked: flag(p.Masked), Additive: flag(p.Additive)})
		}
		out.Clips = take(b, &x.clips)
	}
	return out
}

func (x *flattener) entity(world *store.World, e *store.Handle) {
	if e.Mask.And(x.declaredMask).Empty() {
		return
	}
	for i := range x.declared {
		c := &x.declared[i]
		if p := world.Get(e, c.index); p != nil {
			for i := range c.fields {
				x.values = append(x.values, layout.Value{Name: c.fields[i].name, Value: c.fields[i].Value(p)})
			}
			x.components = append(x.components, layout.Component{Name: c.name, Fields: take(&x.buffer, &x.values)})
		}
	}
	out := layout.Entity{ID: e.ID, Components: take(&x.buffer, &x.components), Node: x.fileNode(world, e)}
	if t := (*components.Transform)(world.Get(e, rules.Transform)); t != nil {
		out.Position, out.Yaw = layout.Vec3(t.Position), t.Yaw
	}
	if identity := (*components.Identity)(world.Get(e, rules.Identity)); identity != nil {
		out.Owner, out.Team = uint32(identity.Player), uint32(identity.Team)
	}
	if parent := (*ecs.Parent)(world.Get(e, rules.Parent)); parent != nil {
		out.Parent = uint32(parent.ID)
	}
	if node := (*components.Node)(world.Get(e, rules.Node)); node != nil && x.rules.Node(node.Number) != nil {
		out.Name = x.text(x.rules.Node(node.Number).Name)
	}
	x.entities = append(x.entities, out)
}

func (x *flattener) fileNode(world *store.World, e *store.Handle) int32 {
	if node := (*components.Node)(world.Get(e, rules.Node)); node != nil {
		if index, ok := x.fileNodes[node.Number]; ok {
			return index
		}
	}
	return -1
}

func (x *flattener) own(c *systems.Character) {
	h, b := &x.head, &x.buffer
	// A game may declare far more than one character has.
	had := abilities.Had(x.rules, ecs.Get[components.Abilities](c.Entities(), c.ID()))
	x.lasting = abilities.Lasting(x.rules, ecs.Get[components.Effects](c.Entities(), c.ID()), x.lasting[:0])
	for i := range had.Below(len(x.rules.Abilities.Names)) {
		name := x.rules.Abilities.Names[i]
		refusal := c.Refusal(name)
		if refusal == ability.NotGranted {
			continue
		}
		g := c.Cooldown(name)
		out := layout.Gauge{Ability: x.text(name), Charges: uint32(g.Charges), Remaining: seconds(g.Remaining), Fraction: g.Fraction, Rate: g.Rate}
		if refusal != 0 {
			out.Refusal = x.text(refusal.String())
		}
		x.gauges = append(x.gauges, out)
	}
	for _, i := range x.lasting {
		name := x.rules.Effects.Names[i]
		stacks, left := c.Effect(name)
		x.effects = append(x.effects, layout.Effect{Name: x.text(name), Stacks: uint32(stacks), Left: seconds(left)})
	}
	for _, name := range x.rules.SlotButtons.Names {
		x.slots = append(x.slots, layout.Slot{Name: x.text(name), Ability: x.text(c.Equipped(name))})
	}
	cast, _ := c.Casting()
	step, _ := c.Combo()
	h.Self, h.Gauges, h.Effects, h.Slots = uint32(c.ID()), take(b, &x.gauges), take(b, &x.effects), take(b, &x.slots)
	h.Cast = layout.Cast{Ability: x.text(cast.Ability), Channelling: flag(cast.Channelling), Elapsed: seconds(cast.Elapsed), Progress: cast.Progress}
	h.Combo = layout.Combo{
		Ability: x.text(step.Ability), Section: x.text(step.Section), Length: uint32(step.Length),
		Progress: step.Progress, Opens: step.Opens, Closes: step.Closes, Buffered: flag(step.Buffered), Hit: flag(step.Hit),
	}
}

func stats(s client.Stats) layout.Stats {
	return layout.Stats{
		RTT: seconds(s.RTT), Delay: seconds(s.Delay), SendWait: seconds(s.SendWait), ServerWait: seconds(s.ServerWait), DrawWait: seconds(s.DrawWait),
		PacketsSent: uint32(s.PacketsSent), PacketsLost: uint32(s.PacketsLost), BytesSent: uint32(s.BytesSent), BytesReceived: uint32(s.BytesReceived),
		Snapshots: uint32(s.Snapshots), Corrections: uint32(s.Corrections), Resyncs: uint32(s.Resyncs), Buffered: uint32(s.Buffered), Lag: uint32(s.Lag),
		BeyondCap: seconds(s.BeyondCap),
	}
}
