package wire

import (
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/internal/store"
)

// MaxBaselineAge is how many snapshots back a delta's baseline may be.
const MaxBaselineAge = 1<<ageBits - 1

const ageBits = 6

// EarlyUnits is how many of a header's Early make a tick, and MaxEarly its most
// either way.
const (
	EarlyUnits = 8
	MaxEarly   = EarlyUnits * CommandWindow
)

// SnapshotHeader opens the server's message on the latest lane:
//
//	[number, ran, bits(baseline, span, lag, buffered, hole, lost, early, beyond, quiet, self, count, incoming..., entry...)]
//
// Snapshot number n is the state at tick n times the game's SendEvery. An
// entity with no entry is as the client last had it.
type SnapshotHeader struct {
	Number uint32
	// Baseline is how many snapshots back the usual baseline is.
	Baseline int
	// Span is how many snapshots before that the usual second baseline is. It is zero unless there is a crowd.
	Span int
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
	// Early is the least time, in EarlyUnits, by which a command's first send has
	// beaten its tick since the last snapshot. Timed is false if none has come.
	Early int
	Timed bool
	// Beyond is by how many ticks, at the most, a command's view has been older than the
	// rewind cap since the last snapshot.
	Beyond int
	// Quiet is how many snapshots ago the last batch of events was sent.
	Quiet uint32
	// Self is the client's character, or zero.
	Self ecs.ID
	// Incoming is how many blows are listed after the header.
	Incoming int
}

// Write starts a message.
func (h *SnapshotHeader) Write(w *Writer) {
	w.Reset()
	w.counters = [2]uint32{h.Number, h.Ran}
	var early uint32
	if h.Timed {
		early = zigzag(int32(h.Early)) + 1
	}
	w.put(uint64(h.Baseline), ageBits)
	w.put(code(uint32(h.Span), 0))
	w.put(code(uint32(h.Lag), 0))
	w.put(code(uint32(h.Buffered), 2))
	w.put(code(uint32(h.Hole), 0))
	w.put(code(uint32(h.Lost), 0))
	w.put(code(early, 5))
	w.put(code(uint32(h.Beyond), 0))
	w.put(code(h.Quiet, 1))
	w.put(code(uint32(h.Self), 4))
	w.put(code(uint32(h.Incoming), 0))
}

// ReadSnapshotHeader reads the start of a message.
func ReadSnapshotHeader(r *Reader) SnapshotHeader {
	count := func(order uint8) int { return int(r.upTo(CommandWindow, order, "a count of commands")) }
	h := SnapshotHeader{
		Number: r.counters[0], Ran: r.counters[1], Baseline: int(r.fixed(ageBits)), Span: int(r.upTo(MaxSpan, 0, "the span of two baselines")),
		Lag: count(0), Buffered: count(2), Hole: count(0), Lost: count(0),
	}
	if early := r.upTo(2*MaxEarly+1, 5, "how early commands came"); early > 0 {
		h.Early, h.Timed = int(unzigzag(early-1)), true
	}
	h.Beyond = count(0)
	h.Quiet, h.Self = r.number(1), ecs.ID(r.number(4))
	h.Incoming = int(r.upTo(MaxIncoming, 0, "the count of incoming blows"))
	return h
}

// Form is what an entry holds.
type Form uint8

// The forms of an entry.
const (
	Delta      Form = iota // a delta against the usual baseline
	OlderDelta             // how many snapshots back, then a delta against that one
	Whole                  // a shape, then a delta against zeros
	Removed                // nothing

	// Slowing is added to the form of a character's entry, to say that the gap between its updates is about to double.
	Slowing Form = 8
)

// WriteHead starts an entry with how many IDs lie between its entity's and that
// of the entry before. Then comes 1 for a Delta that is not late, or else 0, a bit
// for late and two for the form. A late entry has waited its turn ever since the
// entity's last. Most in a crowd have, so in a snapshot with a Span the caller inverts that for a Delta.
// No removal is late, so those three bits stand for Slowing, and the entry's own three follow.
func WriteHead(w *Writer, id, previous ecs.ID, form Form, late bool) {
	v, n := code(uint32(id-previous-1), 1)
	if late {
		form |= 4
	}
	if form == Delta {
		w.fixed(v<<1|1, n+1)
	} else if form&Slowing != 0 {
		w.fixed(v<<4|uint64(Removed|4), n+4)
		w.fixed(uint64(form&^Slowing), 3)
	} else {
		w.fixed(v<<4|uint64(form), n+4)
	}
}

// ReadHead reads the start of an entry.
func ReadHead(r *Reader, previous ecs.ID) (id ecs.ID, form Form, late bool) {
	if id = previous + 1 + ecs.ID(r.number(1)); id <= previous {
		r.Fail("an entity's ID has over 32 bits")
	}
	if r.fixed(1) == 0 {
		form = Form(r.fixed(3))
	}
	if form == Removed|4 {
		form = Form(r.fixed(3)) | Slowing
	}
	return id, form &^ 4, form&4 != 0
}

// WriteAge adds how many snapshots back the baseline of an OlderDelta is.
func WriteAge(w *Writer, age int) { w.fixed(uint64(age), ageBits) }

// ReadAge reads what WriteAge added.
func ReadAge(r *Reader) int { return int(r.fixed(ageBits)) }

// WriteShape adds what tells a client the layout of a Whole entry: the audience
// in two bits, then the components, as the skips of a delta.
func (l *Layout) WriteShape(w *Writer) {
	w.fixed(uint64(l.Audience), 2)
	next := 0
	for i := range l.Mask.All() {
		w.number(skipOver(i-next), 0)
		next = i + 1
	}
	w.number(endOfDelta, 0)
}

// ReadShape returns the layout of a Whole entry, or nil if the reader fails.
func (ls *Layouts) ReadShape(r *Reader) *Layout {
	var mask store.Mask
	audience := ecs.Visibility(r.fixed(2))
	if audience > ecs.Owner {
		r.Fail("an entry is for an unknown audience")
	}
	const components = len(store.Pointers{})
	for i, ok := r.skipTo(0, components); ok; i, ok = r.skipTo(i+1, components) {
		mask = mask.With(i)
	}
	if r.Err != nil {
		return nil
	}
	return ls.Get(mask, audience)
}
