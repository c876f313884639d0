package client

import (
	"github.com/afterblow/afterblow/internal/game/framing"
	"github.com/afterblow/afterblow/systems"
)

// drawRoster reads the match and its players, and tells of the changes.
func (d *drawer) drawRoster() {
	was := d.roster[0]
	is := framing.Match(&d.frame, d.rules.TickRate, d.rules.Levels.Names, was, d.roster[1][:0])
	d.roster = [2][]Player{is, was}
	for _, p := range was {
		if framing.PlayerIn(is, p.ID) == nil {
			d.emit(RosterChange{Change: systems.Left, Player: p})
		}
	}
	for _, p := range is {
		old := framing.PlayerIn(was, p.ID)
		if old == nil {
			old = &Player{Team: p.Team, Active: true}
			d.emit(RosterChange{Change: systems.Joined, Player: p})
		}
		if old.Team != p.Team {
			d.emit(RosterChange{Change: systems.TeamChanged, Player: p})
		}
		change := systems.Resumed
		if !p.Active {
			change = systems.Dropped
		}
		if old.Active != p.Active {
			d.emit(RosterChange{Change: change, Player: p})
		}
	}
}
