package ecs

// Stage is one step of a tick. The zero value names no stage.
type Stage uint8

// The stages, in the order in which they run. The first four run for each
// command, on the server and on the owner's client; the rest for each tick,
// on the server.
const (
	Input       Stage = iota + 1 // takes each character's next command
	Ability                      // cooldowns, casts, combos and effects; queues shots
	Movement                     // the controller, dashes and root motion
	Animation                    // advances the graph, fires notifies, queues swings
	Snapshot                     // records transforms and poses in history
	Rewind                       // judges shots, swings and projectiles against history
	Resolve                      // damage, effects on others, death and triggers
	Replication                  // encodes for each client and hands over to the transport
)

var stageNames = [...]string{"none", "input", "ability", "movement", "animation", "snapshot", "rewind", "resolve", "replication"}

// String returns the stage's name in lower case.
func (s Stage) String() string {
	if int(s) >= len(stageNames) {
		return "unknown"
	}
	return stageNames[s]
}
