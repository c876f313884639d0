package systems

import (
	"iter"
	"slices"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
)

// RosterChange is something that happened to a player.
type RosterChange uint8

// Each is reported once, on the server and on every client.
const (
	Joined  RosterChange = iota + 1
	Left                 // for good; the roster no longer has the player
	Dropped              // the connection failed, and the player may still resume
	Resumed              // with the same entity and character
	TeamChanged
)

// Player is a seat in a match, on the server.
type Player struct {
	w             *World
	id            ecs.ID
	name, subject string
	team          uint8
	active        bool
	seat          engine.Seat
	character     *Character
	// idle takes the commands that come while there is no character.
	idle wire.Command
	view engine.View
}

// ID returns the player's entity, on which a game can put components of its
// own, such as a score. Every client has it.
func (p *Player) ID() ecs.ID { return p.id }

// Name returns what the player is called: printable UTF-8, up to 32 bytes.
func (p *Player) Name() string { return p.name }

// Subject returns who the player's ticket says that it is, or "" on an open
// server. It is never sent to clients.
func (p *Player) Subject() string { return p.subject }

// Active reports whether the player is connected.
func (p *Player) Active() bool { return p.active }

// Character returns the player's character, or nil.
func (p *Player) Character() *Character { return p.character }

// Team returns the player's team, which starts as its ticket says, or else zero.
func (p *Player) Team() uint8 { return p.team }

// SetTeam moves the player and its character to a team.
func (p *Player) SetTeam(team uint8) {
	if p.team != team {
		p.team = team
		p.publish()
		p.report(TeamChanged)
	}
}

// Kick removes the player at the start of the next tick, and tells it why.
func (p *Player) Kick(reason string) { p.seat.Kick(reason) }

// publish writes what clients build their rosters from.
func (p *Player) publish() {
	state := components.PlayerState{Active: p.active}
	copy(state.Name[:], p.name)
	if c := p.character; c != nil {
		state.Character, c.identity.Team = c.id, p.team
	}
	ecs.Set(p.w.Entities(), p.id, state)
	ecs.Set(p.w.Entities(), p.id, components.Identity{Player: p.id, Team: p.team})
}

func (p *Player) report(change RosterChange) {
	p.w.onRoster.call(p.w, func(f func(*Player, RosterChange)) { f(p, change) })
}

// OnRoster adds a hook for changes to the roster. A player has no character
// until the game spawns one, usually on Joined. On Left, the player's entity
// and character are despawned once the hooks have returned.
func (w *World) OnRoster(f func(*Player, RosterChange)) { w.onRoster.add(w, f) }

// Players visits the active players, in order of joining.
func (w *World) Players() iter.Seq[*Player] {
	return func(yield func(*Player) bool) {
		for _, p := range w.players {
			if p.active && !yield(p) {
				return
			}
		}
	}
}

// Player returns a player, active or dropped, or nil.
func (w *World) Player(id ecs.ID) *Player {
	for _, p := range w.players {
		if p.id == id {
			return p
		}
	}
	return nil
}

func (w stages) Join(name, subject string, team uint8, seat engine.Seat) ecs.ID {
	id := ecs.ID(w.core.Store.Spawn(1<<rules.PlayerState | 1<<rules.Identity))
	p := &Player{w: w.World, id: id, name: name, subject: subject, team: team, active: true, seat: seat}
	w.players = append(w.players, p)
	p.publish()
	p.report(Joined)
	return id
}

func (w stages) SetActive(id ecs.ID, active bool) {
	p := w.Player(id)
	if p.active == active {
		return
	}
	p.active = active
	p.publish()
	if active {
		p.report(Resumed)
	} else {
		p.report(Dropped)
	}
}

func (w stages) Leave(id ecs.ID) {
	p := w.Player(id)
	p.active = false
	w.players = slices.DeleteFunc(w.players, func(o *Player) bool { return o == p })
	p.report(Left)
	if p.character != nil {
		w.Entities().Despawn(p.character.id)
	}
	w.Entities().Despawn(id)
}
