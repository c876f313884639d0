package systems

import (
	"time"

	"github.com/afterblow/afterblow/geom"
)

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
		p.showing, p.followed = true, Ref{}
		p.seat.Show(of.id, ticks)
	}
}

// Follow shows the player all that another sees, as client.Frame.Cam, and nothing from its
// own eye. It is for the dead to watch a teammate. It ends at a Replay, as the player
// spawns, or if other is nil, which ends a Replay too. It also ends when the other drops or
// leaves, or when either of the two changes to a team that the other is not on.
func (p *Player) Follow(other *Player) {
	switch {
	case other != nil && other != p && other.active:
		if seat := (Ref{Entity: other.id}); p.followed != seat {
			p.showing, p.followed = true, seat
			p.seat.Show(other.id, 0)
		}
	case p.showing:
		p.showing, p.followed = false, Ref{}
		p.seat.Show(0, 0)
	}
}

// Following returns whom the player follows, or nil.
func (p *Player) Following() *Player { return p.followed.Player(p.w) }

// endFollows ends those that a player's drop, leave or change of team has made wrong. It
// comes before the roster's hooks, which may then choose another.
func (p *Player) endFollows(change RosterChange) {
	for e := range p.w.players.All() {
		var other *Player
		if e.Player == p {
			other = p.Following()
		} else if e.followed.Entity == p.id {
			other = p
		}
		if other != nil && (!other.active || change == TeamChanged && other.team != e.team) {
			e.Follow(nil)
		}
	}
}

// LookFrom says where a player who has no living character looks from, for the game's
// ViewDistance and Sight. It holds until the player spawns, or the level changes.
func (p *Player) LookFrom(eye geom.Vec3) {
	switch c := p.character; {
	case !(eye.Len() <= 2*geom.MaxCoordinate):
		p.w.caller.Mistake("it had a player look from %v, which is not a place", eye)
	case c != nil && c.Alive():
		p.w.caller.Mistake("it called LookFrom for a player whose character is alive, and who therefore looks from that")
	case c != nil:
		p.camera.Place(p.w.scene, eye, c.figure)
	default:
		p.camera.Place(p.w.scene, eye, nil)
	}
}

// Viewpoint returns the place from which the game's ViewDistance is measured: the player's
// character, where its last was despawned, or the place given to LookFrom. A player who has had
// none of them in this level has no viewpoint, and is sent nothing that would need one.
func (p *Player) Viewpoint() (at geom.Vec3, ok bool) {
	if c := p.eyes(); c != nil {
		return c.Position(), true
	}
	return p.camera.At, p.camera.Placed(p.w.scene)
}

// eyes returns the character that the player looks from, or nil if it has a camera or nothing.
func (p *Player) eyes() *Character {
	if p.character != nil && p.camera.Replaces(p.w.scene, p.character.figure) {
		return nil
	}
	return p.character
}
