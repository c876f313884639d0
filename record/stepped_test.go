package record_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/record"
)

// Quiver is a game's own. Only its Draw is ever between two values.
type Quiver struct {
	Arrows float32
	Zoom   float32 `net:"stepped"`
	Draw   float32
}

// recordSteps has Ann's Mana and Quiver change once.
func recordSteps(t testing.TB) []byte {
	g := newGame()
	g.Components = append(g.Components, ecs.Predicted[Quiver]("quiver"))
	return film(t, gametest.Config{Game: g}, func(d *duel) {
		d.ann.Character().AddAttribute("Mana", -1)
		ecs.Set(d.World().Entities(), d.ann.Character().ID(), Quiver{Arrows: 1, Zoom: 1.5, Draw: 0.5})
		d.Run(200 * ms)
	})
}

func TestARecordingHasNoValueBetweenTwoSteps(t *testing.T) {
	checkSteps(t, must(open(recordSteps(t))))
}

func checkSteps(t *testing.T, r *record.Reader) {
	read := map[string]bool{}
	for s, tick := r.Summary(), r.Summary().First; tick < s.Last; tick++ {
		f := must(r.Frame(history.Moment{Tick: tick}))
		if len(f.Players) == 0 {
			continue
		}
		ann := f.Character(f.Players[0].Character)
		read[fmt.Sprint("Mana ", ann.Attribute("Mana"))] = true
		for _, name := range []string{"Arrows", "Zoom", "Draw"} {
			field, _ := f.Field(ann.ID, "quiver", name)
			read[fmt.Sprint(name, " ", field.Value)] = true
		}
	}
	const want = "[Arrows 0 Arrows 1 Draw 0 Draw 0.25 Draw 0.5 Mana 29 Mana 30 Zoom 0 Zoom 1.5]"
	if got := fmt.Sprint(slices.Sorted(maps.Keys(read))); got != want {
		t.Errorf("read %s\nwant %s", got, want)
	}
}
