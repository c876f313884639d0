package systems

import (
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/internal/sim/scene"
)

// Seen returns an entity's component as a character's player saw it, at its latest command.
// A monster sees the present. It gives the same answer on both sides, so predicted code may act on
// it. The component must be declared with ecs.Component.Rewound.
//
// It returns false if the player did not see the entity with that component.
func Seen[T any](by ability.Character, id ecs.ID) (value T, ok bool) {
	c := by.(*Character)
	return scene.Seen[T](c.figure, id)
}
