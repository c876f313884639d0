// Package simlink is a deterministic network link in virtual time. A Clock and
// every Conn on it belong to one goroutine, and the same seed gives the same
// run. In steady state nothing allocates.
package simlink

import "time"

var epoch = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)

// Clock is virtual time, which moves only in Advance.
type Clock struct {
	now    time.Duration // since epoch
	timers schedule[timer]
	made   uint64
}

type timer struct {
	period time.Duration
	f      func() bool
}

// NewClock returns a clock at a fixed date.
func NewClock() *Clock { return &Clock{} }

// Now returns the virtual time. Inside a timer, that is the time it was due.
func (c *Clock) Now() time.Time { return epoch.Add(c.now) }

// Every calls f at each multiple of d from now, until f returns false. It
// panics unless d is positive.
func (c *Clock) Every(d time.Duration, f func() bool) {
	if d <= 0 {
		panic("simlink: a timer's period must be positive")
	}
	c.made++
	c.timers.push(entry[timer]{c.now + d, c.made, timer{d, f}})
}

// Advance moves time on by d and runs the timers that fall due: in time order,
// and those due together in the order of their creation.
func (c *Clock) Advance(d time.Duration) {
	end := c.now + d
	for c.timers.due(end) {
		t := c.timers.pop()
		c.now = t.at
		if t.value.f() {
			t.at += t.value.period
			c.timers.push(t)
		}
	}
	c.now = max(c.now, end)
}

type entry[T any] struct {
	at    time.Duration
	order uint64 // breaks ties
	value T
}

// schedule is a binary heap, earliest first. container/heap would allocate on
// each push.
type schedule[T any] []entry[T]

func (s schedule[T]) due(now time.Duration) bool { return len(s) > 0 && s[0].at <= now }

func (s schedule[T]) before(i, j int) bool {
	return s[i].at < s[j].at || s[i].at == s[j].at && s[i].order < s[j].order
}

func (s *schedule[T]) push(e entry[T]) {
	*s = append(*s, e)
	h := *s
	for i := len(h) - 1; i > 0 && h.before(i, (i-1)/2); i = (i - 1) / 2 {
		h[i], h[(i-1)/2] = h[(i-1)/2], h[i]
	}
}

func (s *schedule[T]) pop() entry[T] {
	h, last := *s, len(*s)-1
	first := h[0]
	h[0], h[last] = h[last], entry[T]{}
	h = h[:last]
	*s = h
	for i := 0; ; {
		child := 2*i + 1
		if child+1 < last && h.before(child+1, child) {
			child++
		}
		if child >= last || !h.before(child, i) {
			return first
		}
		h[i], h[child] = h[child], h[i]
		i = child
	}
}
