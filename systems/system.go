package systems

import (
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/internal/sim/schedule"
)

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
	// either name; its time is counted under its own. Clients do not run a Server one, even in place of one that they ran.
	Replaces string
}

// builtIn is the schedule of a game that has no systems. docs/internals/schedule.md says what
// each reads and writes. Those with no constructor here lie in other packages.
var builtIn = []struct {
	System
	slot schedule.Slot
}{
	{System{Name: "afterblow.receive", Server: receiveSystem}, schedule.Slot{Stage: ecs.Input, Apart: true, Essential: true}},
	{System{Name: "afterblow.commands", Shared: commandSystem}, schedule.Slot{Stage: ecs.Input, Essential: true}},
	{System{Name: "afterblow.riding", Predicted: ridingSystem}, schedule.Slot{Stage: ecs.Input, Charged: ecs.Movement, Essential: true}},
	{System{Name: "afterblow.incoming", Predicted: incomingSystem}, schedule.Slot{Stage: ecs.Input, Charged: ecs.Rewind, Essential: true, Idles: true}},
	{System{Name: "afterblow.bend", Predicted: bendSystem}, schedule.Slot{Stage: ecs.Ability, Charged: ecs.Movement, Idles: true}},
	{System{Name: "afterblow.effects"}, schedule.Slot{Stage: ecs.Ability, Idles: true}},
	{System{Name: "afterblow.zones", Predicted: zoneSystem}, schedule.Slot{Stage: ecs.Ability, Idles: true}},
	{System{Name: "afterblow.blasts", Predicted: blastSystem}, schedule.Slot{Stage: ecs.Ability}},
	{System{Name: "afterblow.activations"}, schedule.Slot{Stage: ecs.Ability, Idles: true}},
	{System{Name: "afterblow.presses"}, schedule.Slot{Stage: ecs.Ability, Idles: true}},
	{System{Name: "afterblow.warp", Predicted: warpSystem}, schedule.Slot{Stage: ecs.Movement, Idles: true}},
	{System{Name: "afterblow.modes"}, schedule.Slot{Stage: ecs.Movement, Idles: true}},
	{System{Name: "afterblow.movement"}, schedule.Slot{Stage: ecs.Movement, Idles: true}},
	{System{Name: "afterblow.animation", Predicted: animationSystem}, schedule.Slot{Stage: ecs.Animation}},
	{System{Name: "afterblow.quantise", Predicted: quantiseSystem}, schedule.Slot{Stage: ecs.Animation, Apart: true, Essential: true}},
	{System{Name: "afterblow.history", Server: historySystem}, schedule.Slot{Stage: ecs.Snapshot, Essential: true}},
	{System{Name: "afterblow.bodies", Server: bodySystem}, schedule.Slot{Stage: ecs.Snapshot, Essential: true}},
	{System{Name: "afterblow.poses", Server: poseSystem}, schedule.Slot{Stage: ecs.Snapshot, Charged: ecs.Animation}},
	{System{Name: "afterblow.shots"}, schedule.Slot{Stage: ecs.Rewind}},
	{System{Name: "afterblow.swings"}, schedule.Slot{Stage: ecs.Rewind}},
	{System{Name: "afterblow.projectiles"}, schedule.Slot{Stage: ecs.Rewind}},
	{System{Name: "afterblow.overdue", Server: overdueSystem}, schedule.Slot{Stage: ecs.Rewind, Essential: true}},
	{System{Name: "afterblow.damage"}, schedule.Slot{Stage: ecs.Resolve}},
	{System{Name: "afterblow.completions", Server: completionSystem}, schedule.Slot{Stage: ecs.Resolve}},
	{System{Name: "afterblow.triggers", Server: triggerSystem}, schedule.Slot{Stage: ecs.Resolve}},
	{System{Name: "afterblow.deaths", Server: deathSystem}, schedule.Slot{Stage: ecs.Resolve}},
	{System{Name: "afterblow.tags", Server: tagSystem}, schedule.Slot{Stage: ecs.Resolve}},
	{System{Name: "afterblow.sight", Server: sightSystem}, schedule.Slot{Stage: ecs.Replication, Essential: true}},
	{System{Name: "afterblow.replication", Server: replicationSystem}, schedule.Slot{Stage: ecs.Replication, Essential: true}},
}

// ridingSystem brings a character to where the bodies have taken it since its last command's view.
func ridingSystem(*World) func(*Character) { return func(c *Character) { c.actor.Ride() } }

// historySystem writes each character into history.
func historySystem(w *World) func() { return w.scene.RecordCharacters }

// poseSystem evaluates a share of the poses, in every-Nth rewind.
func poseSystem(w *World) func() { return w.scene.EvaluatePoses }

// zoneSystem gives and takes the effects of zones.
func zoneSystem(w *World) func(*Character) {
	if len(w.rules.Zones) == 0 {
		return nil
	}
	return func(c *Character) { c.actor.MeetZones() }
}

// quantiseSystem ends a command.
func quantiseSystem(*World) func(*Character) { return func(c *Character) { c.actor.EndCommand() } }
