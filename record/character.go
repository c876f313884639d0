package record

import (
	"slices"
	"time"

	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/rules"
)

// Character is one as it is drawn. Its pose is evaluated only when asked for,
// by the code that clients and the server use.
type Character struct {
	ID ecs.ID
	// Player is zero for a monster.
	Player   ecs.ID
	Team     uint8
	Kind     string
	Position geom.Vec3
	// Eye, Yaw and Pitch place a first-person camera. Pitch is positive up.
	Eye        geom.Vec3
	Yaw, Pitch float32
	Stance     components.Stance
	// Base is what it stands on, or if Attached is true what carries it, or zero.
	Base     ecs.ID
	Attached bool
	// Montage and Section are what it is playing, if anything, and SectionTime
	// is how far in.
	Montage, Section string
	SectionTime      time.Duration

	entity    entity
	kind      *rules.Kind
	from, to  components.PoseRecord
	feet      geom.Vec3
	eyeHeight float32
}

func (e *entity) character() (Character, bool) {
	identity := e.part("identity")
	kind := identity.int("Kind")
	if e.part("clock").def == nil || uint64(kind) >= uint64(len(e.game.Kinds)) {
		return Character{}, false
	}
	def, transform, animation := &e.game.Kinds[kind], e.part("transform"), e.part("animation")
	c := Character{
		ID: e.from.ID, Player: ecs.ID(identity.int("Player")), Team: uint8(identity.int("Team")), Kind: def.Name,
		Pitch: e.part("motion").blended("Pitch"), entity: *e, kind: &e.game.kinds[kind],
		from: poseRecord(transform, animation), to: poseRecord(transform.next(), animation.next()),
	}
	base := e.part("afterblow.base")
	if c.from.Base, c.to.Base = baseOf(base), baseOf(base.next()); c.from.Base.Entity == c.to.Base.Entity {
		c.Base, c.Attached = c.from.Base.Entity, c.from.Base.Attached
	}
	d := c.unplaced()
	if c.Yaw, c.Stance, c.eyeHeight = d.Yaw(), c.from.Transform.Stance, def.Standing.Eye; c.Stance == components.Crouching {
		c.eyeHeight = def.Crouching.Eye
	}
	c.moveTo(d.Position())
	if s, rig := &c.from.Animation.State, c.kind.Rig; rig != nil && s.Montage > 0 && int(s.Montage) <= len(rig.Montages()) {
		if m := rig.Montages()[s.Montage-1]; int(s.Section) < len(m.Sections) {
			at := s.MontageTime
			if next := &c.to.Animation.State; next.Plays == s.Plays && next.Montage == s.Montage {
				at += anim.Time(float32(next.MontageTime-at) * d.Fraction)
			}
			c.Montage, c.Section, c.SectionTime = m.Name, m.Sections[s.Section].Name, at.Duration()
		}
	}
	return c, true
}

func (c *Character) moveTo(feet geom.Vec3) {
	c.feet, c.Position, c.Eye = feet, feet, feet.Add(geom.Vec3{Y: c.eyeHeight})
}

// transformOf, baseOf and poseRecord bind the names in files to today's structs.

func transformOf(t part) components.Transform {
	return components.Transform{
		Position: t.vec("Position"), Yaw: t.float("Yaw"), Stance: components.Stance(t.int("Stance")), Teleports: uint8(t.int("Teleports")),
	}
}

func baseOf(b part) components.Base {
	return components.Base{Entity: ecs.ID(b.int("Entity")), Position: b.vec("Position"), Socket: uint8(b.int("Socket")), Attached: b.int("Attached") != 0}
}

func poseRecord(t, a part) (r components.PoseRecord) {
	r.Transform = transformOf(t)
	u8 := func(name string) uint8 { return uint8(a.int(name)) }
	s := &r.Animation.State
	*s = anim.State{
		Phase: uint16(a.int("State.Phase")), MontageTime: anim.Time(a.int("State.MontageTime")),
		Current: u8("State.Current"), Previous: u8("State.Previous"),
		Fade: u8("State.Fade"), FadeRate: u8("State.FadeRate"), FadePhase: u8("State.FadePhase"),
		Montage: u8("State.Montage"), Section: u8("State.Section"), Plays: u8("State.Plays"), Blend: u8("State.Blend"),
		OutMontage: u8("State.OutMontage"), OutSection: u8("State.OutSection"),
		OutTime: u8("State.OutTime"), OutWeight: u8("State.OutWeight"), RateOffset: int16(a.int("State.RateOffset")),
	}
	for i := range s.Params {
		s.Params[i] = a.float(item("State.Params", i))
	}
	for i := range s.LayerWeight {
		s.LayerWeight[i], s.LayerPhase[i] = u8(item("State.LayerWeight", i)), uint16(a.int(item("State.LayerPhase", i)))
	}
	return r
}

// unplaced returns it where its own transforms have it, whatever it rides.
func (c *Character) unplaced() engine.Drawn {
	return engine.NewDrawn(c.ID, c.kind, &c.from, &c.to, c.entity.fraction)
}

func (c *Character) drawn() engine.Drawn {
	d := c.unplaced()
	d.MoveTo(c.feet)
	return d
}

// A large game keeps in its overflow what lies past the first tags and places.
const overflow, firstTags, places = "afterblow.overflow", 128, 32

// Has reports whether the character has a tag, or one under it.
func (c *Character) Has(tag string) bool {
	i := slices.Index(c.entity.game.Tags, tag)
	if i >= firstTags {
		return c.entity.part(overflow).int(item("Tags", (i-firstTags)/64))>>(i%64)&1 != 0
	}
	return i >= 0 && c.entity.part("tags").int(item("Bits", i/64))>>(i%64)&1 != 0
}

// Attribute returns an attribute, or zero if the recorded game had none of that
// name. One that no client was sent is at the nearest to zero that its limits allow.
func (c *Character) Attribute(name string) float32 {
	g := c.entity.game
	if i := slices.Index(g.names.Attributes, name); i >= 0 {
		return c.attribute(i, len(g.Attributes))
	}
	return 0
}

// attribute follows at most depth limits, since a file's may form a loop.
func (c *Character) attribute(i, depth int) float32 {
	g := c.entity.game
	def, p, page := g.Attributes[i], c.entity.part("attributes"), ""
	if r := g.revision(c.entity.part("clock")); r != nil {
		def.Min, def.Max = r.Limits[i][0], r.Limits[i][1]
	}
	if def.Place >= places {
		p, page = c.entity.part(overflow), item("Attributes", def.Place/places-1)+"."
	}
	var v float32
	if !slices.Contains(g.Kinds[c.entity.part("identity").int("Kind")].Lacks, i) {
		v = p.blended(item(page+"Base", def.Place%places)) + p.blended(item(page+"Bonus", def.Place%places))
	}
	if def.Limit > 0 && depth > 0 {
		v = min(v, c.attribute(def.Limit-1, depth-1))
	}
	return min(max(v, def.Min), def.Max)
}

// Hitboxes appends the hitboxes, in the world, in the order of the kind's rig.
// A kind with no rig, or with a rig that has no clips, has one.
func (c *Character) Hitboxes(out []geom.Capsule) []geom.Capsule {
	c.pose(func(d engine.Drawn, p engine.Posers) { out = d.Hitboxes(p, out) })
	return out
}

// Socket returns one of the rig's sockets, in the world.
func (c *Character) Socket(name string) (socket geom.Capsule, ok bool) {
	if !c.kind.Animated() {
		return socket, false
	}
	i := slices.IndexFunc(c.kind.Rig.Sockets(), func(s anim.Shape) bool { return s.Name == name })
	if i >= 0 {
		c.pose(func(d engine.Drawn, p engine.Posers) { socket = d.Socket(p, i) })
	}
	return socket, i >= 0
}

// Joints appends the whole skeleton, to skin a mesh with. It is in model
// space: turn it by Yaw, then move it to Position.
func (c *Character) Joints(out []anim.JointPose) []anim.JointPose {
	if !c.kind.Animated() {
		return out
	}
	at := len(out)
	out = append(out, make([]anim.JointPose, len(c.kind.Rig.Joints()))...)
	c.pose(func(d engine.Drawn, p engine.Posers) {
		p.For(c.kind).Joints(&d.From.Animation.State, &d.To.Animation.State, d.Fraction, out[at:])
	})
	return out
}

func (c *Character) pose(evaluate func(engine.Drawn, engine.Posers)) {
	pool := &c.entity.game.posers
	p := pool.Get().(engine.Posers)
	evaluate(c.drawn(), p)
	pool.Put(p)
}
