// Package pose is the arithmetic of skeletal animation, on eight joints at a time.
//
// Resample turns keys into a Table, Table.Pack shrinks it, and Table.At finds the frames around a time.
// Blend mixes those into a local pose, and Expand and Chain take it to model space. Each of the three runs
// as AVX2 code where the processor has it and the purego tag is unset, and gives the same bits as its
// portable twin.
package pose

import "github.com/afterblow/afterblow/geom"

// Width is the number of joints in a Block.
const Width = 8

// Lanes holds one number for each joint of a Block.
type Lanes [Width]float32

// Block holds the local transforms of eight joints, a channel at a time.
type Block [10]Lanes

// BlockBytes is the size of a Block.
const BlockBytes = 10 * Width * 4

// The first channel of each part of a transform.
const (
	rotation    = 0
	translation = 4
	scale       = 7
)

// Blocks returns the number of blocks that hold so many joints.
func Blocks(joints int) int { return (joints + Width - 1) / Width }

// Transform is one joint in its parent's space.
type Transform struct {
	Rotation           geom.Quat
	Translation, Scale geom.Vec3
}

// Get returns one joint of a pose.
func Get(pose []Block, joint int) Transform {
	b, i := &pose[joint/Width], joint%Width
	return Transform{
		geom.Quat{X: b[0][i], Y: b[1][i], Z: b[2][i], W: b[3][i]},
		geom.Vec3{X: b[4][i], Y: b[5][i], Z: b[6][i]},
		geom.Vec3{X: b[7][i], Y: b[8][i], Z: b[9][i]},
	}
}

// Set replaces one joint of a pose.
func Set(pose []Block, joint int, t Transform) {
	b, i := &pose[joint/Width], joint%Width
	b[0][i], b[1][i], b[2][i], b[3][i] = t.Rotation.X, t.Rotation.Y, t.Rotation.Z, t.Rotation.W
	b[4][i], b[5][i], b[6][i] = t.Translation.X, t.Translation.Y, t.Translation.Z
	b[7][i], b[8][i], b[9][i] = t.Scale.X, t.Scale.Y, t.Scale.Z
}

// Input is one clip's part in a blend.
type Input struct {
	Mask   []Lanes // multiplies Weight, joint by joint; nil for every joint
	Weight float32 // how far the mix of the inputs before this one moves towards it, from 0 to 1

	// The neighbouring frames of a packed table.
	weights  [2]int16
	ranges   []ranges
	from, to []int16

	// Those of an exact one, and how far it is from one to the other.
	From, To []Block
	T        float32
}

// Affine holds the local matrices of eight joints, four to a half. The rows are x, y and z of the
// first two axes, then of the third and the origin, so that one row has a number of each of two columns.
type Affine [2][6][2][4]float32

// Matrix is one joint in model space: three axes and then the origin, each as x, y, z and padding.
type Matrix [4][4]float32

// Column returns an axis, or for 3 the origin.
func (m *Matrix) Column(i int) geom.Vec3 { return geom.Vec3{X: m[i][0], Y: m[i][1], Z: m[i][2]} }

// Point returns p, given in the joint's space, in model space.
func (m *Matrix) Point(p geom.Vec3) geom.Vec3 {
	return geom.Vec3{
		X: dot3(m[0][0], p.X, m[1][0], p.Y, m[2][0], p.Z) + m[3][0],
		Y: dot3(m[0][1], p.X, m[1][1], p.Y, m[2][1], p.Z) + m[3][1],
		Z: dot3(m[0][2], p.X, m[1][2], p.Y, m[2][2], p.Z) + m[3][2],
	}
}

// Link names a joint and its parent, which is -1 for none.
type Link struct{ Joint, Parent int16 }

// Blend samples the inputs and mixes them, in order, into dst, with rotations of length one. The first
// input's Weight and Mask are ignored. There must be an input, and each must be at least as long as dst.
// They are all packed, or else all exact.
func Blend(dst []Block, inputs []Input) {
	if !Vector || len(dst) == 0 || inputs[0].ranges == nil {
		BlendPortable(dst, inputs)
		return
	}
	last := len(dst) - 1
	for i := range inputs {
		in := &inputs[i]
		_ = &in.ranges[last]
		if in.Mask != nil {
			_ = &in.Mask[last]
		}
	}
	blendVector(&dst[0], len(dst), &inputs[0], len(inputs))
}

// Expand turns local transforms into local matrices. dst must be at least as long as src.
func Expand(dst []Affine, src []Block) {
	if !Vector || len(src) == 0 {
		ExpandPortable(dst, src)
		return
	}
	_ = &dst[len(src)-1]
	expandVector(&dst[0], &src[0], len(src))
}

// Chain takes the linked joints to model space, in order, so parents must come first. Joint j's matrix is
// model[j+1]; model[0] is the parent of the joints that have none. A link out of range panics.
func Chain(model []Matrix, local []Affine, links []Link) {
	if !Vector || len(links) == 0 {
		ChainPortable(model, local, links)
		return
	}
	if !chainVector(&model[0], &local[0], &links[0], len(links), min(len(model)-1, len(local)*Width)) {
		panic("pose: link out of range")
	}
}
