package nettest

import (
	"encoding/binary"
	"iter"
	"math/rand/v2"
	"runtime"
	"testing"

	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/game/compile"
	"github.com/afterblow/afterblow/internal/host/match"
	"github.com/afterblow/afterblow/internal/store"
	"github.com/afterblow/afterblow/internal/test/simlink"
	"github.com/afterblow/afterblow/systems"
	"github.com/afterblow/afterblow/transport"
)

// A script is a run of steps: a byte for the kind and the ticks to wait, a
// length, and a payload. Integers are varints, so that a mutation changes a
// value more often than it breaks the CBOR.
const (
	rawOrdered = iota
	rawLatest
	packedLatest // two counters, then the bits
	special      // what each target says
)

type step struct {
	kind, wait int
	payload    []byte
}

func (s step) append(script []byte) []byte {
	return append(binary.AppendUvarint(append(script, byte(s.wait<<2|s.kind)), uint64(len(s.payload))), s.payload...)
}

func steps(script []byte) iter.Seq[step] {
	return func(yield func(step) bool) {
		for i := 0; i < 48 && len(script) > 1; i++ {
			length, n := binary.Uvarint(script[1:])
			head, rest := script[0], script[1+max(n, 1):]
			length = min(length, uint64(len(rest)))
			if script = rest[length:]; !yield(step{int(head & 3), int(head >> 2), rest[:length]}) {
				return
			}
		}
	}
}

func varints(all ...int64) (out []byte) {
	for _, v := range all {
		out = binary.AppendVarint(out, v)
	}
	return out
}

func (s step) ints() (all []int64) {
	for rest := s.payload; ; {
		v, n := binary.Varint(rest)
		if n <= 0 {
			return all
		}
		all, rest = append(all, v), rest[n:]
	}
}

func (s step) send(conn transport.Conn) {
	switch s.kind {
	case rawOrdered:
		conn.Send(transport.Ordered, s.payload)
	case rawLatest:
		conn.Send(transport.Unordered, s.payload)
	case packedLatest:
		first, n := binary.Varint(s.payload)
		second, m := binary.Varint(s.payload[max(n, 0):])
		conn.Send(transport.Unordered, encode(packed{First: uint32(first), Second: uint32(second), Bits: s.payload[max(n, 0)+max(m, 0):]}))
	}
}

// fuzzRig has a monster to hit, and answers each Say with a Point.
func fuzzRig(t testing.TB) *rig {
	r := newRig(t, newGame(30), match.Config{})
	r.World().SpawnCharacter(systems.Spawn{Position: geom.Vec3{Z: 1.5}})
	ecs.Set(r.entities(), r.prop(geom.Vec3{}, 7), Leash{2})
	systems.OnMessage(r.World(), func(_ *systems.Player, m Say) { systems.Send(r.World(), nil, Point{At: m.About, Note: m.Text}) })
	return r
}

// recordPlay returns both sides of a short honest session, as scripts.
func recordPlay(t testing.TB, from float32) (up, down []byte) {
	r := fuzzRig(t)
	tap := func(script *[]byte) func(transport.Delivery, []byte) bool {
		return func(how transport.Delivery, data []byte) bool {
			s := step{rawOrdered, 0, data}
			if how != transport.Ordered {
				p := unpack(data)
				s = step{packedLatest, 2, append(varints(int64(p.First), int64(p.Second)), p.Bits...)}
			}
			*script = s.append(*script)
			return false
		}
	}
	p := r.connect(transport.Link{}, client.Config{})
	up = step{rawOrdered, 1, encode(wire.Hello{Protocol: wire.Protocol, Rules: r.rules.Hash[:], Name: "fuzz"})}.append(nil)
	p.near.Filter, p.far.Filter = tap(&up), tap(&down)
	p.onFrame = func(*client.Frame) { brawl(from+r.seconds(), &p.in) }
	r.ticks(10)
	if err := client.Send(p.Client, Say{"hello", 2, 1}); err != nil {
		t.Fatal(err)
	}
	r.ticks(20)
	return up, down
}

// withinMemory fails if f allocates more than any script has a use for.
func withinMemory(t *testing.T, f func()) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	between(t, "MB allocated", (after.TotalAlloc-before.TotalAlloc)>>20, 0, 256)
}

// A special step hangs up, and the next step is on a new connection.
func FuzzWhatAClientSends(f *testing.F) {
	for _, from := range []float32{0, 0.7, 1.5} {
		up, _ := recordPlay(f, from)
		f.Add(up)
		f.Add(append(step{special, 9, nil}.append(up), up...))
	}
	f.Fuzz(func(t *testing.T, script []byte) {
		withinMemory(t, func() {
			r := fuzzRig(t)
			conn, _ := r.dial(transport.Link{})
			r.ticks(1)
			honest := r.connect(transport.Link{}, client.Config{})
			honest.brawling = true
			for s := range steps(script) {
				if s.send(conn); s.kind == special {
					conn.Close(transport.Code(len(s.payload)), string(s.payload))
					conn, _ = r.dial(transport.Link{})
				}
				r.ticks(s.wait % 16)
			}
			r.ticks(10)
			honest.undisturbed()
			want(t, "the honest player is playing", honest.frame.Self != nil, true)
		})
	})
}

// forgery makes well-formed snapshots of a match, a player, its character and
// another, with any values in their columns.
type forgery struct {
	layouts [4]*wire.Layout
	rows    [4][]int32
}

func newForgery(g *compile.Game) *forgery {
	f, layouts := &forgery{}, wire.Layouts{Schema: g.Schema}
	character := g.Predicted.With(rules.Identity)
	f.layouts = [4]*wire.Layout{
		layouts.Get(store.MaskOf(rules.MatchState, rules.Projectile), ecs.Everyone), layouts.Get(store.MaskOf(rules.PlayerState, rules.Identity), ecs.Owner),
		layouts.Get(character, ecs.Owner), layouts.Get(character, ecs.Everyone),
	}
	for i, l := range f.layouts {
		f.rows[i] = make([]int32, len(l.Columns))
	}
	return f
}

// snapshot takes a number and a command, then pairs of a column and a value.
func (f *forgery) snapshot(edits []int64) []byte {
	edits = append(edits, 0, 0)
	h := wire.SnapshotHeader{Number: uint32(edits[0]), Ran: uint32(edits[1]), Self: 3}
	for edits = edits[2:]; len(edits) > 3; edits = edits[2:] {
		row := f.rows[edits[0]&3]
		row[uint64(edits[0]>>2)%uint64(len(row))] = int32(edits[1])
	}
	var w wire.Writer
	h.Write(&w)
	for i, l := range f.layouts {
		wire.WriteHead(&w, 1, 0, wire.Whole, false)
		l.WriteShape(&w)
		l.WriteDelta(&w, nil, f.rows[i])
	}
	return w.Bytes()
}

// A special step is a forgery.
func FuzzWhatAServerSends(f *testing.F) {
	for _, from := range []float32{0, 0.7, 1.5} {
		_, down := recordPlay(f, from)
		f.Add(down)
	}
	game := newGame(30)
	g, random := must(compile.New(game)), rand.New(rand.NewPCG(1, 1))
	for range 24 {
		script := step{rawOrdered, 0, encode(wire.Welcome{Player: 2, StallLimit: 8, MaxDelay: 8})}.append(nil)
		for n := range int64(10) {
			edits := []int64{n + 1, 2 * n}
			for range 24 {
				edits = append(edits, random.Int64N(1000)<<2|[]int64{0, 1, 2, 2, 2, 2, 3}[random.IntN(7)], int64(int32(random.Uint32())>>[]int{0, 24, 29, 30, 30}[random.IntN(5)]))
			}
			script = step{special, 2, varints(edits...)}.append(script)
		}
		f.Add(script)
	}
	f.Fuzz(func(t *testing.T, script []byte) {
		withinMemory(t, func() {
			clock, forged := simlink.NewClock(), newForgery(g)
			near, far := simlink.Pair(clock, 1, transport.Link{})
			p := &player{r: &rig{Clock: clock, began: clock.Now()}, frame: &client.Frame{}, brawling: true, onFrame: render}
			p.Client = must(client.New(near, client.Config{Game: game}))
			for s := range steps(script) {
				if s.send(far); s.kind == special {
					far.Send(transport.Unordered, forged.snapshot(s.ints()))
				}
				// The upper half of the waits pass with no frame.
				for range s.wait % 8 {
					if clock.Advance(g.Duration(1 + s.wait/32*20)); s.wait < 32 {
						p.draw()
					}
				}
			}
			p.draw()
			p.Close()
			p.draw()
		})
	})
}

// render asks of a frame what a game would.
func render(f *client.Frame) {
	for _, c := range f.Characters {
		c.Hitboxes(nil)
		c.Joints(nil)
		c.Socket("stick")
		c.Attribute("Ammo")
		c.Has("State")
	}
	for e := range ecs.NewQuery[having[Leash]](f.Entities).ByID() {
		id, leash := e.ID, e.Has
		if leash.To != 0 && !f.Entities.Exists(leash.To) {
			panic("a reference to nothing")
		}
		ecs.Get[components.Transform](f.Entities, id)
	}
	if f.Self != nil {
		f.Self.Cooldown("bolt")
		f.Self.Casting()
		f.Self.Combo()
		f.Self.Effect("cheer")
		f.Self.Refusal("slash")
		f.Self.Kind()
	}
}
