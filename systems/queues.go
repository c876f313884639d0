package systems

import "github.com/afterblow/afterblow/internal/sim/actor"

// Queues is what one system leaves for a later one. A system that replaces a built-in one
// takes the same queue, and one that wraps it may edit what waits there first.
type Queues struct {
	// Attacks are for afterblow.shots, and Swings for afterblow.swings.
	Attacks Queue[Attack]
	Swings  Queue[Swing]
	// Launches and Arrivals are for afterblow.projectiles, which only a server runs.
	Launches Queue[Flight]
	Arrivals Queue[Arrival]
	// Blows are for afterblow.damage.
	Blows Queue[Blow]
}

// Queues returns the world's.
func (w *World) Queues() *Queues { return &w.queues }

// Queue holds things until a system takes them. If none calls Take in a tick, what waits is dropped.
type Queue[T any] struct {
	// Waiting is in the order of arrival. A system may edit it.
	Waiting []T
	taken   []T
	read    bool
	// taking, if set, is shown what Take is about to return.
	taking func([]T)
}

// Take returns what has been waiting, which is good until the next call. What is added
// meanwhile waits for that.
func (q *Queue[T]) Take() []T {
	if clear(q.taken); q.taking != nil {
		q.taking(q.Waiting)
	}
	q.taken, q.Waiting, q.read = q.Waiting, q.taken[:0], true
	return q.taken
}

func (q *Queue[T]) add(v *T) { q.Waiting = append(q.Waiting, *v) }

// reserve makes room for a busy tick in a small match, which would take minutes to come.
func (q *Queue[T]) reserve(n int) { q.Waiting, q.taken = make([]T, 0, n), make([]T, 0, n) }

// dropped ends a tick, and returns what no system is there to take.
func (q *Queue[T]) dropped() (all []T) {
	if !q.read {
		all = q.Take()
	}
	q.read = false
	return all
}

// endStep empties the queues that nothing takes. Clients are still told where attacks ended.
func (q *Queues) endStep() {
	q.Attacks.dropped()
	q.Swings.dropped()
	q.Arrivals.dropped()
	for _, f := range q.Launches.dropped() {
		f.End()
	}
	for blows := q.Blows.dropped(); len(blows) > 0; blows = blows[1:] {
		blows[0].report(actor.Result{})
	}
}
