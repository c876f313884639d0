package wire

import (
	"bytes"
	"math"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/internal/store"
)

// packed is a message as package cbor sees it.
type packed struct {
	_             struct{} `cbor:",toarray"`
	First, Second uint32
	Bits          []byte
}

var anyUint32 = rapid.OneOf(rapid.Uint32(), rapid.SampledFrom([]uint32{0, 23, 24, 255, 256, 65535, 65536, math.MaxUint32}))

func TestNumbersOfAnyOrderSurviveACopyAndAreCBOR(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var first, w Writer
		first.Reset()
		w.Reset()
		w.counters = [2]uint32{anyUint32.Draw(t, "first"), anyUint32.Draw(t, "second")}
		numbers := rapid.SliceOfN(anyUint32, 0, 2000).Draw(t, "numbers")
		order := func(i int) uint8 { return uint8((i + int(w.counters[0]%32)) % 32) }
		for i, u := range numbers {
			start := first.end
			if first.number(u, order(i)); first.since(start).Len() > longestCode {
				t.Fatalf("%d takes %d bits at order %d", u, first.since(start).Len(), order(i))
			}
		}
		w.fixed(5, 3)
		w.Copy(&first, first.since(8*envelope))
		data := w.Bytes()
		var plain packed
		if err := Decode(data, &plain); err != nil || !bytes.Equal(must(encoding.Marshal(plain)), data) || [2]uint32{plain.First, plain.Second} != w.counters {
			t.Fatalf("package cbor reads %x as %v, %v", data, plain, err)
		}
		if spare := w.Size() - len(data); spare < 0 || spare > 2 {
			t.Fatalf("Size is %d of %d bytes", w.Size(), len(data))
		}
		var r Reader
		r.Reset(data)
		r.fixed(3)
		for i, u := range numbers {
			if more, got := r.More(), r.number(order(i)); got != u || !more {
				t.Fatalf("number %d is %d, not %d", i, got, u)
			}
		}
		if r.Err != nil || r.More() {
			t.Fatalf("at the end: %v, and More is %v", r.Err, r.More())
		}
	})
}

// openLimits lets the target and the axes take any value too.
func openLimits() CommandLimits {
	limits := NewCommandLimits()
	for i := CmdTargetX; i < commandFields; i++ {
		limits.Min[i], limits.Max[i] = math.MinInt32, math.MaxInt32
	}
	return limits
}

func writeCommands(h CommandHeader, commands []Command) []byte {
	var w Writer
	coder := h.Write(&w)
	for i := range commands {
		coder.Write(&w, &commands[i])
	}
	return w.Bytes()
}

func readCommands(data []byte, limits *CommandLimits) (h CommandHeader, commands []Command, err error) {
	var r Reader
	r.Reset(data)
	h, coder := ReadCommandHeader(&r)
	for r.More() {
		commands = append(commands, *coder.Read(&r, limits))
	}
	return h, commands, r.Err
}

func TestCommandsArriveAsTheyWereMade(t *testing.T) {
	limits := openLimits()
	rapid.Check(t, func(t *rapid.T) {
		h := CommandHeader{anyUint32.Draw(t, "ack"), anyUint32.Draw(t, "missed"), anyUint32.Draw(t, "first"), rapid.IntRange(0, MaxCommands).Draw(t, "repeated")}
		var cmd Command
		var commands []Command
		for range rapid.IntRange(0, 20).Draw(t, "commands") {
			for _, i := range rapid.SliceOf(rapid.IntRange(0, commandFields-1)).Draw(t, "fields") {
				cmd[i] = rapid.Int32Range(limits.Min[i], limits.Max[i]).Draw(t, "value")
			}
			commands = append(commands, cmd)
		}
		if header, got, err := readCommands(writeCommands(h, commands), &limits); err != nil || header != h || !slices.Equal(got, commands) {
			t.Fatalf("read %v, %v, %v", header, got, err)
		}
	})
}

func TestFieldPastItsLimitIsRefused(t *testing.T) {
	limits := NewCommandLimits()
	for i := range commandFields {
		if fractional(i) || limits.Max[i] == math.MaxInt32 {
			continue // no value of these is out of range
		}
		for _, v := range []int32{limits.Min[i] - 1, limits.Max[i] + 1} {
			commands := make([]Command, 2)
			commands[1][i] = v
			if _, _, err := readCommands(writeCommands(CommandHeader{}, commands), &limits); err == nil {
				t.Errorf("field %d was let through at %d", i, v)
			}
		}
	}
}

// snapshot is what a client makes of a message, with every baseline all zeros.
type snapshot struct {
	SnapshotHeader
	entries []entry
}

type entry struct {
	id     ecs.ID
	form   Form
	late   bool
	age    int
	layout *Layout
	row    []int32
}

// everyKind has two components, with a column of each kind at three orders.
func everyKind() *Layouts {
	var columns []Column
	for i := range 42 {
		columns = append(columns, Column{Component: i % 2, Kind: Kind(i % 7), Order: uint8(i % 3 * 10), Step: 1})
	}
	return &Layouts{Schema: NewSchema([]ecs.Component{{}, {}}, columns)}
}

func (s *snapshot) write() []byte {
	var w Writer
	var previous ecs.ID
	s.Write(&w)
	for _, e := range s.entries {
		WriteHead(&w, e.id, previous, e.form, e.late)
		if previous = e.id; e.form == OlderDelta {
			WriteAge(&w, e.age)
		} else if e.form == Whole {
			e.layout.WriteShape(&w)
		}
		if e.form != Removed {
			e.layout.WriteDelta(&w, nil, e.row)
		}
	}
	return w.Bytes()
}

func readSnapshot(data []byte, layouts *Layouts) (s snapshot, err error) {
	var r Reader
	r.Reset(data)
	s.SnapshotHeader = ReadSnapshotHeader(&r)
	for id := ecs.ID(0); r.More(); {
		e := entry{layout: layouts.Get(store.MaskOf(0, 1), ecs.Everyone)}
		e.id, e.form, e.late = ReadHead(&r, id)
		if id = e.id; e.form == OlderDelta {
			e.age = ReadAge(&r)
		} else if e.form == Whole {
			e.layout = layouts.ReadShape(&r)
		}
		if e.form != Removed && r.Err == nil {
			e.row = make([]int32, len(e.layout.Columns))
			e.layout.ReadDelta(&r, e.row)
		}
		s.entries = append(s.entries, e)
	}
	return s, r.Err
}

func someSnapshot(layouts *Layouts) snapshot {
	both, one := layouts.Get(store.MaskOf(0, 1), ecs.Everyone), layouts.Get(store.MaskOf(1), ecs.Everyone)
	row := func(l *Layout, step int, v int32) []int32 {
		row := make([]int32, len(l.Columns))
		for i := 0; i < len(row); i += step {
			row[i] = l.cells[i].wrap(v)
		}
		return row
	}
	return snapshot{
		SnapshotHeader{Number: 1 << 31, Baseline: MaxBaselineAge, Ran: 300, Lag: 1, Buffered: CommandWindow, Hole: 3, Lost: 4, Early: -MaxEarly, Timed: true, Beyond: 7, Quiet: 9, Self: 2},
		[]entry{
			{1, Delta, false, 0, both, row(both, 1, math.MinInt32)},
			{2, Whole, false, 0, one, row(one, 2, -1)},
			{70, OlderDelta, true, 17, both, row(both, 41, math.MaxInt32)},
			{71, Delta | Slowing, true, 0, both, row(both, 3, 4)},
			{math.MaxUint32, Removed, false, 0, both, nil},
		},
	}
}

func TestSnapshotArrivesAsItWasMade(t *testing.T) {
	layouts := everyKind()
	want := someSnapshot(layouts)
	if got, err := readSnapshot(want.write(), layouts); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("read %v, %v; want %v", got, err, want)
	}
}

// Whatever is accepted is the same CBOR to package cbor, lies within its limits,
// and is read back the same once it has been written again.
func FuzzPackedMessages(f *testing.F) {
	layouts, limits := everyKind(), NewCommandLimits()
	s := someSnapshot(layouts)
	f.Add(s.write())
	f.Add(writeCommands(CommandHeader{9, 6, 100, 1}, []Command{{CmdYaw: 900, CmdHeld: 4}, {CmdYaw: 950, CmdViewFraction: 7}, Neutral, Neutral}))
	for _, seed := range []string{"", "\x83", "\x83\x00\x00\x40", "\x83\x00\x00\x42\x00", "\x9f\x00\x00\x40\xff", "\x83\x1b\x00\x00\x00\x01\x00\x00\x00\x00\x00\x40"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var r Reader
		var plain packed
		if r.Reset(data); r.Err == nil {
			if err := Decode(data, &plain); err != nil || r.counters != [2]uint32{plain.First, plain.Second} || !bytes.Equal(r.buf[:r.end/8], plain.Bits) {
				t.Fatalf("package cbor reads %x as %v, %v", data, plain, err)
			}
		}
		if h, commands, err := readCommands(data, &limits); err == nil {
			for _, cmd := range commands {
				for i, v := range cmd {
					if v < limits.Min[i] || v > limits.Max[i] {
						t.Fatalf("field %d is %d", i, v)
					}
				}
			}
			if header, again, err := readCommands(writeCommands(h, commands), &limits); err != nil || header != h || !slices.Equal(again, commands) {
				t.Fatalf("%v, %v became %v, %v, %v", h, commands, header, again, err)
			}
		}
		if s, err := readSnapshot(data, layouts); err == nil {
			if again, err := readSnapshot(s.write(), layouts); err != nil || !reflect.DeepEqual(again, s) {
				t.Fatalf("%v became %v, %v", s, again, err)
			}
		}
	})
}
