package record

import (
	"cmp"
	"slices"
	"unsafe"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/frame"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/game/recording"
)

// picture is some entities, each between its own two snapshots, in order of ID. As the
// Records of an engine.Scene it is the same in every view.
type picture struct {
	*Reader
	entities []*entity
}

func (p *picture) find(id ecs.ID) *entity {
	if i, ok := slices.BinarySearchFunc(p.entities, id, func(e *entity, id ecs.ID) int { return cmp.Compare(e.from.ID, id) }); ok {
		return p.entities[i]
	}
	return &entity{game: p.game}
}

func (p *picture) Character(_ *engine.View, id ecs.ID) (engine.Drawn, bool) {
	return p.character(p.find(id))
}

func (p *picture) Body(_ *engine.View, id ecs.ID) (engine.Body, bool) { return p.body(p.find(id)) }

// A Scene asks for neither of these.
func (p *picture) Drawn(_ *engine.View, out []engine.Drawn) []engine.Drawn { return out }

func (p *picture) Values(*engine.View, ecs.ID, int, unsafe.Pointer, unsafe.Pointer) (float32, bool) {
	return 0, false
}

func (p *picture) character(e *entity) (engine.Drawn, bool) {
	kind := e.part("identity").int("Kind")
	if e.part("clock").def == nil || uint64(kind) >= uint64(len(p.game.kinds)) {
		return engine.Drawn{}, false
	}
	var from, to components.PoseRecord
	from.Transform, to.Transform = ends[components.Transform](p.binding, e, rules.Transform)
	from.Animation, to.Animation = ends[components.Animation](p.binding, e, rules.Animation)
	from.Base, to.Base = ends[components.Base](p.binding, e, rules.Base)
	if p.game.Format < 6 { // its clients drew a character all the way to a seat, and off it
		return engine.Drawn{ID: e.from.ID, Kind: &p.game.kinds[kind], From: &from, To: &to, Fraction: e.fraction}, true
	}
	return engine.NewDrawn(e.from.ID, &p.game.kinds[kind], &from, &to, e.fraction), true
}

func (p *picture) body(e *entity) (engine.Body, bool) {
	if e.part("transform").def == nil || e.part("afterblow.body").def == nil || e.part("clock").def != nil {
		return engine.Body{}, false
	}
	team := uint8(e.part("identity").int("Team"))
	from, to := &engine.BodyRecord{Team: team}, &engine.BodyRecord{Team: team}
	from.Transform, to.Transform = ends[components.Transform](p.binding, e, rules.Transform)
	from.Body, to.Body = ends[components.Body](p.binding, e, rules.Body)
	from.Orient()
	if to.Orient(); !e.to.Mask.Has(p.components[rules.Body].stored) {
		to = nil
	}
	return engine.NewBody(e.from.ID, from, to, e.fraction, 0), true
}

// characters puts each on its base as a client does, or else where feet has it.
func (p *picture) characters(feet map[ecs.ID]geom.Vec3) (all []frame.Character) {
	g, scene := p.game, engine.Scene{Records: p, Posers: engine.Posers{}}
	for _, e := range p.entities {
		d, ok := p.character(e)
		if !ok {
			continue
		}
		if at, rides := feet[d.ID]; rides {
			d.MoveTo(at)
		} else if feet == nil {
			scene.Place(&d)
		}
		identity, _ := ends[components.Identity](p.binding, e, rules.Identity)
		def := &g.Kinds[e.part("identity").int("Kind")]
		c := frame.NewCharacter(&scene, &d, identity, def.Name, &engine.Traits{Recorded: e}, float32(g.TickRate)/float32(max(e.ticks, 1)))
		if m := e.part("motion"); e.ticks == 0 { // there is no second snapshot to measure by
			c.Velocity = geom.Vec3{X: m.blended("Velocity.X"), Y: m.blended("Velocity.Y"), Z: m.blended("Velocity.Z")}
		}
		// A recording has the owner's own aim, and the eye of the release that made it.
		eye := def.Standing.Eye
		if c.Stance == components.Crouching {
			eye = def.Crouching.Eye
		}
		c.Eye.Y, c.Pitch = c.Position.Y+eye, e.part("motion").blended("Pitch")
		all = append(all, c)
	}
	return all
}

func (p *picture) bodies() (all []frame.Body) {
	g := p.game
	for _, e := range p.entities {
		if b, ok := p.body(e); ok {
			at := b.Pose()
			all = append(all, frame.Body{
				ID: b.ID, Name: g.node(e.part("afterblow.node").int("Number")).Name, Team: b.From.Team, Position: at.Position, Rotation: at.Rotation,
				Collider: b.From.Body, Mesh: g.shapes[g.node(int64(b.From.Body.Mesh)).Mesh],
			})
		}
	}
	return all
}

func (g *game) node(number int64) recording.Named {
	if number < 1 || number > int64(len(g.Nodes)) {
		return recording.Named{}
	}
	return g.Nodes[number-1]
}
