package agreement

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/history"
)

// staging is where one frame drew the characters and the bodies.
type staging struct {
	command    uint32
	characters []placedCharacter
	bodies     []placedBody
}

type placedCharacter struct {
	id, base  ecs.ID
	moment    history.Moment
	feet      geom.Vec3
	teleports uint8
}

type placedBody struct {
	id       ecs.ID
	position geom.Vec3
	rotation geom.Quat
}

// unrotate takes a zero rotation for none.
func unrotate(q geom.Quat, v geom.Vec3) geom.Vec3 {
	if q == (geom.Quat{}) {
		return v
	}
	q.W = -q.W
	return q.Rotate(v)
}

// drawnAt returns the moment that a frame shows of another's character.
func drawnAt(f *client.Frame, c *client.Character) history.Moment {
	const rounding = 0.001 // ticks
	whole, fraction := math.Modf(float64(f.Moment.Fraction) - c.Lag.Seconds()*float64(cmp.Or(f.Game.TickRate, 128)) + rounding)
	if fraction < 0 {
		whole, fraction = whole-1, fraction+1
	}
	return history.Moment{Tick: f.Moment.Tick + uint32(int32(whole)), Fraction: float32(fraction)}
}

func (w *Witness) watchRiders(f *client.Frame) {
	if len(f.Bodies) == 0 {
		return
	}
	s := staging{w.made.last, make([]placedCharacter, len(f.Characters)), make([]placedBody, len(f.Bodies))}
	for i := range f.Characters {
		c := &f.Characters[i]
		s.characters[i] = placedCharacter{c.ID, c.Base, drawnAt(f, c), c.Position, ecs.Get[components.Transform](f.Entities, c.ID).Teleports}
	}
	for i := range f.Bodies {
		s.bodies[i] = placedBody{f.Bodies[i].ID, f.Bodies[i].Position, f.Bodies[i].Rotation}
	}
	w.stagings = append(w.stagings, s)
}

// rideErrors appends how far each rider in each frame was drawn from where the server had
// it, in the frame of its base. Others are drawn at a moment. The own character is
// drawn between its last two commands, and is left out while a correction is on its way or
// being eased in: that counts as a correction. One whom the frame does not have on the base
// yet, or any longer, goes into BoardingErrorMax.
func (a *Audit) rideErrors(counts *Counts, errors []float32, w *Witness) []float32 {
	easing := a.tickRate * 3 / 4
	for _, s := range w.stagings {
		for _, c := range s.characters {
			k := a.careers[c.id]
			if k == nil {
				continue
			}
			from, to := k.at(c.moment.Tick), k.at(c.moment.Tick+1)
			if c.id == w.self {
				from, to = k.after(s.command-1), k.after(s.command)
			}
			if from == nil || to == nil || from.base == 0 || from.base != to.base || from.teleports != c.teleports || to.teleports != c.teleports {
				continue
			}
			i := slices.IndexFunc(s.bodies, func(b placedBody) bool { return b.id == from.base })
			if i < 0 || c.id == w.self && a.corrected(w, span{s.command, s.command}, easing) {
				continue
			}
			drawn, actual := unrotate(s.bodies[i].rotation, c.feet.Sub(s.bodies[i].position)), from.feet.Lerp(to.feet, c.moment.Fraction)
			if c.id == w.self {
				actual = geom.Capsule{A: from.feet, B: to.feet}.Closest(drawn)
			}
			if off := drawn.Sub(actual).Len(); c.base == from.base {
				errors = append(errors, off)
			} else {
				counts.BoardingErrorMax = max(counts.BoardingErrorMax, millimetres(off))
			}
		}
	}
	return errors
}

// after returns the character just after a command, or nil if no tick ended there.
func (k *career) after(command uint32) *state {
	i := sort.Search(len(k.states), func(i int) bool { return history.Since(k.states[i].command, command) >= 0 })
	if i == len(k.states) || k.states[i].command != command {
		return nil
	}
	return &k.states[i]
}

func millimetres(metres float32) float64 { return math.Round(float64(metres)*1e6) / 1e3 }

func (c *Counts) setRideErrors(metres []float32) {
	if slices.Sort(metres); len(metres) > 0 {
		c.RideErrorP99, c.RideErrorMax = millimetres(metres[len(metres)*99/100]), millimetres(metres[len(metres)-1])
	}
}
