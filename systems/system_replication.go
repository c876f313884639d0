package systems

import (
	"github.com/afterblow/afterblow/ecs"
)

// replicationSystem sends each player what it has yet to be told, on every
// SendEvery-th tick.
func replicationSystem(w *World) func() {
	characters := ecs.NewQuery[struct{ *Character }](w.Entities())
	return func() {
		// Tags are sent as they are now, and history must hold what is sent.
		for c := range characters.ByID() {
			c.keepTags()
		}
		w.scene.RecordBodies() // those that are new since the snapshot stage
		w.mendIdentities()     // hooks may have written any
		w.core.Replicate()
	}
}

// receiveSystem reads the players' connections: their commands into buffers,
// their messages to the OnMessage hooks, and their comings and goings to OnRoster.
func receiveSystem(w *World) func() { return w.core.Receive }
