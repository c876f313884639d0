package pose

// Table is a clip as whole poses at ascending times, close enough to blend in straight lines.
// It is exact as Resample makes it, for baking, and is then packed, for play.
type Table struct {
	Times  []float32 // seconds; a time repeats where the clip jumps
	Frames []Block   // one pose for each time, until Pack

	blocks int
	// Once packed, it has ranges for each block, and stride numbers for each time.
	ranges  []ranges
	numbers []int16
	stride  int

	// The span is cut into equal buckets, at least four to a frame. Frame buckets[k] is the last one
	// before bucket k, so finding a time costs the same wherever it is and whatever was sampled before.
	buckets   []int32
	perSecond float32
}

// Frame returns the pose at Times[i].
func (t *Table) Frame(i int) []Block { return t.Frames[i*t.blocks : (i+1)*t.blocks] }

// At points in at the two frames around a time. Outside the table it holds the nearer end.
func (t *Table) At(seconds float32, in *Input) {
	last := len(t.Times) - 1
	if !(seconds >= t.Times[0] && seconds < t.Times[last]) {
		if seconds < t.Times[0] {
			last = 0
		}
		t.between(last, last, 0, in)
		return
	}
	k := t.bucket(seconds)
	lo, hi := int(t.buckets[k]), int(t.buckets[k+1])
	for lo < hi {
		if mid := (lo + hi + 1) / 2; t.Times[mid] <= seconds {
			lo = mid
		} else {
			hi = mid - 1
		}
	}
	t.between(lo, lo+1, (seconds-t.Times[lo])/(t.Times[lo+1]-t.Times[lo]), in)
}

func (t *Table) between(from, to int, fraction float32, in *Input) {
	if in.ranges = t.ranges; t.ranges == nil {
		in.From, in.To, in.T = t.Frame(from), t.Frame(to), fraction
		return
	}
	in.from, in.to, in.weights = t.numbers[from*t.stride:], t.numbers[to*t.stride:], frameWeights(fraction)
}

func (t *Table) bucket(seconds float32) int {
	return min(int((seconds-t.Times[0])*t.perSecond), len(t.buckets)-2)
}

const bucketsPerFrame = 4

func (t *Table) index() {
	count := bucketsPerFrame * len(t.Times)
	t.buckets = make([]int32, count+1)
	t.perSecond = float32(count) / max(t.Times[len(t.Times)-1]-t.Times[0], shortestGap)
	for i, at := range t.Times {
		t.buckets[t.bucket(at)+1] = int32(i)
	}
	for k := range count {
		t.buckets[k+1] = max(t.buckets[k+1], t.buckets[k])
	}
}

// Bytes returns the memory that the table takes.
func (t *Table) Bytes() int {
	return len(t.Times)*frameBytes(0) + len(t.Frames)*BlockBytes + len(t.ranges)*rangesBytes + 2*len(t.numbers)
}

func frameBytes(blocks int) int { return blocks*BlockBytes + 4 + 4*bucketsPerFrame }
