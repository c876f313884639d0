package systems

import (
	"iter"
	"time"

	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/sim/actor"
	"github.com/afterblow/afterblow/internal/sim/incoming"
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
	w       *World
	state   actor.Player
	subject string
	left    bool
	// character is the handle of the state's Actor.
	character *Character
	incoming  incoming.List[waiting]
}

// ID returns the player's entity, on which a game can put components of its
// own, such as a score. Every client has it.
func (p *Player) ID() ecs.ID { return p.state.ID }

// Name returns what the player is called: printable UTF-8, up to 32 bytes.
func (p *Player) Name() string { return p.state.Name }

// Subject returns who the player's ticket says that it is, or "" on an open
// server. It is never sent to clients.
func (p *Player) Subject() string { return p.subject }

// Active reports whether the player is connected.
func (p *Player) Active() bool { return p.state.Active }

// Character returns the player's character, or nil.
func (p *Player) Character() *Character { return p.character }

// Team returns the player's team, which starts as its ticket says, or else zero.
func (p *Player) Team() uint8 { return p.state.Team }

// SetTeam moves the player and its character to a team.
func (p *Player) SetTeam(team uint8) {
	if p.left {
		p.w.caller.Mistake("it set the team of a player who has left")
	} else if p.state.Team != team {
		p.state.Team = team
		p.state.Publish()
		p.report(TeamChanged)
	}
}

// RoundTrip returns that of the player's connection, as the transport measures it, or zero while it has none.
func (p *Player) RoundTrip() time.Duration { return p.state.Seat.RoundTrip() }

// View returns the moment that the player was drawing as it made its latest command. It is never
// further back than the rewind cap.
func (p *Player) View() history.Moment { return p.state.Seat.Viewed() }

// ViewAge returns how far that lies before the present: the round trip and the delay, together.
// What happens now reaches the player's commands about that much later.
func (p *Player) ViewAge() time.Duration { return p.state.ViewAge() }

// Kick removes the player at the start of the next tick, and tells it why.
func (p *Player) Kick(reason string) { p.state.Seat.Kick(reason) }

// OnRoster adds a hook for changes to the roster. A player has no character
// until the game spawns one, usually on Joined. On Left, the player's entity
// and character are despawned once the hooks have returned.
func (w *World) OnRoster(f func(*Player, RosterChange)) { w.hooks.roster.Add(w.caller, f) }

func (p *Player) report(change RosterChange) {
	// Follows end before the hooks run, which may then choose another.
	for e := range p.w.players.All() {
		e.state.CheckFollow(&p.state, change == TeamChanged)
	}
	p.w.hooks.roster.Call(p.w.caller, func(f func(*Player, RosterChange)) { f(p, change) })
}

// Players visits the active players, in order of ID.
func (w *World) Players() iter.Seq[*Player] {
	return func(yield func(*Player) bool) {
		for e := range w.players.ByID() {
			if e.Active() && !yield(e.Player) {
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

func (p *Player) leave() {
	p.state.Active, p.left = false, true
	p.report(Left)
	if p.character != nil {
		p.w.Entities().Despawn(p.character.id)
	}
	p.incoming.Clear()
	p.w.core.Store.Despawn(uint32(p.state.ID))
}

func (p *Player) setActive(active bool) {
	if p.state.Active == active {
		return
	}
	p.state.Active = active
	p.state.Publish()
	if active {
		p.report(Resumed)
	} else {
		p.report(Dropped)
	}
}

// Replay shows the player a kill-cam: the time up to now, as a character saw it. Its
// client draws that as client.Frame.Cam, while the match goes on. It has that character,
// and otherwise only what the player is being sent. It lasts up to the game's KillCam,
// and ends early at a Follow, at another Replay, or as the player spawns.
func (p *Player) Replay(of *Character, last time.Duration) {
	r := p.w.rules
	ticks := min(r.Ticks(last), r.KillCamTicks)
	if r.KillCamTicks == 0 {
		p.w.caller.Mistake("it asked for a Replay, but the game has no KillCam")
	} else if ticks == 0 || ticks < r.Ticks(last) {
		p.w.caller.Mistake("it asked for a Replay of %v, and the game's KillCam keeps %v", last, r.Duration(r.KillCamTicks))
	}
	if of != nil && ticks > 0 {
		p.state.Replay(of.id, ticks)
	}
}

// Follow shows the player all that another sees, as client.Frame.Cam, and nothing from its
// own eye. It is for the dead to watch a teammate. It ends at a Replay, as the player
// spawns, or if other is nil, which ends a Replay too. It also ends when the other drops or
// leaves, or when either of the two changes to a team that the other is not on.
func (p *Player) Follow(other *Player) {
	if other == nil {
		p.state.Follow(nil)
	} else {
		p.state.Follow(&other.state)
	}
}

// Following returns whom the player follows, or nil.
func (p *Player) Following() *Player {
	if other := p.state.Followed; other != nil {
		return p.w.Player(other.ID)
	}
	return nil
}

// LookFrom says where a player who has no living character looks from, for the game's
// ViewDistance and Sight. It holds until the player spawns, or the level changes.
func (p *Player) LookFrom(eye geom.Vec3) { p.state.LookFrom(eye) }

// Viewpoint returns the place from which the game's ViewDistance is measured: the player's
// character, where its last was despawned, or the place given to LookFrom. A player who has had
// none of them in this level has no viewpoint, and is sent nothing that would need one.
func (p *Player) Viewpoint() (at geom.Vec3, ok bool) { return p.state.Viewpoint() }
