package systems

import (
	"hash/crc32"
	"slices"
	"unsafe"

	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/internal/core/rules"
)

// unpredicted watches the game's predicted components on entities that are not
// characters. No client predicts those, so a predicted system that changes one
// would drift from the server in silence.
type unpredicted struct {
	w    *World
	held []held
}

type held struct {
	entity    uint32
	component int
}

func (s *unpredicted) watch(w *World) {
	s.w = w
	for i := range w.rules.Predicted.All() {
		if i <= rules.Parent || !w.core.Server {
			continue
		}
		w.core.Store.Observe(i, true, func(id uint32, _ unsafe.Pointer) {
			if w.Character(ecs.ID(id)) == nil {
				s.held = append(s.held, held{id, i})
			}
		})
		w.core.Store.Observe(i, false, func(id uint32, _ unsafe.Pointer) {
			s.held = slices.DeleteFunc(s.held, func(other held) bool { return other == held{id, i} })
		})
	}
}

// sum returns a checksum of their values.
func (s *unpredicted) sum() (sum uint32) {
	for _, each := range s.held {
		world := s.w.core.Store
		if p := world.Get(world.Find(each.entity), each.component); p != nil {
			sum = crc32.Update(sum, crc32.IEEETable, unsafe.Slice((*byte)(p), s.w.rules.Types[each.component].Size()))
		}
	}
	return sum
}

func (s *unpredicted) check(before uint32) {
	if len(s.held) > 0 && s.sum() != before {
		s.w.caller.Mistake("it is predicted, and changed a predicted component of an entity that is not a character, " +
			"which no client predicts: keep the component on the character, or change it in a server system")
	}
}
