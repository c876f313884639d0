package systems

import (
	"slices"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/base/hook"
	"github.com/afterblow/afterblow/internal/sim/scene"
	"github.com/afterblow/afterblow/internal/sim/sight"
)

// The systems in this file tell a game's hooks what a tick has brought.

type hooks struct {
	complete hook.List[func(Completion)]
	roster   hook.List[func(*Player, RosterChange)]
	damage   hook.List[func(*Damage)]
	death    hook.List[func(Death)]
	tag      hook.List[func(*Character, string, bool)]
	trigger  hook.List[func(ecs.ID, *Character, bool)]
	judge    hook.List[func(*Judgement)]
	crush    hook.List[func(*Character, ecs.ID)]
	impact   hook.List[func(*Collision)]
	place    hook.List[func(ecs.ID, *Character)]
	interest hook.List[func(*Player, ecs.ID) float32]
	sight    hook.List[func(*Player, ecs.ID) Sighting]
}

// Completion is an ability that has run to its end: an instant one, a cast, a whole channel or a
// combo. One that was interrupted has none.
type Completion struct {
	Character  *Character
	Ability    string
	Generation components.Generation
	// Position is where the character then stood, and Target the ability.Input's at the press.
	Position, Target geom.Vec3
}

// OnComplete adds a hook for abilities that complete, such as the planting of a bomb. It runs in the
// resolve stage, once for each, and may change anything. The character may have died since.
func (w *World) OnComplete(f func(Completion)) { w.hooks.complete.Add(w.caller, f) }

// completionSystem tells the OnComplete hooks. What those complete waits for the next tick.
func completionSystem(w *World) func() {
	w.completions.reserve(16)
	return func() {
		for _, done := range w.completions.Take() {
			w.hooks.complete.Call(w.caller, func(f func(Completion)) { f(done) })
		}
	}
}

// OnTrigger adds a hook for living characters that enter and leave entities
// with a components.Trigger and a components.Transform. Each entry gets one
// leave, also when the character dies or respawns, or either of the two is despawned. It
// runs in the resolve stage, leaves first.
func (w *World) OnTrigger(f func(trigger ecs.ID, c *Character, entered bool)) {
	w.hooks.trigger.Add(w.caller, f)
}

// triggerSystem tells the OnTrigger hooks who has entered and left.
func triggerSystem(w *World) func() {
	triggers := scene.NewTriggers(w.scene, w.Character)
	left := func(k *scene.Touch[*Character]) {
		w.hooks.trigger[:k.Heard].Call(w.caller, func(f func(ecs.ID, *Character, bool)) { f(k.Trigger, k.Who, false) })
	}
	entered := func(k *scene.Touch[*Character]) {
		w.hooks.trigger.Call(w.caller, func(f func(ecs.ID, *Character, bool)) {
			if w.scene.Lasts(k.Life) {
				k.Heard++
				f(k.Trigger, k.Who, true)
			}
		})
	}
	return func() {
		if len(w.hooks.trigger) > 0 {
			triggers.Update(left, entered)
		}
	}
}

// reportedTags are those that the OnTag hooks last heard a character to have.
type reportedTags struct{ components.TagSet }

// tagSystem tells the OnTag hooks what each character has gained and lost.
func tagSystem(w *World) func() {
	characters := ecs.NewQuery[struct {
		*Character
		reported *reportedTags
	}](w.Entities())
	return func() {
		for c := range characters.ByID() {
			w.rules.UpdateTags(&c.reported.TagSet, c.actor.Abilities.TagSet(), func(tag string, has bool) {
				w.hooks.tag.Call(w.caller, func(f func(*Character, string, bool)) { f(c.Character, tag, has) })
			})
		}
	}
}

// OnTag adds a hook for tags, parents included, that a character has gained or
// lost over a tick. It runs at the end of the resolve stage.
func (w *World) OnTag(f func(c *Character, tag string, has bool)) { w.hooks.tag.Add(w.caller, f) }

// OnCrush adds a hook for a living character that a body has left no room: against the
// level, or against another body. It runs for each such body, in the snapshot stage of each
// tick for which that lasts. Unless the game kills the one or stops the other, the body passes through.
func (w *World) OnCrush(f func(c *Character, body ecs.ID)) { w.hooks.crush.Add(w.caller, f) }

// OnPlace adds a hook for each prop that an ability has placed, to which a game can add
// components. The character is nil if it has despawned.
func (w *World) OnPlace(f func(prop ecs.ID, by *Character)) { w.hooks.place.Add(w.caller, f) }

// bodySystem reports crushes, spawns placed props, writes the bodies into history, and puts all
// that rides on anything where that now has it.
func bodySystem(w *World) func() {
	m := w.actors.Motion
	return func() {
		for i := 0; i < len(m.Crushes); i++ {
			if k := m.Crushes[i]; !slices.Contains(m.Crushes[:i], k) {
				w.hooks.crush.Call(w.caller, func(f func(*Character, ecs.ID)) {
					if c := Ref(k.Victim).Character(w); c != nil {
						f(c, k.Body)
					}
				})
			}
		}
		m.Crushes = m.Crushes[:0]
		w.actors.SpawnPlaced(func(prop, by ecs.ID) {
			w.hooks.place.Call(w.caller, func(f func(ecs.ID, *Character)) { f(prop, w.Character(by)) })
		})
		m.Carry()
	}
}

// Sighting is a game's word on whether a player is sent an enemy.
type Sighting uint8

// Of several answers, the last in this list counts.
const (
	// IfInSight leaves it to line of sight.
	IfInSight Sighting = iota
	Concealed
	Revealed
)

// OnSight adds a rule for a game that has Sight on, such as a scan, earshot or stealth. It
// is asked at each send about each enemy character, and each projectile or other thing
// that an enemy owns. What a character carries goes with it, and is not asked about. Nor is
// a prop that no player owns, even if it has a team: hide that with OnInterest.
func (w *World) OnSight(f func(viewer *Player, enemy ecs.ID) Sighting) {
	w.hooks.sight.Add(w.caller, f)
}

// sightSystem decides, before each send, which of its enemies each player may know of.
func sightSystem(w *World) func() {
	if !w.rules.Sight.On {
		return nil
	}
	viewers := make([]*sight.Viewer, 0, 16)
	rule := func(viewer, enemy ecs.ID, inSight bool) bool {
		answer := IfInSight
		w.hooks.sight.Call(w.caller, func(ask func(*Player, ecs.ID) Sighting) { answer = max(answer, ask(w.Player(viewer), enemy)) })
		return answer >= Revealed || answer == IfInSight && inSight
	}
	return func() {
		if !w.runner.Input.Sending {
			return
		}
		viewers = viewers[:0]
		for p := range w.Players() {
			if viewers = append(viewers, p.state.Viewer()); p.character != nil {
				p.character.actor.Sighted.Thrown = p.incoming.Thrown()
			}
		}
		w.actors.Fog.Update(viewers, rule)
	}
}
