package systems

import (
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/internal/sim/sight"
)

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
// that an enemy owns. What a character carries goes with it, and is not asked about.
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
		if !w.input.Sending {
			return
		}
		viewers = viewers[:0]
		for p := range w.Players() {
			v := &p.viewer
			v.ID, v.Team, v.Alive, v.Follows, v.Viewed = p.id, p.team, p.character != nil && p.character.Alive(), p.followed.Entity, p.seat.Viewed().Tick
			v.Eyes, v.Camera = nil, p.camera.Eye()
			if _, v.Placed = p.Viewpoint(); p.eyes() != nil {
				v.Eyes = p.eyes().sighted
			}
			if p.character != nil {
				p.character.sighted.Thrown = p.thrown()
			}
			viewers = append(viewers, v)
		}
		w.fog.Update(viewers, rule)
	}
}
