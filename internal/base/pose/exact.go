package pose

import "math"

// blendExact is for baking. A rig's hash covers what is baked, so a change to these bits would
// part every stored rig that has no clips from the one that it was made from.
func blendExact(dst []Block, inputs []Input) {
	for n := range dst {
		d := &dst[n]
		first := &inputs[0]
		a, b, wa, wb := &first.From[n], &first.To[n], 1-first.T, first.T
		for i := range Width {
			d[0][i] = dot2(a[0][i], wa, b[0][i], wb)
			d[1][i] = dot2(a[1][i], wa, b[1][i], wb)
			d[2][i] = dot2(a[2][i], wa, b[2][i], wb)
			d[3][i] = dot2(a[3][i], wa, b[3][i], wb)
			d[4][i] = dot2(a[4][i], wa, b[4][i], wb)
			d[5][i] = dot2(a[5][i], wa, b[5][i], wb)
			d[6][i] = dot2(a[6][i], wa, b[6][i], wb)
			d[7][i] = dot2(a[7][i], wa, b[7][i], wb)
			d[8][i] = dot2(a[8][i], wa, b[8][i], wb)
			d[9][i] = dot2(a[9][i], wa, b[9][i], wb)
		}
		for k := 1; k < len(inputs); k++ {
			in := &inputs[k]
			mixExact(d, &in.From[n], &in.To[n], in.mask(n), in.T, in.Weight)
		}
		normalise(d)
	}
}

func mixExact(d, a, b *Block, mask *Lanes, t, weight float32) {
	for i := range Width {
		w := float32(weight * mask[i])
		keep, wb := 1-w, float32(w*t)
		wa := w - wb
		d[4][i] = float32(d[4][i]*keep) + dot2(a[4][i], wa, b[4][i], wb)
		d[5][i] = float32(d[5][i]*keep) + dot2(a[5][i], wa, b[5][i], wb)
		d[6][i] = float32(d[6][i]*keep) + dot2(a[6][i], wa, b[6][i], wb)
		d[7][i] = float32(d[7][i]*keep) + dot2(a[7][i], wa, b[7][i], wb)
		d[8][i] = float32(d[8][i]*keep) + dot2(a[8][i], wa, b[8][i], wb)
		d[9][i] = float32(d[9][i]*keep) + dot2(a[9][i], wa, b[9][i], wb)

		// q and -q are one rotation: take whichever is nearer to the mix so far.
		near := dot2(d[0][i], a[0][i], d[1][i], a[1][i]) + dot2(d[2][i], a[2][i], d[3][i], a[3][i])
		sign := math.Float32bits(near) & (1 << 31)
		wa = math.Float32frombits(math.Float32bits(wa) ^ sign)
		wb = math.Float32frombits(math.Float32bits(wb) ^ sign)
		d[0][i] = float32(d[0][i]*keep) + dot2(a[0][i], wa, b[0][i], wb)
		d[1][i] = float32(d[1][i]*keep) + dot2(a[1][i], wa, b[1][i], wb)
		d[2][i] = float32(d[2][i]*keep) + dot2(a[2][i], wa, b[2][i], wb)
		d[3][i] = float32(d[3][i]*keep) + dot2(a[3][i], wa, b[3][i], wb)
	}
}
