package systems

import (
	"slices"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/wire"
)

// struckList is whom a character's swings have hit, so that each hits a target once. It has
// no bound, and so is no component: only Combo.Hit is sent and corrected. In place of a
// correction, a swing that runs again forgets what it hit from that command on.
type struckList []struck

type struck struct {
	target     ecs.ID
	generation components.Generation
	step       uint32
	command    uint32
}

func (k *struck) by(s *swing) bool { return k.generation == s.generation && k.step == s.index }

// rewind leaves what was hit before a swing's command. A client also keeps the earlier swings
// that a correction could take it back into.
func (l *struckList) rewind(s *swing) {
	*l = slices.DeleteFunc(*l, func(k struck) bool {
		age := history.Since(s.command, k.command)
		if k.by(s) {
			return age <= 0 || !s.by.abilities.Combo.Hit
		}
		return s.by.w.core.Server || age > wire.CommandWindow
	})
}

func (l struckList) has(s *swing, target ecs.ID) bool {
	return slices.ContainsFunc(l, func(k struck) bool { return k.target == target && k.by(s) })
}

func (l *struckList) add(s *swing, target ecs.ID) {
	*l, s.by.abilities.Combo.Hit = append(*l, struck{target, s.generation, s.index, s.command}), true
}
