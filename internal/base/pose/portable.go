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
	if inputs[0].ranges == nil {
		blendExact(dst, inputs)
		return
	}
	var sample Block
	for n := range dst {
		d := &dst[n]
		inputs[0].sample(n, d)
		scaled := inputs[0].ranges[n].starts[2] != unscaled
		for k := 1; k < len(inputs); k++ {
			in := &inputs[k]
			in.sample(n, &sample)
			scaled = scaled || in.ranges[n].starts[2] != unscaled
			mix(d, &sample, in.mask(n), in.Weight, scaled)
		}
		normalise(d)
	}
}

var everyJoint = Lanes{1, 1, 1, 1, 1, 1, 1, 1}

func (in *Input) mask(n int) *Lanes {
	if in.Mask == nil {
		return &everyJoint
	}
	return &in.Mask[n]
}

func mix(d, s *Block, mask *Lanes, weight float32, scaled bool) {
	for i := range Width {
		w := float32(weight * mask[i])
		keep := 1 - w
		d[4][i] = dot2(d[4][i], keep, s[4][i], w)
		d[5][i] = dot2(d[5][i], keep, s[5][i], w)
		d[6][i] = dot2(d[6][i], keep, s[6][i], w)
		if scaled {
			d[7][i] = dot2(d[7][i], keep, s[7][i], w)
			d[8][i] = dot2(d[8][i], keep, s[8][i], w)
			d[9][i] = dot2(d[9][i], keep, s[9][i], w)
		}

		// q and -q are one rotation: take whichever is nearer to the mix so far.
		near := dot2(d[0][i], s[0][i], d[1][i], s[1][i]) + dot2(d[2][i], s[2][i], d[3][i], s[3][i])
		w = math.Float32frombits(math.Float32bits(w) ^ math.Float32bits(near)&(1<<31))
		d[0][i] = dot2(d[0][i], keep, s[0][i], w)
		d[1][i] = dot2(d[1][i], keep, s[1][i], w)
		d[2][i] = dot2(d[2][i], keep, s[2][i], w)
		d[3][i] = dot2(d[3][i], keep, s[3][i], w)
	}
}

func normalise(d *Block) {
	for i := range Width {
		x, y, z, w := d[0][i], d[1][i], d[2][i], d[3][i]
		k := 1 / sqrt(dot2(x, x, y, y)+dot2(z, z, w, w)+tiny)
		d[0][i], d[1][i], d[2][i], d[3][i] = x*k, y*k, z*k, w*k
	}
}

// ExpandPortable is Expand without vector instructions.
func ExpandPortable(dst []Affine, src []Block) {
	for n := range src {
		s := &src[n]
		for i := range Width {
			d, k := &dst[n][i/4], i%4
			x, y, z, w := s[0][i], s[1][i], s[2][i], s[3][i]
			x2, y2, z2 := x+x, y+y, z+z
			xx, yy, zz := float32(x*x2), float32(y*y2), float32(z*z2)
			xy, xz, yz := float32(x*y2), float32(x*z2), float32(y*z2)
			wx, wy, wz := float32(w*x2), float32(w*y2), float32(w*z2)
			sx, sy, sz := s[7][i], s[8][i], s[9][i]
			d[0][0][k], d[1][0][k], d[2][0][k] = (1-(yy+zz))*sx, (xy+wz)*sx, (xz-wy)*sx
			d[0][1][k], d[1][1][k], d[2][1][k] = (xy-wz)*sy, (1-(xx+zz))*sy, (yz+wx)*sy
			d[3][0][k], d[4][0][k], d[5][0][k] = (xz+wy)*sz, (yz-wx)*sz, (1-(xx+yy))*sz
			d[3][1][k], d[4][1][k], d[5][1][k] = s[4][i], s[5][i], s[6][i]
		}
	}
}

// ChainPortable is Chain without vector instructions.
func ChainPortable(model []Matrix, local []Affine, links []Link) {
	for _, link := range links {
		p, m := &model[link.Parent+1], &model[link.Joint+1]
		l, i := &local[link.Joint/Width][link.Joint>>2&1], link.Joint&3
		for c := range 4 {
			x, y, z := l[c/2*3][c%2][i], l[c/2*3+1][c%2][i], l[c/2*3+2][c%2][i]
			m[c][0] = dot3(p[0][0], x, p[1][0], y, p[2][0], z)
			m[c][1] = dot3(p[0][1], x, p[1][1], y, p[2][1], z)
			m[c][2] = dot3(p[0][2], x, p[1][2], y, p[2][2], z)
		}
		m[3][0] += p[3][0]
		m[3][1] += p[3][1]
		m[3][2] += p[3][2]
	}
}
