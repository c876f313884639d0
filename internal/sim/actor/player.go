package actor

import (
	"time"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/sim/abilities"
	"github.com/afterblow/afterblow/internal/sim/sight"
)

// Player is a seat in a match: the actor that it controls, and where it looks from.
type Player struct {
	w      *World
	ID     ecs.ID
	Name   string
	Team   uint8
	Active bool
	Seat   engine.Seat
	Actor  *Actor
	// cooldowns are those that its last actor left running.
	cooldowns []abilities.KeptCooldown
	// showing is true from a Replay or a Follow until that is ended, and Followed is the latter's.
	showing  bool
	Followed *Player
	viewer   sight.Viewer
	camera   sight.Camera
}

// NewPlayer returns an active one, for an entity that has a PlayerState and an Identity.
func (w *World) NewPlayer(id ecs.ID, name string, team uint8, seat engine.Seat) Player {
	cooldowns := make([]abilities.KeptCooldown, 0, min(len(w.Core.Rules.Timers), rules.MaxHeld))
	return Player{w: w, ID: id, Name: name, Team: team, Active: true, Seat: seat, cooldowns: cooldowns}
}

// Take gives the player a new actor. It returns the entity of any that the player had.
func (p *Player) Take(a *Actor) (displaced ecs.ID) {
	if p.Actor != nil {
		displaced = p.Actor.Figure.ID
		p.keepCooldowns()
	}
	f := a.Figure
	p.Actor, a.Player = a, p
	f.Records, f.Player, f.Identity.Player, f.Clock.Command = p.Seat, p.ID, p.ID, p.Seat.Ran()
	p.Follow(nil)
	a.Machine().ResumeCooldowns(p.cooldowns)
	if f.Kind.Solid {
		f.Clock.Epoch = p.w.Core.Tick - p.Seat.Due()
	}
	p.Publish()
	return displaced
}

// Release lets go of its actor, as that is despawned.
func (p *Player) Release() {
	p.keepCooldowns()
	p.camera.Inherit(p.w.Scene, p.Actor.Figure)
	p.Actor = nil
	p.Publish()
}

// keepCooldowns notes those that survive death, for the player's next actor.
// The command clock is the seat's, so they run on meanwhile.
func (p *Player) keepCooldowns() { p.cooldowns = p.Actor.Machine().KeepCooldowns(p.cooldowns[:0]) }

// Publish writes what clients build their rosters from.
func (p *Player) Publish() {
	state := components.PlayerState{Active: p.Active}
	copy(state.Name[:], p.Name)
	if a := p.Actor; a != nil {
		state.Character, a.Figure.Identity.Team = a.Figure.ID, p.Team
	}
	if published := engine.Component[components.PlayerState](p.w.Core, p.ID, rules.PlayerState); published != nil {
		*published = state
		*engine.Component[components.Identity](p.w.Core, p.ID, rules.Identity) = components.Identity{Player: p.ID, Team: p.Team}
	}
}

// ViewAge returns how far before the present the player was drawing as it made its latest command.
func (p *Player) ViewAge() time.Duration {
	core := p.w.Core
	return time.Duration(max(history.Moment{Tick: core.Tick}.Since(p.Seat.Viewed()), 0) * float32(core.Rules.Duration(1)))
}

// Replay shows the player a character's last ticks.
func (p *Player) Replay(of ecs.ID, ticks int) {
	p.showing, p.Followed = true, nil
	p.Seat.Show(of, ticks)
}

// Follow shows the player what another sees, or for nil ends that or a Replay.
func (p *Player) Follow(other *Player) {
	switch {
	case other != nil && other != p && other.Active:
		if p.Followed != other {
			p.showing, p.Followed = true, other
			p.Seat.Show(other.ID, 0)
		}
	case p.showing:
		p.showing, p.Followed = false, nil
		p.Seat.Show(0, 0)
	}
}

// CheckFollow ends a Follow that some player's drop or leave, or else its change of team, has made wrong.
func (p *Player) CheckFollow(changed *Player, team bool) {
	if other := p.Followed; other != nil && (changed == p || changed == other) && (!other.Active || team && other.Team != p.Team) {
		p.Follow(nil)
	}
}

// LookFrom gives a camera to a player who has no living actor.
func (p *Player) LookFrom(eye geom.Vec3) {
	switch a, caller := p.Actor, p.w.Core.Caller(); {
	case !(eye.Len() <= 2*geom.MaxCoordinate):
		caller.Mistake("it had a player look from %v, which is not a place", eye)
	case a != nil && a.Alive():
		caller.Mistake("it called LookFrom for a player whose character is alive, and who therefore looks from that")
	case a != nil:
		p.camera.Place(p.w.Scene, eye, a.Figure)
	default:
		p.camera.Place(p.w.Scene, eye, nil)
	}
}

// Viewpoint returns where its actor stands, or else its camera, if it has either.
func (p *Player) Viewpoint() (at geom.Vec3, ok bool) {
	if a := p.eyes(); a != nil {
		return a.Position(), true
	}
	return p.camera.At, p.camera.Placed(p.w.Scene)
}

// eyes returns the actor that the player looks from, or nil if it has a camera or nothing.
func (p *Player) eyes() *Actor {
	if p.Actor != nil && p.camera.Replaces(p.w.Scene, p.Actor.Figure) {
		return nil
	}
	return p.Actor
}

// Viewer returns the player as it now is, for line of sight.
func (p *Player) Viewer() *sight.Viewer {
	v := &p.viewer
	v.ID, v.Team, v.Alive, v.Viewed = p.ID, p.Team, p.Actor != nil && p.Actor.Alive(), p.Seat.Viewed().Tick
	v.Eyes, v.Follows, v.Camera = nil, 0, p.camera.Eye()
	if _, v.Placed = p.Viewpoint(); p.eyes() != nil {
		v.Eyes = p.eyes().Sighted
	}
	if p.Followed != nil {
		v.Follows = p.Followed.ID
	}
	return v
}

// Hidden is as in engine.Readable.
func (p *Player) Hidden() ([]ecs.ID, ecs.ID) { return p.w.Fog.Hidden(&p.viewer) }
