package wire

import "math/bits"

// CommandHeader opens a client's message on the latest lane:
//
//	[ack, first, bits(missed, repeated, command...)]
type CommandHeader struct {
	// Ack is the newest snapshot that the client has.
	Ack uint32
	// Missed has bit i set if it lacks snapshot Ack-i. With bit 0 set, it has none.
	Missed uint32
	// First is the number of the first command.
	First uint32
	// Repeated is how many of the commands, from the first, have been sent before.
	Repeated int
}

// fewMissed is the most snapshots that are listed. More go as a mask.
const fewMissed = 5

// Write starts a message, and returns the coder of its commands.
func (h CommandHeader) Write(w *Writer) CommandCoder {
	w.Reset()
	w.counters = [2]uint32{h.Ack, h.First}
	missed := min(bits.OnesCount32(h.Missed), fewMissed+1)
	if w.put(code(uint32(missed), 1)); missed > fewMissed {
		w.put(uint64(h.Missed), 32)
	} else {
		for rest := h.Missed; rest != 0; rest &= rest - 1 {
			w.put(uint64(bits.TrailingZeros32(rest)), 5)
		}
	}
	w.put(code(uint32(h.Repeated), 4))
	return newCommandCoder(h.Ack)
}

// ReadCommandHeader reads the start of a message, and returns the coder of its commands.
func ReadCommandHeader(r *Reader) (CommandHeader, CommandCoder) {
	h := CommandHeader{Ack: r.counters[0], First: r.counters[1]}
	if missed := r.upTo(fewMissed+1, 1, "the count of missed snapshots"); missed > fewMissed {
		h.Missed = uint32(r.fixed(32))
	} else {
		for range missed {
			h.Missed |= 1 << r.fixed(5)
		}
	}
	h.Repeated = int(r.upTo(MaxCommands, 4, "the count of repeated commands"))
	return h, newCommandCoder(h.Ack)
}

// CommandCoder codes each of a message's commands by how it differs from a guess
// made from those before:
//
//	1                            the same as the last
//	0 error... delta             otherwise
//
// The busy fields each have an error, in a code that adapts to the size of their
// last few. The rest are in the delta.
type CommandCoder struct {
	last Command
	// step is how each field that keeps a pace last moved.
	step  [pacedFields]int32
	sends int32 // by which the view last moved, a carry from its fraction apart
	order [busyFields]uint8
	begun bool
}

const (
	pacedFields = CmdSubTick + 1
	busyFields  = CmdStrafe + 1
)

// The orders of the codes: for the first command, for the second that differs,
// and for the fields in the delta.
var (
	firstOrders  = [busyFields]uint8{15, 11, 8, 8, 8, 8}
	secondOrders = [busyFields]uint8{7, 5, 7, 7, 2, 2}
	restOrders   = [commandFields]uint8{CmdViewNewest: 1, CmdViewFrom: 1, CmdViewSpan: 1, CmdActivations: 1, CmdActivationsHigh: 1, CmdHeld: 3, CmdPressed: 3,
		CmdTargetX: 6, CmdTargetY: 6, CmdTargetZ: 6, CmdAxes: 3, 3, 3, 3, 3, 3, 3, 3}
)

func newCommandCoder(ack uint32) CommandCoder {
	return CommandCoder{last: Command{CmdViewNewest: 2, CmdViewFrom: int32(ack - 8), CmdViewSpan: 1}, order: firstOrders}
}

// fractional reports whether a field wraps within a byte.
func fractional(field int) bool { return field == CmdViewFraction || field == CmdSubTick }

// guess returns what a busy field would be at its last pace.
func (c *CommandCoder) guess(field int) int32 {
	if field < pacedFields {
		return c.last[field] + c.step[field]
	}
	return c.last[field]
}

// guessView returns the view's first snapshot, given its new fraction.
func (c *CommandCoder) guessView(fraction int32) int32 {
	if fraction < c.last[CmdViewFraction] {
		return c.last[CmdViewFrom] + c.last[CmdViewSpan] + c.sends
	}
	return c.last[CmdViewFrom] + c.sends
}

// learn takes in a busy field, whose error was coded as u.
func (c *CommandCoder) learn(field int, v int32, u uint32) {
	if !c.begun {
		c.order[field] = secondOrders[field]
	} else if c.order[field] = min((c.order[field]+uint8(bits.Len32(u)))/2, 15); field < pacedFields {
		c.step[field] = v - c.last[field]
	}
	c.last[field] = v
}

// Write adds a command, whose fields are within their limits.
func (c *CommandCoder) Write(w *Writer, cmd *Command) {
	w.reserve(1 + commandFields*longestChange)
	if *cmd == c.last {
		w.put(1, 1)
		return
	}
	w.put(0, 1)
	from := c.guessView(cmd[CmdViewFraction])
	for i, v := range cmd[:busyFields] {
		miss := v - c.guess(i)
		if fractional(i) {
			miss = int32(int8(miss))
		}
		w.put(code(zigzag(miss), c.order[i]))
		c.learn(i, v, zigzag(miss))
	}
	c.last[CmdViewFrom] = from
	next := busyFields
	for i := busyFields; i < commandFields; i++ {
		if d := cmd[i] - c.last[i]; d != 0 {
			w.change(i-next, d, restOrders[i])
			next = i + 1
		}
	}
	w.put(code(endOfDelta, 0))
	c.last = *cmd
	c.finish(from)
}

func (c *CommandCoder) finish(guessedView int32) {
	if c.begun {
		c.sends += c.last[CmdViewFrom] - guessedView
	}
	c.begun = true
}

// Read returns the next command, which is good until the next call.
func (c *CommandCoder) Read(r *Reader, limits *CommandLimits) *Command {
	if r.fixed(1) == 1 {
		return &c.last
	}
	var from int32
	for i := range busyFields {
		u := r.number(c.order[i])
		v := c.guess(i) + unzigzag(u)
		if fractional(i) {
			v = int32(uint8(v))
		}
		if i == CmdViewFraction {
			from = c.guessView(v)
		}
		c.learn(i, v, u)
		limits.check(r, i, v)
	}
	c.last[CmdViewFrom] = from
	for i, ok := r.skipTo(busyFields, commandFields); ok; i, ok = r.skipTo(i+1, commandFields) {
		c.last[i] += r.difference(restOrders[i])
		limits.check(r, i, c.last[i])
	}
	c.finish(from)
	return &c.last
}

func (l *CommandLimits) check(r *Reader, field int, v int32) {
	if v < l.Min[field] || v > l.Max[field] {
		r.Fail("a command's field is out of range")
	}
}
