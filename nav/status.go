package nav

import "github.com/afterblow/afterblow/internal/nav/steer"

// Status is how a walker is getting on.
type Status struct {
	State State
	// Remaining is about how far the walker has to go, in metres of ordinary ground.
	Remaining float32
	// Unreachable is true if no way leads to its goal. Remaining then counts to the nearest place that it can reach.
	Unreachable bool
	// OnLink is true during a drop, a jump or a ride, when its heading should be left alone.
	OnLink bool
}

// State is what a walker is doing.
type State uint8

const (
	// Idle has nowhere to go, or its target has gone. It makes way for others.
	Idle = State(steer.Idle)
	// Searching stands until its search has finished.
	Searching = State(steer.Searching)
	Moving    = State(steer.Moving)
	// Waiting is in a queue, behind those who surround its target, waits for a lift, or is carried.
	Waiting = State(steer.Waiting)
	// Arrived is near enough. It sets off again if its target moves, or if it is pushed away.
	Arrived = State(steer.Arrived)
	// CutOff has got as near as it can, and goes on if a way opens.
	CutOff = State(steer.CutOff)
	// Stuck has been held for three seconds by something that is not on the surface. It keeps trying.
	Stuck = State(steer.Stuck)
)

func (s State) String() string {
	return [...]string{"idle", "searching", "moving", "waiting", "arrived", "cut off", "stuck"}[s]
}

func statusOf(w *steer.Walker) Status {
	return Status{State(w.State), w.Remaining(), w.Unreachable(), w.OnLink()}
}
