package systems

import (
	"cmp"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
)

// OnTrigger adds a hook for living characters that enter and leave entities
// with a components.Trigger and a components.Transform. Each entry gets one
// leave, also when the character dies or either of the two is despawned. It
// runs in the resolve stage, leaves first.
func (w *World) OnTrigger(f func(trigger ecs.ID, c *Character, entered bool)) {
	w.hooks.trigger.Add(w.caller, f)
}

// contact is a character inside a trigger. Lists are sorted by both IDs.
type contact struct {
	trigger   ecs.ID
	character *Character
	// void is true if the trigger was gone before its entry was reported, as when
	// another has taken a pickup. It gets no leave.
	void bool
}

func (a *contact) compare(b *contact) int {
	return cmp.Or(cmp.Compare(a.trigger, b.trigger), cmp.Compare(a.character.id, b.character.id))
}

// triggerSystem tells the OnTrigger hooks who has entered and left.
func triggerSystem(w *World) func() {
	triggers := ecs.NewQuery[struct {
		id        ecs.ID
		trigger   *components.Trigger
		transform *components.Transform
	}](w.Entities())
	was, is := make([]contact, 0, 16), make([]contact, 0, 16)
	return func() {
		if len(w.hooks.trigger) == 0 {
			return
		}
		was, is = is, was[:0]
		for t := range triggers.ByID() {
			box := boxAround(t.transform.Position, t.trigger.HalfSize)
			for _, i := range w.space.search(box) {
				if c := w.space.entries[i].character; c != nil && c.Alive() && c.sweptBox().Overlaps(box) {
					is = append(is, contact{trigger: t.id, character: c})
				}
			}
		}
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
			continue
		}
		if k.void = k.void || entered && !w.Entities().Exists(k.trigger); !k.void {
			w.hooks.trigger.Call(w.caller, func(f func(ecs.ID, *Character, bool)) { f(k.trigger, k.character, entered) })
		}
	}
}
