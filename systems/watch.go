package systems

import "time"

// Replay shows the player a kill-cam: the time up to now, as a character saw it. Its
// client draws that as client.Frame.Cam, while the match goes on. It has that character,
// and otherwise only what the player is being sent. It lasts up to the game's KillCam,
// and ends early at a Follow, at another Replay, or as the player spawns.
func (p *Player) Replay(of *Character, last time.Duration) {
	switch limit := p.w.rules.KillCamTicks; {
	case limit == 0:
		p.w.caller.Mistake("it asked for a Replay, but the game has no KillCam")
	case of != nil && last > 0:
		p.showing, p.followed = true, 0
		p.seat.Show(of.id, min(p.w.rules.Ticks(last), limit))
	}
}

// Follow shows the player all that another sees, as client.Frame.Cam, and nothing from its
// own eye. It is for the dead to watch a teammate. It ends at a Replay, as the player
// spawns, or if other is nil, which ends a Replay too.
func (p *Player) Follow(other *Player) {
	switch {
	case other != nil && other != p:
		if p.followed != other.id {
			p.showing, p.followed = true, other.id
			p.seat.Show(other.id, 0)
		}
	case p.showing:
		p.showing, p.followed = false, 0
		p.seat.Show(0, 0)
	}
}
