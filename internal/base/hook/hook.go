// Package hook calls a game's code. It knows which system is running, so that a
// panic or a mistake is blamed on it, and it bounds what hooks set off.
package hook

import "fmt"

const (
	// MaxDepth is how deeply hooks may nest.
	MaxDepth = 256
	// MaxChained is how often in a tick hooks may run inside two or more others.
	// That is where work can grow without a loop in the game's own code.
	MaxChained = 10_000
)

// Caller belongs to one world.
type Caller struct {
	// Running names the system in progress, or the one that added the running hook.
	Running string
	// Report, if set, is told of the first mistake of each sort in each system.
	Report func(system, cause string)
	// Mistakes counts them all.
	Mistakes uint64

	depth, chained int
	reported       map[[2]string]bool
}

// Mistake blames the running system for something that was not done.
func (c *Caller) Mistake(format string, args ...any) {
	c.Mistakes++
	key := [2]string{c.Running, format}
	if c.Report == nil || c.reported[key] {
		return
	}
	if c.reported == nil {
		c.reported = map[[2]string]bool{}
	}
	c.reported[key] = true
	c.Report(c.Running, fmt.Sprintf(format, args...))
}

// Renew starts a tick's allowance.
func (c *Caller) Renew() { c.chained = 0 }

// Allows reports whether another hook may run now. If not, it is a mistake.
func (c *Caller) Allows() bool {
	switch {
	case c.depth >= MaxDepth:
		c.Mistake("its hooks set each other off %d deep, so the chain was cut", MaxDepth)
	case c.depth >= 2 && c.chained >= MaxChained:
		c.Mistake("its hooks set each other off %d times in one tick, so the chain was cut", MaxChained)
	default:
		return true
	}
	return false
}

// List is the hooks for one occasion, in the order in which they were added.
type List[F any] []entry[F]

type entry[F any] struct {
	system string
	f      F
}

// Add appends a function of the running system.
func (l *List[F]) Add(c *Caller, f F) { *l = append(*l, entry[F]{c.Running, f}) }

// Call hands each function to run, unless the caller allows no more.
func (l List[F]) Call(c *Caller, run func(F)) {
	if len(l) > 0 && c.Allows() {
		l.Always(c, run)
	}
}

// Always is Call for news that must not be lost, and whose cause is bounded.
func (l List[F]) Always(c *Caller, run func(F)) {
	was := c.Running
	if c.depth++; c.depth > 2 {
		c.chained++
	}
	for _, each := range l {
		c.Running = each.system
		run(each.f)
	}
	c.depth--
	c.Running = was
}
