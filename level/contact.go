package level

import (
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
)

// Passage is what a body may stand in the way of.
type Passage uint8

// Each has its rule in components.Body.
const (
	Walking Passage = iota
	Attacking
	Seeing
)

// Contact is where a ray or a capsule meets the level, or one of its bodies.
type Contact struct {
	geom.Contact
	// Body is zero for the part of the level that never moves.
	Body ecs.ID
}
