package systems

// receiveSystem reads the players' connections: their commands into buffers,
// their messages to the OnMessage hooks, and their comings and goings to OnRoster.
func receiveSystem(w *World) func() { return w.core.Receive }
