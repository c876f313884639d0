package pose

import "math"

// The assembly does these operations in this order. Change both or neither.

// tiny keeps a rotation that has cancelled out from dividing by zero.
const tiny = 0x1p-60

func sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }

func dot2(a, b, c, d float32) float32 { return float32(a*b) + float32(c*d) }

func dot3(a, b, c, d, e, f float32) float32 { return float32(a*b) + float32(c*d) + float32(e*f) }

// BlendPortable is Blend without vector instructions.
func BlendPortable(dst []Block, inputs []Input) {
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
			mask := &everyJoint
			if in.Mask != nil {
				mask = &in.Mask[n]
			}
			mixBlock(d, &in.From[n], &in.To[n], mask, in.T, in.Weight)
		}
		for i := range Width {
			x, y, z, w := d[0][i], d[1][i], d[2][i], d[3][i]
			k := 1 / sqrt(dot2(x, x, y, y)+dot2(z, z, w, w)+tiny)
			d[0][i], d[1][i], d[2][i], d[3][i] = x*k, y*k, z*k, w*k
		}
	}
}

var everyJoint = Lanes{1, 1, 1, 1, 1, 1, 1, 1}

func mixBlock(d, a, b *Block, mask *Lanes, t, weight float32) {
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

// ExpandPortable is Expand without vector instructions.
func ExpandPortable(dst []Affine, src []Block) {
	for n := range src {
		d, s := &dst[n], &src[n]
		for i := range Width {
			x, y, z, w := s[0][i], s[1][i], s[2][i], s[3][i]
			x2, y2, z2 := x+x, y+y, z+z
			xx, yy, zz := float32(x*x2), float32(y*y2), float32(z*z2)
			xy, xz, yz := float32(x*y2), float32(x*z2), float32(y*z2)
			wx, wy, wz := float32(w*x2), float32(w*y2), float32(w*z2)
			sx, sy, sz := s[7][i], s[8][i], s[9][i]
			d[0][i], d[1][i], d[2][i] = (1-(yy+zz))*sx, (xy+wz)*sx, (xz-wy)*sx
			d[3][i], d[4][i], d[5][i] = (xy-wz)*sy, (1-(xx+zz))*sy, (yz+wx)*sy
			d[6][i], d[7][i], d[8][i] = (xz+wy)*sz, (yz-wx)*sz, (1-(xx+yy))*sz
		}
		d[9], d[10], d[11] = s[4], s[5], s[6]
	}
}

// ChainPortable is Chain without vector instructions.
func ChainPortable(model []Matrix, local []Affine, links []Link) {
	for _, link := range links {
		p, m := &model[link.Parent+1], &model[link.Joint+1]
		l, i := &local[link.Joint/Width], link.Joint&(Width-1)
		for c := range 4 {
			x, y, z := l[3*c][i], l[3*c+1][i], l[3*c+2][i]
			m[c][0] = dot3(p[0][0], x, p[1][0], y, p[2][0], z)
			m[c][1] = dot3(p[0][1], x, p[1][1], y, p[2][1], z)
			m[c][2] = dot3(p[0][2], x, p[1][2], y, p[2][2], z)
		}
		m[3][0] += p[3][0]
		m[3][1] += p[3][1]
		m[3][2] += p[3][2]
	}
}
