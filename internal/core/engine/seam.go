// Package engine is the seam between the simulation, which package systems implements, and the
// match or client that drives it. It keeps that traffic out of the public API.
//
// Data goes one way. A driver receives, hands the simulation an [Input] or a [Prediction], takes
// its [Output], and sends. It may read the [State] meanwhile, and never writes it.
package engine

import (
	"math"
	"reflect"
	"time"

	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/base/hook"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/store"
)

// Setup is what a driver starts a world with.
type Setup struct {
	Rules *rules.Rules
	// Report is told of the game's mistakes.
	Report func(system, cause string)
	// Server is false on a client, which leaves the rest zero.
	Server bool
	// HistoryTicks is how much of the past is kept. BodyCap and WaitCap are the Settings, in ticks.
	HistoryTicks, BodyCap, WaitCap int
	// Rewind and Every are what systems.World.SetRewind starts with, and Level is the first.
	Rewind, Level uint8
	Every         int
	// Ticks and entities are counted on from these.
	TickOrigin, EntityOrigin uint32
	// Value is the game's own setup.
	Value any
}

// MatchData is the resource behind afterblow.Setup and afterblow.SetResult.
type MatchData struct{ Setup, Result any }

// State is a world's entities, as of a tick.
type State struct {
	Setup
	// Tick is the present one on a server, and the one drawn on a client.
	Tick  uint32
	Store *store.World
	// Layouts and Posers are caches.
	Layouts wire.Layouts
	Posers  Posers
	// Unpruned tests every character in a rewind. Tests and benchmarks set it, to check and time the pruning.
	Unpruned bool
	Counters
}

// Entities returns the store under its public type.
func (s *State) Entities() *ecs.World { return (*ecs.World)(s.Store.Opaque()) }

// Caller returns what names the running system, and takes its mistakes.
func (s *State) Caller() *hook.Caller { return s.Store.Caller() }

// Finite reports whether the vectors that a call was given are numbers. If not, it is a mistake.
func (s *State) Finite(call string, vectors ...geom.Vec3) bool {
	for _, v := range vectors {
		if !(v.Len() <= math.MaxFloat32) {
			s.Caller().Mistake("it called "+call+" with %v, which is not finite", v)
			return false
		}
	}
	return true
}

// Serves reports whether this is the server's world. If not, a call that only it can make is a mistake.
func (s *State) Serves(call string) bool {
	if !s.Server {
		s.Caller().Mistake("on a client, where only the server may, it called %s", call)
	}
	return s.Server
}

// Component returns the address of one of an entity's components, or nil.
func Component[T any](s *State, id ecs.ID, index int) *T {
	return (*T)(s.Store.Get(s.Store.Find(uint32(id)), index))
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
	// lapped is when the last system ended, from began.
	began  time.Time
	lapped time.Duration
}

// StartLaps begins to time a tick.
func (c *Counters) StartLaps(began time.Time) { c.began, c.lapped = began, 0 }

// Lap charges a system and a stage with a server's time since the last ended.
func (s *State) Lap(system int, stage ecs.Stage) {
	if s.Server {
		d := time.Since(s.began) - s.lapped
		s.SystemTime[system] += d
		s.StageTime[stage] += d
		s.lapped += d
	}
}

// Input is what a server has received for a tick, commands aside: those wait in each Seat.
type Input struct {
	// Began is when it started to read, which is charged to the system afterblow.receive.
	Began time.Time
	News  []News
	// Sending is true if the tick will end with a send.
	Sending bool
}

// News is a message from a player, or else the end of its connection.
type News struct {
	Player ecs.ID
	// Message points to a value of the game's message of the index Type.
	Message reflect.Value
	Type    int
	// Left is true if the player has gone for good, and false if it may resume.
	Left bool
}

// Prediction is one command of a client's own character.
type Prediction struct {
	Character ecs.ID
	Number    uint32
	Command   *wire.Command
	Records   Records
	Bodies    BodyIndex
	// Incoming is what the server has said is on its way to the character.
	Incoming []*Incoming
	// Last is the command before, or nil, and Newest the newest snapshot.
	Last   *wire.Command
	Newest uint32
	// Choose starts what the buttons ask for, which the output's Command then has.
	// Without it, what the command says is started, as on the server.
	Choose bool
}

// BodyIndex is the entities that may be bodies in a client's views.
type BodyIndex interface {
	Any() bool
	// Near appends, in order, those that may reach into a box.
	Near(box geom.Box, out []ecs.ID) []ecs.ID
}

// Output is what a simulation has put out since its driver last called Reset.
type Output struct {
	Events []Event
	// Bodies and Refs back the events' slices.
	Bodies []byte
	Refs   []ecs.ID
	// A client's also has what it has predicted, and its command with the activations that were chosen.
	Launches   []Launch
	Placements []Placement
	Command    wire.Command
	// Parrying is true if that command has left the window of a parry open.
	Parrying bool
	// Ended is set once the game has ended the match.
	Ended bool
}

// Reset empties the lists.
func (o *Output) Reset() {
	o.Events, o.Bodies, o.Refs, o.Launches, o.Placements = o.Events[:0], o.Bodies[:0], o.Refs[:0], o.Launches[:0], o.Placements[:0]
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
	// Range is how far a cue can be heard by those who do not see its source.
	Range float32
	// Serial is that of the Incoming that it came of, or zero.
	Serial uint32
}

// Simulation is a world, as its driver sees it.
type Simulation interface {
	Readable

	// Join adds a player to a server, and Resume brings back one that had dropped. Both are for between ticks.
	Join(name, subject string, team uint8, seat Seat) ecs.ID
	Resume(player ecs.ID)
	// Tick runs a server's next, as far as the system afterblow.replication. The driver then
	// sends, in that system's time, and calls EndTick, which runs any that follow.
	Tick(Input)
	EndTick()

	// Adopt makes a client's entity its own character, and Predict runs one of its commands.
	Adopt(character ecs.ID)
	Predict(Prediction)
	// Show brings a client's world to the tick that it draws, and to the entities that may be bodies there.
	Show(tick uint32, bodies BodyIndex)
}

// Readable is what replication and recording read of a world.
type Readable interface {
	State() *State
	Output() *Output
	// BodyPast returns the history of a server's body, or nil. PastBodies appends, in order, those that have one.
	BodyPast(body ecs.ID) *history.Ring[BodyRecord]
	PastBodies(out []ecs.ID) []ecs.ID
	// Asks reports whether the game has rules of interest, and Interest puts an entity to them.
	Asks() bool
	Interest(player, entity ecs.ID) float32
	// Hidden lists, in order, what line of sight keeps from a player in this send. Any entity
	// after newest was spawned too late to be judged, and waits a send.
	Hidden(player ecs.ID) (hidden []ecs.ID, newest ecs.ID)
	// Incoming appends what a player is to be told is on its way to its character.
	Incoming(player ecs.ID, out []*Incoming) []*Incoming
	// Emerged returns the last tick at which an entity came into an enemy's view.
	Emerged(entity ecs.ID) (tick uint32, ok bool)
	// Judged is good while OnJudge hooks run.
	Judged() *Judged
}

// Seat is a player's connection, as the systems see it.
type Seat interface {
	Records
	// Ran returns the number of the last command taken.
	Ran() uint32
	// Due returns the number of the command that belongs to the present tick.
	Due() uint32
	// Viewed returns the moment that the last command taken saw.
	Viewed() history.Moment
	// RoundTrip returns the connection's, or zero while there is none.
	RoundTrip() time.Duration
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
