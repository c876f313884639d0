package systems

import (
	"iter"
	"time"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/sim/abilities"
	"github.com/afterblow/afterblow/internal/sim/sight"
	"github.com/afterblow/afterblow/internal/store"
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

// Player is a seat in a match, on the server. It is also a component, so a query
// can ask for a *Player.
type Player struct {
	w             *World
	id            ecs.ID
	name, subject string
	team          uint8
	active, left  bool
	seat          engine.Seat
	character     *Character
	// cooldowns are those that its last character left running.
	cooldowns []abilities.KeptCooldown
	// showing is true from a Replay or a Follow until that is ended, and followed is the latter's.
	showing  bool
	followed Ref
	viewer   sight.Viewer
	camera   sight.Camera
	// incoming is what waits for its view, oldest first, and serial numbers the newest.
	incoming []*incoming
	serial   uint32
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
	if p.left {
		p.w.caller.Mistake("it set the team of a player who has left")
	} else if p.team != team {
		p.team = team
		p.publish()
		p.report(TeamChanged)
	}
}

// RoundTrip returns that of the player's connection, as the transport measures it, or zero while it has none.
func (p *Player) RoundTrip() time.Duration { return p.seat.RoundTrip() }

// View returns the moment that the player was drawing as it made its latest command. It is never
// further back than the rewind cap.
func (p *Player) View() history.Moment { return p.seat.Viewed() }

// ViewAge returns how far that lies before the present: the round trip and the delay, together.
// What happens now reaches the player's commands about that much later.
func (p *Player) ViewAge() time.Duration {
	return time.Duration(max(history.Moment{Tick: p.w.core.Tick}.Since(p.View()), 0) * float32(p.w.TickTime()))
}

// Kick removes the player at the start of the next tick, and tells it why.
func (p *Player) Kick(reason string) { p.seat.Kick(reason) }

// take gives the player, if there is one, a new character. It returns any that
// the player had.
func (p *Player) take(c *Character) (displaced ecs.ID) {
	if p == nil {
		return 0
	}
	if p.character != nil {
		displaced = p.character.id
		p.keepCooldowns()
	}
	c.player, c.figure.Records, c.figure.Identity.Player, c.figure.Clock.Command = p, p.seat, p.id, p.seat.Ran()
	p.character, c.figure.Player = c, p.id
	p.Follow(nil)
	c.machine().ResumeCooldowns(p.cooldowns)
	if c.figure.Kind.Solid {
		c.figure.Clock.Epoch = p.w.core.Tick - p.seat.Due()
	}
	p.publish()
	return displaced
}

// keepCooldowns notes those that survive death, for the player's next character.
// The command clock is the seat's, so they run on meanwhile.
func (p *Player) keepCooldowns() { p.cooldowns = p.character.machine().KeepCooldowns(p.cooldowns[:0]) }

// publish writes what clients build their rosters from.
func (p *Player) publish() {
	state := components.PlayerState{Active: p.active}
	copy(state.Name[:], p.name)
	if c := p.character; c != nil {
		state.Character, c.figure.Identity.Team = c.id, p.team
	}
	if published := engine.Component[components.PlayerState](p.w.core, p.id, rules.PlayerState); published != nil {
		*published = state
		*engine.Component[components.Identity](p.w.core, p.id, rules.Identity) = components.Identity{Player: p.id, Team: p.team}
	}
}

// OnRoster adds a hook for changes to the roster. A player has no character
// until the game spawns one, usually on Joined. On Left, the player's entity
// and character are despawned once the hooks have returned.
func (w *World) OnRoster(f func(*Player, RosterChange)) { w.hooks.roster.Add(w.caller, f) }

func (p *Player) report(change RosterChange) {
	if change != Joined {
		p.endFollows(change)
	}
	p.w.hooks.roster.Call(p.w.caller, func(f func(*Player, RosterChange)) { f(p, change) })
}

// Players visits the active players, in order of ID.
func (w *World) Players() iter.Seq[*Player] {
	return func(yield func(*Player) bool) {
		for e := range w.players.ByID() {
			if e.active && !yield(e.Player) {
				return
			}
		}
	}
}

// Player returns a player, active or dropped, or nil.
func (w *World) Player(id ecs.ID) *Player {
	if p := engine.Component[Player](w.core, id, len(w.rules.Types)+playerComponent); p != nil && !p.left {
		return p
	}
	return nil
}

// OnInterest adds a rule for what each player is sent. It is asked at each
// send about each entity within the game's ViewDistance, other than the match,
// the players and the viewer's own character. Zero hides the entity. Any more
// is its share of a snapshot that cannot hold everything, where 1 is usual.
// The answers of several rules are multiplied. A rule may change the world; an
// entity that it spawns is hidden until it has been asked about.
func (w *World) OnInterest(f func(viewer *Player, entity ecs.ID) float32) {
	w.hooks.interest.Add(w.caller, f)
}

// Join implements engine.Simulation.
func (s *simulation) Join(name, subject string, team uint8, seat engine.Seat) ecs.ID {
	h := s.core.Store.Spawn(store.MaskOf(rules.PlayerState, rules.Identity, len(s.rules.Types)+playerComponent))
	h.Required, h.Permanent = h.Mask, true
	p := s.Player(ecs.ID(h.ID))
	*p = Player{w: s.World, id: ecs.ID(h.ID), name: name, subject: subject, team: team, active: true, seat: seat}
	p.cooldowns = make([]abilities.KeptCooldown, 0, min(len(s.rules.Timers), rules.MaxHeld))
	p.incoming = make([]*incoming, 0, 16)
	p.publish()
	s.core.Store.Announce()
	p.report(Joined)
	return p.id
}

func (p *Player) leave() {
	p.active, p.left = false, true
	p.report(Left)
	if p.character != nil {
		p.w.Entities().Despawn(p.character.id)
	}
	p.sift(func(b *incoming) bool { b.drop(); return false })
	p.w.core.Store.Despawn(uint32(p.id))
}

func (p *Player) setActive(active bool) {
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
