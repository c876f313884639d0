//go:build !amd64 || purego

package pose

// Vector reports whether Blend, Expand and Chain use vector instructions.
const Vector = false

// These let the callers compile; with Vector false, nothing reaches them.

func blendVector(*Block, int, *Input, int)               {}
func expandVector(*Affine, *Block, int)                  {}
func chainVector(*Matrix, *Affine, *Link, int, int) bool { return false }
