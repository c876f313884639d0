package engine

import (
	"unsafe"

	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
)

// Clamp is why the server moved a view. Package systems describes its values.
type Clamp uint8

// The checks on a view.
const (
	Unclamped Clamp = iota
	ViewNotSent
	ViewRanBack
	ViewTooFast
	ViewTooStale
	ViewTooDeep
)

// View is the moment that a player drew.
type View struct {
	// From and To are numbers of snapshots.
	From, To uint32
	Fraction float32
	// Newest is the newest snapshot that the player had.
	Newest uint32
	// Claimed is the moment before any clamp.
	Claimed history.Moment
	Clamp   Clamp
	// Blind is true for a neutral command, which saw nobody.
	Blind bool
	// Beyond is how far past To a delayed character is drawn, as a share of the way from From.
	Beyond float32
	// Held is the part of a send by which the moment lies after From, for a delayed entity that has no later update.
	Held float32
	// gap is the sends between a delayed entity's two updates.
	gap int
}

// Sends returns how far apart the records lie that are drawn in the view.
func (v *View) Sends() int { return max(history.Since(v.To, v.From), v.gap) }

// Early returns the view for a character that is only in the second snapshot. With line of
// sight it is drawn there at once: it may have come into view at any time between the two,
// by something that the first could not foresee, such as a door or a respawn.
func (v *View) Early() View { return View{From: v.To, To: v.To} }

// ViewOf returns the view that a command claims.
func ViewOf(r *rules.Rules, cmd *wire.Command) View {
	from := uint32(cmd[wire.CmdViewFrom])
	v := View{
		From: from, To: from + uint32(cmd[wire.CmdViewSpan]), Newest: from + uint32(cmd[wire.CmdViewNewest]),
		Fraction: float32(float32(cmd[wire.CmdViewFraction]) / wire.FractionUnits), Blind: cmd[wire.CmdNeutral] != 0,
	}
	v.Claimed = v.Moment(r)
	return v
}

// Moment returns the view's time.
func (v *View) Moment(r *rules.Rules) history.Moment {
	return history.Between(r.TickOf(v.From), r.TickOf(v.To), v.Fraction)
}

// Records knows which records a player drew each entity from: a client from
// what it received, and the server from what it sent and was acknowledged.
type Records interface {
	Character(v *View, id ecs.ID) (Drawn, bool)
	Body(v *View, id ecs.ID) (Body, bool)
	// Drawn appends the other characters in a view, in order of ID.
	Drawn(v *View, out []Drawn) []Drawn
	// Values writes a rewound component, as it was at each end of the span that its entity was
	// drawn in, to two addresses.
	Values(v *View, id ecs.ID, component int, from, to unsafe.Pointer) (fraction float32, ok bool)
}

// Judged is what a verdict was reached in.
type Judged struct {
	// Records and View are the attacker's. The Records are nil if it has no view.
	Records Records
	View    View
	// Tested has the candidates, and perhaps others, as the attack met them.
	Tested []Drawn
}

// Drawn is a character between two records. Both sides sample it with the
// methods here, which is why the server rebuilds exactly what was drawn.
type Drawn struct {
	ID       ecs.ID
	Kind     *rules.Kind
	From, To *components.PoseRecord
	Fraction float32
	// Delayed is true for one that is drawn behind the rest: see Updates.
	Delayed bool
	// At and Past are set on a server.
	At   history.Moment
	Past *history.Ring[components.PoseRecord]

	position geom.Vec3
	moved    bool
}

// NewDrawn holds the first record where there is no second, or where the two
// lie either side of a jump.
func NewDrawn(id ecs.ID, kind *rules.Kind, from, to *components.PoseRecord, fraction float32) (d Drawn) {
	d.Fill(id, kind, from, to, fraction)
	return d
}

// Fill is NewDrawn in place, for a Drawn that is zero.
func (d *Drawn) Fill(id ecs.ID, kind *rules.Kind, from, to *components.PoseRecord, fraction float32) {
	if to == nil || Jumps(from, to) {
		to, fraction = from, 0
	}
	d.ID, d.Kind, d.From, d.To, d.Fraction = id, kind, from, to, fraction
}

// Jumps reports whether a character did not travel between two records: it was teleported, by
// itself or with its carrier, or it was put on a seat.
func Jumps(from, to *components.PoseRecord) bool {
	was, is := &from.Base, &to.Base
	return to.Transform.Teleports != from.Transform.Teleports ||
		is.Attached && (!was.Attached || is.Entity != was.Entity || is.Teleports != was.Teleports)
}

// Position returns where the feet are.
func (d *Drawn) Position() geom.Vec3 {
	if d.moved {
		return d.position
	}
	return d.From.Transform.Position.Lerp(d.To.Transform.Position, d.Fraction)
}

// MoveTo puts the feet somewhere other than the records say, as on a base.
func (d *Drawn) MoveTo(position geom.Vec3) { d.position, d.moved = position, true }

// Moved reports whether the feet are somewhere other than the records say.
func (d *Drawn) Moved() bool { return d.moved }

// Extrapolate carries the feet on past the second record, by a share of the way from the first.
func (d *Drawn) Extrapolate(share float32) {
	if from, to := d.From, d.To; share > 0 && from.Base.Entity|to.Base.Entity == 0 {
		d.MoveTo(from.Transform.Position.Lerp(to.Transform.Position, 1+share))
	}
}

// Yaw returns the way that the character faces.
func (d *Drawn) Yaw() float32 {
	from := d.From.Transform.Yaw
	return from + float32(geom.WrapAngle(d.To.Transform.Yaw-from)*d.Fraction)
}

// leaned returns how far a lean has moved the eye.
func (d *Drawn) leaned() geom.Vec3 {
	from, to := d.From.Animation.State.Lean, d.To.Animation.State.Lean
	if from == 0 && to == 0 {
		return geom.Vec3{}
	}
	// Straight between the two, since an arc could pass through a wall.
	return geom.Vec3{X: -from}.Turn(d.From.Transform.Yaw).Lerp(geom.Vec3{X: -to}.Turn(d.To.Transform.Yaw), d.Fraction)
}

// Eye returns where the character looks from.
func (d *Drawn) Eye() geom.Vec3 {
	return d.Position().Add(geom.Vec3{Y: d.Kind.Eye(d.From.Transform.Stance)}).Add(d.leaned())
}

// Body returns the one capsule that stands for the character, in the world.
func (d *Drawn) Body() geom.Capsule {
	b, feet := d.Kind.Body(d.From.Transform.Stance), d.Position()
	return geom.Capsule{A: feet.Add(geom.Vec3{Y: b.Radius}), B: feet.Add(geom.Vec3{Y: max(b.Height-b.Radius, b.Radius)}).Add(d.leaned()), Radius: b.Radius}
}

// Middle returns the centre of that capsule.
func (d *Drawn) Middle() geom.Vec3 {
	body := d.Body()
	return body.A.Lerp(body.B, 0.5)
}

// Place moves capsules from model space into the world.
func (d *Drawn) Place(capsules []geom.Capsule) {
	feet := d.Position()
	sin, cos := geom.SinCos(d.Yaw())
	place := func(v geom.Vec3) geom.Vec3 {
		return feet.Add(geom.Vec3{X: float32(v.X*cos) + float32(v.Z*sin), Y: v.Y, Z: float32(v.Z*cos) - float32(v.X*sin)})
	}
	for i := range capsules {
		capsules[i].A, capsules[i].B = place(capsules[i].A), place(capsules[i].B)
	}
}

// Hitboxes evaluates the pose, and appends its hitboxes in the world. A kind
// that is not animated has only its body.
func (d *Drawn) Hitboxes(p Posers, out []geom.Capsule) []geom.Capsule {
	if !d.Kind.Animated() {
		return append(out, d.Body())
	}
	at := len(out)
	out = append(out, make([]geom.Capsule, len(d.Kind.Rig.Hitboxes()))...)
	p.For(d.Kind).Hitboxes(&d.From.Animation.State, &d.To.Animation.State, d.Fraction, out[at:])
	d.Place(out[at:])
	return out
}

// Socket evaluates one socket of an animated kind, in the world.
func (d *Drawn) Socket(p Posers, socket int) geom.Capsule {
	one := [1]geom.Capsule{p.For(d.Kind).Socket(&d.From.Animation.State, &d.To.Animation.State, d.Fraction, socket)}
	d.Place(one[:])
	return one[0]
}

// Posers holds one goroutine's scratch space for each rig.
type Posers map[*anim.Rig]*anim.Evaluator

// For returns the evaluator of an animated kind.
func (p Posers) For(k *rules.Kind) *anim.Evaluator {
	e := p[k.Rig]
	if e == nil {
		e = k.Rig.NewEvaluator()
		p[k.Rig] = e
	}
	return e
}
