package rounding

import (
	"hash/crc32"
	"slices"
	"unsafe"

	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/sim/scene"
)

// Unpredicted watches the game's predicted components on entities that are not
// characters. No client predicts those, so a predicted system that changes one
// would drift from the server in silence.
type Unpredicted struct {
	core *engine.State
	held []held
}

type held struct {
	entity    uint32
	component int
}

func (s *Unpredicted) watch(core *engine.State, world *scene.World) {
	s.core = core
	for i := range core.Rules.Predicted.All() {
		if i <= rules.Parent || !core.Server {
			continue
		}
		core.Store.Observe(i, true, func(id uint32, _ unsafe.Pointer) {
			if world.Figure(ecs.ID(id)) == nil {
				s.held = append(s.held, held{id, i})
			}
		})
		core.Store.Observe(i, false, func(id uint32, _ unsafe.Pointer) {
			s.held = slices.DeleteFunc(s.held, func(other held) bool { return other == held{id, i} })
		})
	}
}

// Sum returns a checksum of their values.
func (s *Unpredicted) Sum() (sum uint32) {
	for _, each := range s.held {
		world := s.core.Store
		if p := world.Get(world.Find(each.entity), each.component); p != nil {
			sum = crc32.Update(sum, crc32.IEEETable, unsafe.Slice((*byte)(p), s.core.Rules.Types[each.component].Size()))
		}
	}
	return sum
}

// Check reports a mistake if they have changed since an earlier Sum.
func (s *Unpredicted) Check(before uint32) {
	if len(s.held) > 0 && s.Sum() != before {
		s.core.Caller().Mistake("it is predicted, and changed a predicted component of an entity that is not a character, " +
			"which no client predicts: keep the component on the character, or change it in a server system")
	}
}
