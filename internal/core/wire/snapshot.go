package wire

import (
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/internal/store"
)

// MaxBaselineAge is how many snapshots back a delta's baseline may be.
const MaxBaselineAge = 63

// SnapshotHeader opens the server's message on the latest lane:
//
//	[number, baseline, ran, lag, buffered, hole, lost, quiet, self, entry...]
//
// Snapshot number n is the state at tick n times the game's SendEvery. An
// entity with no entry is as the client last had it.
type SnapshotHeader struct {
	Number uint32
	// Baseline is how many snapshots back the usual baseline is.
	Baseline int
	// Ran is the last command run. The owner's state is that after it.
	Ran uint32
	// Lag is how many commands the character is behind, and Buffered how many
	// wait in unbroken order.
	Lag, Buffered int
	// Hole is how many are missing after those, if a later one has arrived.
	Hole int
	// Lost is 1 if Ran itself never arrived, 2 if the one before was the last
	// not to, and so on; or 0 if none has been lost lately.
	Lost int
	// Quiet is how many snapshots ago the last batch of events was sent.
	Quiet uint32
	// Self is the client's character, or zero.
	Self ecs.ID
}

// Append starts a message.
func (h *SnapshotHeader) Append(out []int64) []int64 {
	return append(out, int64(h.Number), int64(h.Baseline), int64(h.Ran), int64(h.Lag),
		int64(h.Buffered), int64(h.Hole), int64(h.Lost), int64(h.Quiet), int64(h.Self))
}

// ReadSnapshotHeader reads the start of a message.
func ReadSnapshotHeader(r *Reader) SnapshotHeader {
	count := func() int { return int(r.Within(0, CommandWindow)) }
	return SnapshotHeader{
		Number: r.Uint32(), Baseline: int(r.Within(0, MaxBaselineAge)), Ran: r.Uint32(),
		Lag: count(), Buffered: count(), Hole: count(), Lost: count(), Quiet: r.Uint32(), Self: ecs.ID(r.Uint32()),
	}
}

// Form is what follows an entry's head, which is its entity's ID, less that of
// the entry before, times eight, plus four if it is late, plus the form.
type Form uint8

// The forms of an entry.
const (
	Delta      Form = iota // a delta against the usual baseline
	OlderDelta             // how many snapshots back, then a delta against that one
	Whole                  // a shape, then a delta against zeros
	Removed                // nothing
)

// Head returns the first integer of an entry. A late one has waited its turn ever
// since the entity's last.
func Head(id, previous ecs.ID, form Form, late bool) int64 {
	if late {
		form |= 4
	}
	return int64(id-previous)<<3 | int64(form)
}

// ReadHead reads the first integer of an entry.
func ReadHead(r *Reader, previous ecs.ID) (id ecs.ID, form Form, late bool) {
	head := r.Within(1<<3, int64(^previous)<<3|7)
	return previous + ecs.ID(head>>3), Form(head & 3), head&4 != 0
}

// AppendShape appends what tells a client the layout of a Whole entry:
//
//	audience + 4 * words, word...
//
// The words are the component mask, from the lowest, without trailing zeros.
func (l *Layout) AppendShape(out []int64) []int64 {
	words := l.Mask[:]
	for len(words) > 0 && words[len(words)-1] == 0 {
		words = words[:len(words)-1]
	}
	out = append(out, int64(l.Audience)+4*int64(len(words)))
	for _, word := range words {
		out = append(out, int64(word))
	}
	return out
}

// ReadShape returns the layout of a Whole entry, or nil if the reader fails.
func (ls *Layouts) ReadShape(r *Reader) *Layout {
	var mask store.Mask
	head := r.Within(0, 4*int64(len(mask))+3)
	for i := range head / 4 {
		mask[i] = uint64(r.Next())
	}
	audience := ecs.Visibility(head % 4)
	if audience > ecs.Owner {
		r.Fail("an entry is for an unknown audience")
	}
	if r.Err != nil {
		return nil
	}
	return ls.Get(mask, audience)
}
