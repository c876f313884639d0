package build

import "math"

// Two floors side by side may pass each other's test, and the body still not get from one to the
// other. It is wider than a column, so it meets a step while it stands on ground some way off, and
// under the ceiling that is there.

// stepTests holds what those tests need of the walker, for each number of cells from the top of a step.
type stepTests struct {
	// sag is how far the round foot is above its lowest point there, as it touches the highest step.
	sag []float32
	// headroom is how far above the step a ceiling there must be, for the body to pass between the two.
	// It has a row for each number of cells to one side.
	headroom [][]float32
}

func (b *builder) prepareStepTests() {
	w := &b.mesh.Walker
	// A step that runs across the columns is nearer than their count says.
	const oblique = math.Sqrt2 / 2
	across := func(radius, offset float32) float32 {
		return float32(math.Sqrt(float64(max(radius*radius-offset*offset, 0))))
	}
	middle := across(w.Radius, max(w.Radius-w.Step, 0))/oblique + b.cell
	for d := b.cell; d < middle+b.cell/2; d += b.cell {
		b.sag = append(b.sag, w.Radius-across(w.Radius, max(middle-d, 0)*oblique))
	}
	apart := func(cells, aside int) float32 {
		return float32(int(math.Hypot(float64(cells), float64(aside)))) * b.cell * oblique
	}
	for aside := 0; apart(0, aside) < 2*w.Radius; aside++ {
		var row []float32
		for cells := 0; apart(cells, aside) < 2*w.Radius; cells++ {
			row = append(row, b.height-2*w.Radius+across(2*w.Radius, apart(cells, aside)))
		}
		b.headroom = append(b.headroom, row)
	}
}

// tooHigh reports whether a floor is a step that is out of reach from where the body stands as it meets
// it, as when the ground rises towards it.
func (b *builder) tooHigh(f *floor, side int) bool {
	foot, support, o := float32(-never), f.y, f
	for _, sag := range b.sag {
		if o.beside[side] == none {
			break
		}
		if o = &b.floors[o.beside[side]]; o.y-sag > foot {
			foot, support = o.y-sag, o.y
		}
	}
	return f.y-support > b.climb
}

// pinched visits the nearest floors on one side of another whose ceilings are too low for the body to get up to that.
// From the corner of a step it looks over the whole quarter as far as the next side.
func (b *builder) pinched(f *floor, side int, visit func(under int32)) {
	next, first := (side+1)%4, f
	for _, row := range b.headroom {
		o := first
		for _, room := range row {
			i := o.beside[side]
			if i == none {
				break
			} else if o = &b.floors[i]; o.ceiling-f.y < room {
				visit(i)
				break
			}
		}
		if f.y-b.floors[f.beside[next]].y <= b.rise || first.beside[next] == none {
			return
		}
		first = &b.floors[first.beside[next]]
	}
}
