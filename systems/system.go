package systems

import "github.com/afterblow/afterblow/ecs"

// System is one entry of the schedule. It has one of Predicted, Server and Shared: a
// constructor that runs once for each match or client.
//
// A system is placed by a stage, by the names of other systems, or by both.
// With no place, a predicted one runs after ecs.Movement, and a server one after
// ecs.Resolve. Systems at the same place run in the order of their declaration.
type System struct {
	Name string
	// Before or After places it next to a stage.
	Before, After ecs.Stage
	// Predicted returns a function that runs once for each command of each
	// character, on the server and on its owner's client. The client runs a
	// command again after a correction, so the function may change only that
	// character's predicted components, and may keep no state of its own.
	Predicted func(*World) func(*Character)
	// Server returns a function that runs once a tick, on the server only, or
	// nil if it needs only hooks. Its closure is the place for a match's state.
	Server func(*World) func()
	// Shared is Server for a function that a client runs too, after each of its own commands, as it
	// does to judge its own shots. It follows the rules for a Predicted one.
	Shared func(*World) func()

	// Follows and Precedes name systems that it runs after, and before. Without a
	// stage, it runs as soon after the first as it can, or else just before the second,
	// or for a predicted one as late as it may.
	Follows, Precedes []string
	// Replaces names a system in whose place it runs. Follows and Precedes may use
	// either name; its time is counted under its own.
	Replaces string
}

// builtIn is the schedule of a game that has no systems. docs/ecs.md says what
// each reads and writes. Those with no constructor here lie in other packages.
var builtIn = []entry{
	{System: System{Name: "afterblow.receive", Server: receiveSystem}, stage: ecs.Input, apart: true, essential: true},
	{System: System{Name: "afterblow.commands", Shared: commandSystem}, stage: ecs.Input, essential: true},
	{System: System{Name: "afterblow.riding", Predicted: ridingSystem}, stage: ecs.Input, charged: ecs.Movement, essential: true},
	{System: System{Name: "afterblow.effects"}, stage: ecs.Ability},
	{System: System{Name: "afterblow.blasts", Predicted: blastSystem}, stage: ecs.Ability},
	{System: System{Name: "afterblow.activations"}, stage: ecs.Ability},
	{System: System{Name: "afterblow.presses"}, stage: ecs.Ability},
	{System: System{Name: "afterblow.movement"}, stage: ecs.Movement},
	{System: System{Name: "afterblow.animation", Predicted: animationSystem}, stage: ecs.Animation},
	{System: System{Name: "afterblow.quantise", Predicted: quantiseSystem}, stage: ecs.Animation, apart: true, essential: true},
	{System: System{Name: "afterblow.history", Server: historySystem}, stage: ecs.Snapshot, essential: true},
	{System: System{Name: "afterblow.bodies", Server: bodySystem}, stage: ecs.Snapshot, essential: true},
	{System: System{Name: "afterblow.poses", Server: poseSystem}, stage: ecs.Snapshot, charged: ecs.Animation},
	{System: System{Name: "afterblow.shots"}, stage: ecs.Rewind},
	{System: System{Name: "afterblow.swings"}, stage: ecs.Rewind},
	{System: System{Name: "afterblow.projectiles"}, stage: ecs.Rewind},
	{System: System{Name: "afterblow.damage"}, stage: ecs.Resolve},
	{System: System{Name: "afterblow.triggers", Server: triggerSystem}, stage: ecs.Resolve},
	{System: System{Name: "afterblow.deaths", Server: deathSystem}, stage: ecs.Resolve},
	{System: System{Name: "afterblow.tags", Server: tagSystem}, stage: ecs.Resolve},
	{System: System{Name: "afterblow.sight", Server: sightSystem}, stage: ecs.Replication, essential: true},
	{System: System{Name: "afterblow.replication", Server: replicationSystem}, stage: ecs.Replication, essential: true},
}

// The systems from the first of these to the second run for each command.
const firstPerCommand, lastPerCommand = "afterblow.commands", "afterblow.quantise"
