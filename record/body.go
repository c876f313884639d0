package record

import (
	"cmp"
	"slices"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/game/recording"
)

// Body is one as it is drawn. Its fields are those of a client.Body.
type Body struct {
	ID ecs.ID
	// Name is that of the level's node or the prop that it was made from, or empty.
	Name     string
	Team     uint8
	Position geom.Vec3
	// Rotation is its Transform's Yaw and its Collider's own, together.
	Rotation geom.Quat
	// Collider has its shape, unless Mesh is set, and its state.
	Collider components.Body
	Mesh     *geom.Mesh
}

// Body returns the body with an ID, or nil.
func (f *Frame) Body(id ecs.ID) *Body {
	if i := slices.IndexFunc(f.Bodies, func(b Body) bool { return b.ID == id }); i >= 0 {
		return &f.Bodies[i]
	}
	return nil
}

// drawnBody returns false for an entity that is not one.
func (e *entity) drawnBody() (engine.Body, bool) {
	transform, body := e.part("transform"), e.part("afterblow.body")
	if transform.def == nil || body.def == nil || e.part("clock").def != nil {
		return engine.Body{}, false
	}
	team := uint8(e.part("identity").int("Team"))
	from, to := bodyRecord(transform, body, team), bodyRecord(transform.next(), body.next(), team)
	if !e.to.Mask.Has(e.game.components["afterblow.body"]) {
		to = nil
	}
	return engine.NewBody(e.from.ID, from, to, e.fraction, 0), true
}

// bodyRecord binds the names in files to today's structs.
func bodyRecord(t, b part, team uint8) *engine.BodyRecord {
	blocks := func(name string) components.Blocks { return components.Blocks(b.int(name)) }
	axis := b.vec("Rotation")
	r := &engine.BodyRecord{Transform: transformOf(t), Team: team, Body: components.Body{
		HalfSize: b.vec("HalfSize"), Radius: b.float("Radius"), Mesh: uint16(b.int("Mesh")),
		Rotation: geom.Quat{X: axis.X, Y: axis.Y, Z: axis.Z, W: b.float("Rotation.W")},
		Off:      b.int("Off") != 0, Characters: blocks("Characters"), Attacks: blocks("Attacks"), Sight: blocks("Sight"), Health: b.float("Health"),
	}}
	r.Orient()
	return r
}

func (e *entity) body() (Body, bool) {
	b, ok := e.drawnBody()
	if !ok {
		return Body{}, false
	}
	g, at := e.game, b.Pose()
	return Body{
		ID: b.ID, Name: g.node(e.part("afterblow.node").int("Number")).Name, Team: b.From.Team, Position: at.Position, Rotation: at.Rotation,
		Collider: b.From.Body, Mesh: g.shapes[g.node(int64(b.From.Body.Mesh)).Mesh],
	}, true
}

func (g *game) node(number int64) recording.Named {
	if number < 1 || number > int64(len(g.Nodes)) {
		return recording.Named{}
	}
	return g.Nodes[number-1]
}

// frameSight is a frame as an engine.Sight, which is the same in every view.
type frameSight struct{ *Frame }

func (frameSight) Drawn(_ *engine.View, out []engine.Drawn) []engine.Drawn { return out }

func (s frameSight) Character(_ *engine.View, id ecs.ID) (engine.Drawn, bool) {
	i, ok := slices.BinarySearchFunc(s.Characters, id, func(c Character, id ecs.ID) int { return cmp.Compare(c.ID, id) })
	if !ok {
		return engine.Drawn{}, false
	}
	return s.Characters[i].unplaced(), true
}

func (s frameSight) Body(_ *engine.View, id ecs.ID) (engine.Body, bool) {
	e := s.entity(id)
	return e.drawnBody()
}

// placeRiders puts each character on its base, as a client does.
func (f *Frame) placeRiders() {
	scene := engine.Scene{Sight: frameSight{f}, Posers: f.game.posers.Get().(engine.Posers)}
	defer f.game.posers.Put(scene.Posers)
	for i := range f.Characters {
		d := f.Characters[i].unplaced()
		scene.Place(&d)
		f.Characters[i].moveTo(d.Position())
	}
}
