// Package engine is the seam between the simulation, which package systems
// implements, and the match or client that drives them. It keeps that traffic
// out of the public API.
package engine

import (
	"time"

	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/base/hook"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/store"
)

// Core is what both sides of the seam share. The driver fills the first group
// and calls systems.Schedule.Start, which fills the second.
type Core struct {
	Rules *rules.Rules
	// Server is false on a client.
	Server bool
	// HistoryTicks is how much of the past a server keeps.
	HistoryTicks int
	// Rewind and Every are what a server's systems.World.SetRewind starts with.
	Rewind uint8
	Every  int
	// EntityOrigin is the ID after which a server's entities are numbered.
	EntityOrigin uint32
	// Level is the one that a server starts in, and BodyCap is Settings.BodyCap in ticks.
	Level   uint8
	BodyCap int
	// Unpruned tests every character in a rewind, to check and time the pruning.
	Unpruned bool
	// Tick is the present one on a server, and the one drawn on a client.
	Tick uint32
	// Receive and Replicate are a server's ends of the network, which the systems
	// of those names call. Report is told of the game's mistakes.
	Receive, Replicate func()
	Report             func(system, cause string)
	// Sending reports whether this tick will end with a send.
	Sending func() bool
	// Predicting is what a client's next Step runs.
	Predicting Prediction
	// BodyIDs lists, in order, the entities that may be bodies in a client's views.
	BodyIDs []ecs.ID

	Store      *store.World
	Layouts    wire.Layouts
	Posers     Posers
	Simulation Simulation
	// Interest is the game's own rule, or nil.
	Interest func(player, entity ecs.ID) float32
	// Fog is nil unless the game has line of sight.
	Fog Fog
	// Ended is set once the game has ended the match.
	Ended bool
	Counters
	// JudgedSight and JudgedView are the attacker's while OnJudge hooks run, for
	// the recorder. The first is nil for a projectile, or an attacker with no client.
	JudgedSight Sight
	JudgedView  View

	// Events, and on a client Launches and Placements, are output, which the driver empties. Bodies and Refs
	// back the events' slices.
	Events     []Event
	Launches   []Launch
	Placements []Placement
	Bodies     []byte
	Refs       []ecs.ID
}

// Prediction is one command of a client's own character.
type Prediction struct {
	Character ecs.ID
	Number    uint32
	Command   *wire.Command
	Sight     Sight
	// Last is the command before, or nil, and Newest the newest snapshot.
	Last   *wire.Command
	Newest uint32
	// Choose starts what the buttons ask for, and writes that into the command.
	// Without it, what the command says is started, as on the server.
	Choose bool
}

// Counters feed afterblow.Stats.
type Counters struct {
	// SystemTime is in the order of the schedule.
	SystemTime                                   []time.Duration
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
	// Ray is a shot's. Start is where any blow came from, and Axis the middle of the
	// character that it hit. None of them is sent.
	Ray         geom.Ray
	Start, Axis geom.Vec3
	// By is the projectile that made it. After is the character whose hit led to it, and
	// so whose place it tells.
	By, After ecs.ID
}

// Fog is what line of sight keeps from the players, as of this send.
type Fog interface {
	// Hidden lists entities in order. Any after newest was spawned too late to be judged, and waits a send.
	Hidden(player ecs.ID) (hidden []ecs.ID, newest ecs.ID)
	// Emerged returns the last tick at which an entity came into an enemy's view.
	Emerged(entity ecs.ID) (tick uint32, ok bool)
}

// Simulation is a world, as its driver sees it.
type Simulation interface {
	// Step runs the schedule: on a server for the next tick, and on a client for
	// the command in Core.Predicting.
	Step()
	// Adopt makes a client's entity its own character.
	Adopt(character ecs.ID)

	// BodyPast returns the history of a server's body, or nil.
	BodyPast(body ecs.ID) *history.Ring[BodyRecord]
	// PastBodies appends, in order, those that have one.
	PastBodies(out []ecs.ID) []ecs.ID
	// Join adds a player.
	Join(name, subject string, team uint8, seat Seat) ecs.ID
	SetActive(player ecs.ID, active bool)
	Leave(player ecs.ID)
	// Deliver hands a player's message to the game. An error is the sender's fault.
	Deliver(player ecs.ID, r *wire.Request) error
}

// Seat is a player's connection, as the systems see it.
type Seat interface {
	Sight
	// Ran returns the number of the last command taken.
	Ran() uint32
	// Due returns the number of the command that belongs to the present tick.
	Due() uint32
	// Viewed returns the moment that the last command taken saw.
	Viewed() history.Moment
	// Revision returns that of the numbers that the last command taken runs under.
	Revision() uint32
	// Next takes the next command if it is due, and checks its view.
	Next(cmd *wire.Command, view *View) bool
	Kick(reason string)
	// Show has the client draw a character's last ticks as that saw them, or with no ticks
	// what a player sees from now on. A subject of zero ends either.
	Show(subject ecs.ID, ticks int)
	// Reserve makes room for a message of some wire.Event.Cost in the next send,
	// or reports that too many are waiting.
	Reserve(cost int) bool
}

// Entities returns the store under its public type.
func (c *Core) Entities() *ecs.World { return (*ecs.World)(c.Store) }

// Caller returns what names the running system, and takes its mistakes.
func (c *Core) Caller() *hook.Caller { return c.Store.Caller() }

// Component returns the address of one of an entity's components, or nil.
func Component[T any](c *Core, id ecs.ID, index int) *T {
	return (*T)(c.Store.Get(c.Store.Find(uint32(id)), index))
}
