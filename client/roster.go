package client

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/systems"
)

// drawRoster derives the roster from the players' entities.
func (c *Client) drawRoster() {
	was, is := c.roster[0], c.roster[1][:0]
	for id, state := range ecs.Each[components.PlayerState](c.core.Entities()) {
		p := Player{ID: id, Active: state.Active, Character: state.Character}
		if identity := engine.Component[components.Identity](&c.core, id, rules.Identity); identity != nil {
			p.Team = identity.Team
		}
		if old := playerIn(was, id); old != nil {
			p.Name = old.Name
		} else if p.Name = state.Name.String(); wire.CheckName(p.Name) != nil {
			p.Name = strconv.QuoteToGraphic(p.Name)
		}
		is = append(is, p)
	}
	c.roster = [2][]Player{is, was}
	for _, p := range was {
		if playerIn(is, p.ID) == nil {
			c.emit(RosterChange{systems.Left, p})
		}
	}
	f := &c.frame
	f.Players, f.Dropped = f.Players[:0], f.Dropped[:0]
	for _, p := range is {
		old := playerIn(was, p.ID)
		if old == nil {
			old = &Player{Team: p.Team, Active: true}
			c.emit(RosterChange{systems.Joined, p})
		}
		if old.Team != p.Team {
			c.emit(RosterChange{systems.TeamChanged, p})
		}
		list, change := &f.Players, systems.Resumed
		if !p.Active {
			list, change = &f.Dropped, systems.Dropped
		}
		if *list = append(*list, p); old.Active != p.Active {
			c.emit(RosterChange{change, p})
		}
	}
}

func playerIn(roster []Player, id ecs.ID) *Player {
	if i, ok := slices.BinarySearchFunc(roster, id, func(p Player, id ecs.ID) int { return cmp.Compare(p.ID, id) }); ok {
		return &roster[i]
	}
	return nil
}
