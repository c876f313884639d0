// Package rules is a payload match between two teams of six heroes. It uses nothing but
// the framework's public API.
package rules

import (
	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/level"
	"github.com/afterblow/afterblow/systems"
)

// The buttons. Each hero has one ability on Primary, and one on Secondary.
const (
	Jump ability.Button = 1 << iota
	Primary
	Secondary
)

// The teams.
const (
	Attackers uint8 = 1 + iota
	Defenders
)

// Heroes are the kinds of character, in the order in which a team's players get them.
var Heroes = []string{"sniper", "rocketeer", "medic", "guardian", "engineer", "duelist"}

// New returns the game.
func New() *afterblow.Game {
	return withKit(&afterblow.Game{
		Name: "heroes", Version: "1", TickRate: 64,
		Levels: []level.Def{street()}, Props: props,
		Components: []ecs.Component{ecs.Replicated[Round]("round"), ecs.Replicated[Score]("score"), ecs.Replicated[turret]("turret").To(ecs.ServerOnly)},
		Messages:   []afterblow.Message{afterblow.ToServer[Pick]("pick"), afterblow.ToClient[Kill]("kill")},
		Systems: []systems.System{
			{Name: "rounds", Before: ecs.Input, Server: rounds},
			{Name: "roster", Server: roster},
			{Name: "duelist", Server: duelist},
			{Name: "engineer", Before: ecs.Rewind, Server: engineer},
		},
	})
}
