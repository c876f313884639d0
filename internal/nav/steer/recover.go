package steer

import "github.com/afterblow/afterblow/internal/nav/navmesh"

// Times in seconds.
const (
	// A walker that has made no headway for patience tries something else, and after giveUp it is Stuck.
	patience, giveUp = 0.7, 3
	// pause is about how long one stands in a queue before it tries again, and dodge how long it steps aside.
	pause, dodge = 0.6, 0.3
)

// progress notices a walker that is getting nowhere.
type progress struct {
	// It was at mark at the time marked, and has been held up by no other walker since blocked.
	mark            point
	marked, blocked float64
	// had is how far it had to go then, and side the way that it is going round a crowd, or zero.
	had, side   float32
	crowded     bool
	tries       uint32
	pausedUntil float64
	dodgeUntil  float64
}

// recover returns the velocity to take. One that a crowd holds up stands and waits. One that something
// else does, which the surface does not show, finds its way afresh, steps aside or back, and jumps if it can.
func (c *Crowd) recover(w *Walker, want, velocity point, hindered bool) point {
	here, p := navmesh.Flat(w.Position), &w.progress
	switch {
	case want == (point{}) || w.Speed <= 0 || w.makingRoom || w.link != nil:
		*p = progress{mark: here, had: w.remaining, marked: c.now, blocked: c.now}
		return velocity
	case c.now < p.pausedUntil && hindered:
		p.mark, p.marked, p.blocked = here, c.now, c.now
		return velocity
	case c.now-p.marked < patience || p.side != 0 && c.now-p.marked < 3*patience:
	case here.To(p.mark) > 0.2*patience*want.Len() && (p.side == 0 || max(w.remaining-p.had, p.had-w.remaining) > 1):
		*p, w.State = progress{mark: here, had: w.remaining, marked: c.now, blocked: c.now}, Moving
	case p.crowded:
		*p, w.State = progress{mark: here, had: w.remaining, marked: c.now, blocked: c.now, pausedUntil: c.now + pause*(1+float64(w.serial%8)/4)}, Waiting
	default:
		if p.mark, p.marked, p.tries, p.dodgeUntil = here, c.now, p.tries+1, c.now+dodge; c.now-p.blocked > giveUp {
			w.State = Stuck
		}
		w.stale, w.Jump = true, p.tries > 1 && w.ground.Mesh.Walker.JumpSpeed > 0
	}
	if c.now < p.dodgeUntil && !w.Jump {
		onward := float32(0.2)
		if (p.tries-1)%4 >= 2 { // it may be wedged, with the only way out behind it
			onward = -1
		}
		return want.Left().Scale(float32(int(p.tries+w.serial)%2*2 - 1)).Add(want.Scale(onward))
	}
	return velocity
}
