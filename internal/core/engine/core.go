// Package engine is the seam between the stages, which package systems
// implements, and the match or client that drives them. It keeps that traffic
// out of the public API.
package engine

import (
	"time"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/store"
)

// Core is what both sides of the seam share. The driver fills the first group
// and calls compile.Game.NewWorld, which fills the second.
type Core struct {
	Rules *rules.Rules
	// Server is false on a client.
	Server bool
	// HistoryTicks is how much of the past a server keeps.
	HistoryTicks int
	// Unpruned tests every character in a rewind, to check and time the pruning.
	Unpruned bool
	// Tick is the present one on a server, and the one drawn on a client.
	Tick uint32

	Store   *store.World
	Layouts wire.Layouts
	Posers  Posers
	Stages  Stages
	// Interest is the game's own rule, or nil.
	Interest func(player, entity ecs.ID) float32
	// Running names the stage or system in progress, for the report of a panic.
	Running string
	// Ended is set once the game has ended the match.
	Ended bool
	Counters
	// JudgedSight and JudgedView are the attacker's while OnJudge hooks run, for
	// the recorder. The first is nil for a projectile, or an attacker with no client.
	JudgedSight Sight
	JudgedView  View

	// Events and Launches are output, which the driver empties. Bodies and Refs
	// back the events' slices.
	Events   []Event
	Launches []components.Projectile
	Bodies   []byte
	Refs     []ecs.ID
}

// Bind makes a *systems.World of a []systems.System. Package systems sets it, so
// that it need not export a constructor; this package cannot name those types.
var Bind func(core *Core, declared any) any

// Counters feed afterblow.Stats.
type Counters struct {
	StageTime                                    [ecs.Replication + 1]time.Duration
	Refusals                                     [16]uint64
	Activations, ComboSteps, Shots, ShotsClamped uint64
	PoseEvaluations                              uint64
	RewindTicks                                  float64
}

// Event is an event before it is addressed to each client.
type Event struct {
	wire.Event
	Tick uint32
	// To is the only player to tell. If it is zero, a message goes to all, and
	// anything else to those who see its source or its target.
	To ecs.ID
	// Ray is a shot's. It is not sent.
	Ray geom.Ray
}

// Stages runs the simulation.
type Stages interface {
	// Start makes the match's entity and the game's systems.
	Start()
	// Tick runs the stages of the next tick on a server. It calls receive as
	// the input stage begins, and replicate as the replication stage.
	Tick(receive, replicate func())
	// Join adds a player.
	Join(name, subject string, team uint8, seat Seat) ecs.ID
	SetActive(player ecs.ID, active bool)
	Leave(player ecs.ID)
	// Deliver hands a player's message to the game. An error is the sender's fault.
	Deliver(player ecs.ID, r *wire.Request) error

	// Predict runs one command of a client's own character. With choose, it
	// starts what the buttons ask for and writes that into the command;
	// without, it starts what the command says, as the server does.
	Predict(character ecs.ID, number uint32, cmd *wire.Command, sight Sight, choose bool)
}

// Seat is a player's connection, as the stages see it.
type Seat interface {
	Sight
	// Ran returns the number of the last command taken.
	Ran() uint32
	// Next takes the next command if it is due, and checks its view.
	Next(cmd *wire.Command, view *View) bool
	Kick(reason string)
}

// Entities returns the store under its public type.
func (c *Core) Entities() *ecs.World { return (*ecs.World)(c.Store) }

// Component returns the address of one of an entity's components, or nil.
func Component[T any](c *Core, id ecs.ID, index int) *T {
	return (*T)(c.Store.Get(c.Store.Find(uint32(id)), index))
}
