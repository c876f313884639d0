package client

import (
	"github.com/afterblow/afterblow/internal/game/framing"
	"github.com/afterblow/afterblow/systems"
)

// drawRoster reads the match and its players, and tells of the changes.
func (c *Client) drawRoster() {
	was := c.roster[0]
	is := framing.Match(&c.frame, c.rules.TickRate, c.rules.Levels.Names, was, c.roster[1][:0])
	c.roster = [2][]Player{is, was}
	for _, p := range was {
		if framing.PlayerIn(is, p.ID) == nil {
			c.emit(RosterChange{Change: systems.Left, Player: p})
		}
	}
	for _, p := range is {
		old := framing.PlayerIn(was, p.ID)
		if old == nil {
			old = &Player{Team: p.Team, Active: true}
			c.emit(RosterChange{Change: systems.Joined, Player: p})
		}
		if old.Team != p.Team {
			c.emit(RosterChange{Change: systems.TeamChanged, Player: p})
		}
		change := systems.Resumed
		if !p.Active {
			change = systems.Dropped
		}
		if old.Active != p.Active {
			c.emit(RosterChange{Change: change, Player: p})
		}
	}
}
