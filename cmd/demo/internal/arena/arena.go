// Package arena is the demo's game: five against five with rifle, grenade and
// sword. It uses the framework's public API only.
package arena

import (
	"cmp"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/cmd/demo/internal/level"
	"github.com/afterblow/afterblow/ecs"
	levels "github.com/afterblow/afterblow/level"
)

// Options varies the game. The zero value is the usual one.
type Options struct {
	// Rig replaces the mannequin.
	Rig                 *anim.Rig
	TickRate, SendEvery int
	// Harmless judges hits but lets nothing come of them, and stays in the
	// warm-up, so that the server never touches a character. Clients need not
	// agree on it.
	Harmless bool
	// Sight turns line of sight on. Clients need not agree on that either.
	Sight bool
	// KillCam shows people who killed them. It is the server's affair too.
	KillCam bool
	// Map, from level.Load, joins the demo's own.
	Map *level.Map
	// Monsters, above zero, begins each match as a Horde of so many. That is the server's affair too.
	Monsters int
	// Switchable readies the monsters' ways at the start, so that a match can become a Horde without a pause.
	Switchable bool
}

// Score is on the match's entity. Its arrays are indexed by team, 1 or 2.
type Score struct {
	// Kills are those of the round, and between two rounds those of the last.
	Rounds, Kills [3]uint8
	// Played counts the match's finished rounds, drawn ones too.
	Played uint8
}

// Closing is on the match's entity once its server has been told to stop.
type Closing struct {
	// Second is the match's age when the players will be sent away.
	Second uint32
}

// Sight is on the match's entity if the game has line of sight.
type Sight struct {
	// Off is true while the host has it switched off.
	Off bool
}

// Sparring is on the match's entity once the host has chosen how the bots fight.
type Sparring struct {
	// Swords has them close in, and use nothing else.
	Swords bool
}

// Spars reports whether a match's bots use only swords.
func Spars(entities *ecs.World, match ecs.ID) bool {
	s := ecs.Get[Sparring](entities, match)
	return s != nil && s.Swords
}

// Tally is on each player's entity.
type Tally struct {
	Kills, Deaths, Assists uint16
}

// Medkit marks a pickup that gives health.
type Medkit struct {
	Health uint8
}

// Kill is a line of the kill feed. It names players; Killer may be zero.
type Kill struct {
	Killer, Victim ecs.ID
	Cause, Hitbox  string
}

// Buy asks for one of Perks, in the buy phase.
type Buy struct {
	Perk string
}

// NoSale answers a Buy that bought nothing.
type NoSale struct {
	Why string
}

// New returns the game with the usual kit, which must fit the rig.
func New(o Options) *afterblow.Game { return must(Load(o, "")) }

// rest returns what the game has besides its kit and its systems.
func rest(o Options) *afterblow.Game {
	g := &afterblow.Game{
		Name: "arena", TickRate: cmp.Or(o.TickRate, 128), SendEvery: o.SendEvery,
		Sight: afterblow.Sight{On: o.Sight, Bearings: 8},
		Level: level.Arena.Mesh(), Levels: []levels.Def{level.Yard.Def}, Props: []levels.Node{cloud},
		Components: []ecs.Component{
			ecs.Replicated[Score]("score"), ecs.Replicated[Tally]("tally"), ecs.Replicated[Medkit]("medkit"), ecs.Replicated[Closing]("closing"),
			ecs.Replicated[Sight]("sight"), ecs.Replicated[Horde]("horde"), ecs.Replicated[Sparring]("sparring"),
		},
		Messages: []afterblow.Message{afterblow.ToClient[Kill]("kill"), afterblow.ToServer[Buy]("buy"), afterblow.ToClient[NoSale]("no_sale")},
	}
	if o.Map != nil {
		g.Levels = append(g.Levels, o.Map.Def)
	}
	if o.KillCam {
		g.KillCam = killCamLength
	}
	return g
}

// Types returns as much of the game as reading a recording takes.
func Types() *afterblow.Game { return rest(Options{}) }
