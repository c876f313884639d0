package page

import (
	"bytes"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/cmd/demo/internal/arena"
	"github.com/afterblow/afterblow/cmd/demo/internal/bot"
	"github.com/afterblow/afterblow/cmd/demo/internal/level"
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/record"
	"github.com/afterblow/afterblow/systems"
	"github.com/afterblow/afterblow/transport"
)

// recordBots returns a recording of four bots, and the last frame of one of them.
func recordBots(t *testing.T, game *afterblow.Game, length time.Duration) (file []byte, last *client.Frame) {
	var out bytes.Buffer
	w := record.NewWriter(&out)
	m := must[*gametest.Match](t)(gametest.New(gametest.Config{
		Game: game, Recorder: w, Settings: afterblow.Settings{Rewind: systems.OnDemand}, Link: transport.Link{RTT: 100 * time.Millisecond},
	}))
	for i, name := range []string{otherName, "Birch", "Cedar", "Elm"} {
		p, mind := must[*gametest.Player](t)(m.Join(name)), bot.New(uint64(i))
		p.OnFrame = func(f *client.Frame) { p.Input, last = mind.Play(f), f }
	}
	m.Run(length)
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return out.Bytes(), last
}

func openReplay(t *testing.T, file []byte) *Replay {
	return must[*Replay](t)(NewReplay(must[*record.Reader](t)(record.NewReader(bytes.NewReader(file), int64(len(file))))))
}

func TestReplayShowsWhatWasPlayed(t *testing.T) {
	game := arena.New(arena.Options{})
	file, last := recordBots(t, game, 15*time.Second)
	r, live := openReplay(t, file), frameOf(game, last)
	s, follow := r.setup(), live.Players[0].ID
	if s.Notice != "" || s.Seconds < 15 || len(s.Solids) < 2 {
		t.Errorf("%v s of %d solids: %q", s.Seconds, len(s.Solids), s.Notice)
	}
	counts := map[string]int{}
	for at := 0.0; at < s.Seconds+1; at += 0.5 {
		for _, e := range r.answer(&request{Draw: true, At: at}).Frame.Events {
			counts[e.Type]++
		}
	}
	final := r.answer(&request{Draw: true, At: s.Seconds}).Frame
	kills := int(final.Kills[1] + final.Kills[2])
	if counts["shot"] != r.summary.Shots || counts["kill"] != kills || kills == 0 {
		t.Errorf("it showed %v, of %d shots and %d kills", counts, r.summary.Shots, kills)
	}
	then := r.answer(&request{Draw: true, At: float64(last.Moment.Tick-r.summary.First) / 128, Follow: follow}).Frame
	if !slices.Equal(then.Players, live.Players) || then.Kills != live.Kills || len(then.Medkits) != len(live.Medkits) || then.Self == nil {
		t.Errorf("it shows %v%v where a player saw %v%v", then.Board, then.Medkits, live.Board, live.Medkits)
	}

	hits := 0
	for _, line := range r.answer(&request{List: true, At: s.Seconds, Follow: follow}).Shots {
		shot := r.answer(&request{Shot: line.ID}).Shot
		if line.Own != (line.Shooter == live.Players[0].Name) || line.Outcome == "hit" && (*shot.Error != 0 || shot.Disputed) {
			t.Errorf("%+v: %s", line, shot.Reason)
		}
		if line.Outcome == "hit" {
			hits++
		}
	}
	if hits == 0 {
		t.Error("the inspector lists no hit")
	}
	if notice := openReplay(t, file[:len(file)-100]).setup().Notice; notice == "" {
		t.Error("the page is not told that a file was cut short")
	}
}

func TestReplayDrawsTheLevelThatWasRecorded(t *testing.T) {
	game, corners := arena.New(arena.Options{}), []geom.Vec3{{X: -90, Z: -90}, {Z: 90}, {X: 90, Z: -90}}
	game.Level = must[*geom.Mesh](t)(geom.NewMesh(corners, []uint32{0, 1, 2}))
	file, _ := recordBots(t, game, 100*time.Millisecond)
	solids := openReplay(t, file).setup().Solids
	if len(solids) != 1 || len(solids[0].Triangles) != 3 || solids[0].Triangles[1].vec() != corners[1] {
		t.Errorf("it draws %+v", solids)
	}
}

func TestReplayAndItsInspectorShowTheYardsBodies(t *testing.T) {
	game := arena.New(arena.Options{Harmless: true})
	game.Level = nil // which leaves the yard
	file, last := recordBots(t, game, 20*time.Second)
	r := openReplay(t, file)
	f := must[*frame](t)(r.frame(last.Moment, 0))
	if live := frameOf(game, last).Movers; len(live) != 10 || !reflect.DeepEqual(f.Movers, live) || len(r.setup().Solids) != len(level.Yard.Solids()) {
		t.Errorf("it draws %+v, and the client drew %+v", f.Movers, live)
	}
	stopped := 0
	for _, line := range r.answer(&request{List: true, At: 20}).Shots {
		s := r.answer(&request{Shot: line.ID}).Shot
		if stopped += strings.Count(s.Reason, "A moving part"); len(s.Movers) != 10 || s.Disputed {
			t.Errorf("a shot has %d bodies: %s", len(s.Movers), s.Reason)
		}
	}
	if stopped == 0 {
		t.Error("no shot is said to have met a body")
	}
}
