package record_test

import (
	"errors"
	"os"
	"testing"

	"github.com/afterblow/afterblow/frame"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/game/recording"
	"github.com/afterblow/afterblow/record"
	"github.com/afterblow/afterblow/systems"
)

// FuzzRead changes what lies under the checksums and the compression, and then
// puts raw bytes after it.
func FuzzRead(f *testing.F) {
	for _, file := range [][]byte{must(os.ReadFile("testdata/v1.rec")), small(f)} {
		blocks := split(file)
		for i, b := range blocks[1 : len(blocks)-1] {
			f.Add(blocks[0].contents, b.contents, b.First, b.Last, b.Shots, file[b.end:blocks[i+2].end])
		}
	}
	f.Fuzz(func(t *testing.T, schema, play []byte, first, last, shots uint32, tail []byte) {
		file := join(
			block{Head: recording.Head{Kind: recording.SchemaBlock}, contents: schema},
			block{Head: recording.Head{Kind: recording.PlayBlock, First: first, Last: last, Shots: shots}, contents: play},
		)
		r, err := open(append(file, tail...))
		if err == nil {
			err = r.Verify()
		}
		if err == nil {
			view(t, r)
		} else if !errors.Is(err, record.ErrCorrupt) {
			t.Fatal(err)
		}
	})
}

// view reads all sorts of things from a recording that has been verified.
func view(t *testing.T, r *record.Reader) {
	s, names := r.Summary(), r.Schema()
	look := func(characters []frame.Character) {
		for _, c := range characters[:min(len(characters), 4)] {
			c.Hitboxes(nil)
			c.Joints(nil)
			c.Socket("sword")
			for _, tag := range names.Tags {
				c.Has(tag)
			}
			for _, attribute := range names.Attributes {
				c.Attribute(attribute)
			}
		}
	}
	for _, tick := range []uint32{s.First - 1, s.First + 1, s.First + (s.Last-s.First)/2, s.Last, s.First + 1<<31} {
		f := must(r.Frame(history.Moment{Tick: tick, Fraction: 0.5}))
		look(f.Characters)
		r.LevelNamed(f.Level)
		for _, id := range idsOf(f)[:min(len(idsOf(f)), 4)] {
			for field := range f.Fields(id) {
				_ = field
			}
		}
	}
	for _, e := range collect(r.Events(s.First, s.Last)) {
		if m, ok := e.Event.(frame.Message); ok {
			_ = m.Decode(new(any))
		}
	}
	shots := 0
	for i, j := range collect(r.Judgements(s.First, s.Last)) {
		if j.Kind == systems.ShotAttack {
			shots++
		}
		if i < 8 {
			look(must(r.Drawn(j)))
			must(r.DrawnBodies(j))
		}
	}
	if shots != s.Shots {
		t.Errorf("the summary counts %d of %d shots", s.Shots, shots)
	}
}
