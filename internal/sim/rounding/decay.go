package rounding

import (
	"math"
	"unsafe"

	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/store"
)

// decay lets a float fade to zero. Rounding to the nearest step would undo any
// change of less than half of one, so a velocity under friction would stop
// falling, and its character would creep for ever. Instead such a change takes a
// whole step on some commands, as many as it takes to be right on average.
type decay struct {
	// columns are the character's velocity and the game's own predicted floats, and
	// before their values as the command began.
	columns []*wire.Column
	before  []float32
}

func (d *decay) reshape(l *wire.Layout) {
	d.columns, d.before = d.columns[:0], d.before[:0]
	for _, c := range l.Columns {
		if c.Kind == wire.Float && !c.Angle && (c.Component > rules.Parent || c.Has(wire.RoleVelocity)) {
			d.columns = append(d.columns, c)
		}
	}
}

func floatAt(p *store.Pointers, c *wire.Column) *float32 {
	return (*float32)(unsafe.Add(p[c.Component], c.Offset))
}

func (d *decay) begin(p *store.Pointers) {
	d.before = d.before[:0]
	for _, c := range d.columns {
		d.before = append(d.before, *floatAt(p, c))
	}
}

// end runs before rounding. It takes and returns components.Clock.Lowered.
func (d *decay) end(p *store.Pointers, command, lowered uint32) (now uint32) {
	// Multiples of the golden ratio spread evenly over any run of commands.
	threshold := float64(command*0x9e3779b9) / (1 << 32)
	for i, before := range d.before {
		c, bit := d.columns[i], uint32(1)<<(i%32)
		v := floatAt(p, c)
		if before == 0 || *v == before {
			continue
		}
		// In steps, and towards zero.
		sign := float32(math.Copysign(1, float64(before)))
		switch fall := (before - *v) * sign / c.Step; {
		case fall > 0 && fall <= 0.5 && float64(fall) > threshold:
			*v, now = before-float32(sign*c.Step), now|bit
		// It was no decay, but a value between two steps that is set on each command.
		case fall < 0 && fall > -1 && lowered&bit != 0:
			*v, now = before, now|bit
		}
	}
	return now
}
