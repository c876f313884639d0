package systems

import (
	"cmp"

	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/internal/sim/scene"
)

// OnTrigger adds a hook for living characters that enter and leave entities
// with a components.Trigger and a components.Transform. Each entry gets one
// leave, also when the character dies or respawns, or either of the two is despawned. It
// runs in the resolve stage, leaves first.
func (w *World) OnTrigger(f func(trigger ecs.ID, c *Character, entered bool)) {
	w.hooks.trigger.Add(w.caller, f)
}

// contact is a character inside a trigger. Lists are sorted by both IDs.
type contact struct {
	trigger   ecs.ID
	character *Character
	life      Ref
	// heard counts the hooks that were told of the entry, and so are told of the leave. The
	// rest came too late: the life was over, or another had taken the pickup.
	heard int
}

func (a *contact) compare(b *contact) int {
	return cmp.Or(cmp.Compare(a.trigger, b.trigger), cmp.Compare(a.life.Entity, b.life.Entity), cmp.Compare(a.life.Life, b.life.Life))
}

// triggerSystem tells the OnTrigger hooks who has entered and left.
func triggerSystem(w *World) func() {
	triggers := scene.NewTriggers(w.scene)
	was, is := make([]contact, 0, 16), make([]contact, 0, 16)
	return func() {
		if len(w.hooks.trigger) == 0 {
			return
		}
		was, is = is, was[:0]
		triggers.Contacts(func(trigger ecs.ID, f *scene.Figure) {
			is = append(is, contact{trigger: trigger, character: w.Character(f.ID), life: Ref(f.Ref())})
		})
		w.reportContacts(was, is, false)
		w.reportContacts(is, was, true)
	}
}

func (w *World) reportContacts(these, except []contact, entered bool) {
	for i := range these {
		k := &these[i]
		for len(except) > 0 && except[0].compare(k) < 0 {
			except = except[1:]
		}
		if len(except) > 0 && except[0].compare(k) == 0 {
			if entered {
				k.heard = except[0].heard
			}
			continue
		}
		if !entered {
			w.hooks.trigger[:k.heard].Call(w.caller, func(f func(ecs.ID, *Character, bool)) { f(k.trigger, k.character, false) })
		} else if w.Entities().Exists(k.trigger) {
			w.hooks.trigger.Call(w.caller, func(f func(ecs.ID, *Character, bool)) {
				if k.life.Character(w) != nil {
					k.heard++
					f(k.trigger, k.character, true)
				}
			})
		}
	}
}
