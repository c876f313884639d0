//go:build !purego

package pose

import "golang.org/x/sys/cpu"

// Vector reports whether Blend, Expand and Chain use vector instructions.
var Vector = cpu.X86.HasAVX2

//go:noescape
func blendVector(dst *Block, blocks int, inputs *Input, count int)

//go:noescape
func expandVector(dst *Affine, src *Block, blocks int)

//go:noescape
func chainVector(model *Matrix, local *Affine, links *Link, count, joints int) (ok bool)
