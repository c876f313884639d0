// Package history keeps the recent past in rings indexed by tick.
//
//   - Compare ticks across their wrap: [Since].
//   - Keep a value for each tick: [NewRing], [Ring.Put], [Ring.At].
//   - Find what lies either side of a moment: [Moment], [Ring.Around].
package history

import (
	"math/bits"
	"sync/atomic"
)

// Since returns how far the counter a is ahead of b, negative if it is behind.
// Ticks, commands and snapshots are counted in 32 bits and wrap.
func Since(a, b uint32) int { return int(int32(a - b)) }

// Moment is a time between two ticks.
type Moment struct {
	Tick     uint32
	Fraction float32 // of the way to the next tick, from 0 up to 1
}

// Between returns the moment that lies the fraction t of the way from one tick
// to a later one.
func Between(from, to uint32, t float32) Moment {
	ticks := float32(float32(to-from) * t)
	whole := uint32(ticks)
	return Moment{from + whole, ticks - float32(whole)}
}

// Since returns how many ticks m is ahead of o.
func (m Moment) Since(o Moment) float32 {
	return float32(Since(m.Tick, o.Tick)) + (m.Fraction - o.Fraction)
}

// Ring holds a value for each of the most recent ticks. Ticks may be skipped.
type Ring[T any] struct {
	slots []slot[T]
	// skew turns the ring. Rings of one size lie alike in their pages, so without it
	// a crowd's slots for one tick would all compete for a few sets of the CPU's cache.
	skew uint32
}

var rings atomic.Uint32

type slot[T any] struct {
	tick  uint32
	used  bool
	value T
}

// NewRing returns a ring that spans at least the given number of ticks.
func NewRing[T any](ticks int) *Ring[T] {
	return &Ring[T]{make([]slot[T], 1<<bits.Len(uint(max(ticks, 1)-1))), rings.Add(1)}
}

func (r *Ring[T]) slot(tick uint32) *slot[T] { return &r.slots[(tick+r.skew)&uint32(len(r.slots)-1)] }

// Put claims the place for a tick and returns it. The place still holds what
// an older tick left there, so that the caller can reuse its buffers.
func (r *Ring[T]) Put(tick uint32) *T {
	s := r.slot(tick)
	s.tick, s.used = tick, true
	return &s.value
}

// At returns the value of a tick, or nil if it was never put or has been
// overwritten.
func (r *Ring[T]) At(tick uint32) *T {
	if s := r.slot(tick); s.used && s.tick == tick {
		return &s.value
	}
	return nil
}

// Around returns the nearest ticks at or before m, and at or after it, whose
// values keep accepts, looking at most reach ticks each way.
func (r *Ring[T]) Around(m Moment, reach int, keep func(*T) bool) (before, after uint32, ok bool) {
	seek := func(tick, step uint32) (uint32, bool) {
		for range reach + 1 {
			if v := r.At(tick); v != nil && keep(v) {
				return tick, true
			}
			tick += step
		}
		return 0, false
	}
	if before, ok = seek(m.Tick, ^uint32(0)); !ok {
		return 0, 0, false
	}
	if m.Fraction > 0 {
		m.Tick++
	}
	after, ok = seek(m.Tick, 1)
	return before, after, ok
}
