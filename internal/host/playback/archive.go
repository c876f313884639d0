// Package playback shows a match to those who watch it: kill-cams, followed teammates and
// spectators. Replication adds a sample of each send to an [Archive], from which all are made.
package playback

import (
	"cmp"
	"math/bits"
	"slices"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
)

const (
	// keyInterval is the most time between two samples at which a playback can begin.
	keyInterval = 500 * time.Millisecond
	// lead is how long before its start a kill-cam's playback begins, as its subject drew the past.
	lead = 250 * time.Millisecond
)

// Archive is the recent sends, as every audience would have had them, and the spectators.
type Archive struct {
	rules    *rules.Rules
	settings *afterblow.Settings
	samples  *history.Ring[Sample] // by the send's number
	latest   *Sample
	// is and was are the entities of the latest sample, and of the one before.
	is, was []Entity
	changes changes
	// following is true while a player is following another.
	following  bool
	spectators spectators

	// These are shared by the showings.
	writer               wire.Writer
	batch                wire.Batch
	encoder, partEncoder wire.Encoder
}

// Sample is one send.
type Sample struct {
	Number uint32
	// Key is true if every row is there whole.
	Key bool
	// Entities is in order of ID. Only the latest sample has it, and the rest their changes.
	Entities []Entity
	changes  changes
	Bits     wire.Writer
	Views    []wire.Viewpoint
	Events   []engine.Event
}

// Entity is one in a sample.
type Entity struct {
	ID, Owner ecs.ID
	// Shooter is whose attack a projectile is.
	Shooter           ecs.ID
	Team              uint8
	Global, Character bool
	Rows              [ecs.ServerOnly]Row
}

// Row is an entity for one audience, or has no Layout if that is sent nothing.
type Row struct {
	Layout *wire.Layout
	// Delta is against the sample before, and empty if nothing changed. Whole is empty
	// except in a key sample, and for a row that is New.
	Delta, Whole wire.Run
	New          bool
}

// New returns an empty archive.
func New(r *rules.Rules, settings *afterblow.Settings) *Archive {
	return &Archive{rules: r, settings: settings}
}

func (a *Archive) sends(d time.Duration) int { return max(a.rules.Ticks(d)/a.rules.SendEvery, 1) }

// keyDue reports whether a send's sample is one of the regular key samples. They come a power of two apart,
// which puts them, large as they are, in the same few places of the ring.
func (a *Archive) keyDue(number uint32) bool {
	return number%(1<<(bits.Len(uint(a.sends(keyInterval)))-1)) == 0
}

// Wanted reports whether to add samples: in a game with a kill-cam, or while someone may be watching.
func (a *Archive) Wanted() bool {
	return a.rules.KillCamTicks > 0 || a.following || a.spectators.open(a.settings)
}

// Add returns the sample of a send, for the caller to fill and Keep, with room for so many of each thing.
func (a *Archive) Add(number uint32, entities, players, events int) *Sample {
	if a.samples == nil {
		length := 1
		if a.rules.KillCamTicks > 0 {
			length = a.rules.KillCamTicks/a.rules.SendEvery + a.sends(2*keyInterval+lead)
		}
		a.samples = history.NewRing[Sample](length)
	}
	if a.latest != nil {
		a.latest.Entities = nil
	}
	t := a.samples.Put(number)
	// One who follows a player must have each enemy from the send in which it is revealed.
	t.Number, t.Key, a.following, a.latest = number, a.following || a.keyDue(number), false, t
	t.Entities, t.Views = room(a.was, entities), room(t.Views, players)
	// Sized by its own send alone, each sample of the ring would grow on the day that a busy one fell to it.
	t.Events = room(t.Events, max(events, players))
	return t
}

// Keep ends the latest sample.
func (a *Archive) Keep() {
	t := a.latest
	if a.was, a.is = a.is, t.Entities; a.rules.KillCamTicks > 0 {
		a.changes.find(a.was, a.is)
		t.changes.keep(&a.changes, len(a.is))
	}
}

// room empties a slice of a sample, and sees that it holds n with some to spare.
func room[T any](s []T, n int) []T {
	if cap(s) < n {
		return slices.Grow(s[:0], n+max(n/2, 4))
	}
	return s[:0]
}

// keyBefore returns the last key sample up to one, or else the first that is kept.
func (a *Archive) keyBefore(number, latest uint32) uint32 {
	found := latest + 1
	for n := latest; a.samples != nil && a.samples.At(n) != nil && history.Since(found, number) > 0; n-- {
		if a.samples.At(n).Key || a.samples.At(n-1) == nil {
			found = n
		}
	}
	return found
}

// firstWith returns the first sample, from one on, that a playback can show an entity in, or else the one after latest.
func (a *Archive) firstWith(id ecs.ID, from, latest uint32) uint32 {
	n := a.keyBefore(from, latest)
	for ; n != latest+1; n++ {
		whole := a.samples.At(n).changes.whole
		i, ok := slices.BinarySearchFunc(whole, id, func(e Entity, id ecs.ID) int { return cmp.Compare(e.ID, id) })
		if ok && whole[i].Rows[ecs.Owner].Whole.Len() > 0 {
			break
		}
	}
	return from + uint32(max(history.Since(n, from), 0))
}
