package replay

import (
	"bytes"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/cmd/demo/internal/arena"
	"github.com/afterblow/afterblow/cmd/demo/internal/bot"
	"github.com/afterblow/afterblow/cmd/demo/internal/inspector"
	"github.com/afterblow/afterblow/cmd/demo/internal/level"
	"github.com/afterblow/afterblow/cmd/demo/internal/page"
	"github.com/afterblow/afterblow/cmd/demo/internal/screen"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/record"
	"github.com/afterblow/afterblow/systems"
	"github.com/afterblow/afterblow/transport"
)

// markup is a name that a page must show as text.
const markup = `<img src=x onerror=alert(1)>`

func must[T any](t *testing.T) func(T, error) T {
	return func(v T, err error) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return v
	}
}

// recordBots returns a recording of four bots, and the last frame of one of them.
func recordBots(t *testing.T, game *afterblow.Game, length time.Duration) (file []byte, last *client.Frame) {
	var out bytes.Buffer
	w := record.NewWriter(&out)
	m := must[*gametest.Match](t)(gametest.New(gametest.Config{
		Game: game, Recorder: w, Settings: afterblow.Settings{Rewind: systems.OnDemand}, Link: transport.Link{RTT: 100 * time.Millisecond},
	}))
	for i, name := range []string{markup, "Birch", "Cedar", "Elm"} {
		p, mind := must[*gametest.Player](t)(m.Join(name)), bot.New(uint64(i))
		p.OnFrame = func(f *client.Frame) { p.Input, last = mind.Play(f), f }
	}
	m.Run(length)
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return out.Bytes(), last
}

func open(t *testing.T, file []byte) *Replay {
	return must[*Replay](t)(New(must[*record.Reader](t)(record.NewReader(bytes.NewReader(file), int64(len(file))))))
}

func (r *Replay) at(second float64, follow ecs.ID) *screen.Frame {
	return r.Answer(&page.Request{Draw: true, At: second, Follow: follow})
}

// everyShot pages through a player's, or for zero everyone's.
func everyShot(t *testing.T, r *Replay, player ecs.ID) (all []*inspector.Shot) {
	in := r.Inspector()
	for n := 0; ; n++ {
		list := must[*inspector.List](t)(in.List(inspector.Query{Refresh: n == 0, Player: player, Page: n}))
		for _, row := range list.Rows {
			all = append(all, must[*inspector.Shot](t)(in.Explain(row.ID)))
		}
		if len(all) >= list.Total {
			return all
		}
	}
}

func TestReplayShowsWhatWasPlayed(t *testing.T) {
	file, last := recordBots(t, arena.New(arena.Options{}), 15*time.Second)
	r, live := open(t, file), screen.Of(last)
	seconds, follow := r.Setup().Seconds, live.Players[0].Who
	if f := r.at(0, 0); f.Notice != "" || seconds < 15 || len(f.Solids) < 2 {
		t.Errorf("%v s of %d solids: %q", seconds, len(f.Solids), f.Notice)
	}
	shots, kills := map[screen.Point]bool{}, map[screen.Kill]bool{}
	for at := seconds; at > 0; at -= 0.5 {
		f := r.at(at, 0)
		for _, e := range f.Events {
			if e.Type == "shot" {
				shots[e.Point] = true
			}
		}
		for _, k := range f.Feed {
			if kills[k] = true; k.At.Seconds() > at || k.At.Seconds() < at-7 || k.Victim.Name == "" {
				t.Errorf("at %v s the feed has %+v", at, k)
			}
		}
	}
	end := must[screen.Board](t)(r.Scores())
	if want := int(end.Kills[1] + end.Kills[2]); len(shots) != r.summary.Shots || len(kills) != want || want == 0 || len(end.Players) != 4 {
		t.Errorf("it showed %d of %d shots and %d of %d kills, and ends with %+v", len(shots), r.summary.Shots, len(kills), want, end)
	}
	then := r.at(float64(last.Moment.Tick-r.summary.First)/128, follow.ID)
	if !slices.Equal(then.Players, live.Players) || then.Kills != live.Kills || len(then.Medkits) != len(live.Medkits) || then.Self == nil {
		t.Errorf("it shows %v%v where a player saw %v%v", then.Board, then.Medkits, live.Board, live.Medkits)
	}

	all, hits, own, swings := everyShot(t, r, 0), 0, 0, 0
	for _, shot := range all {
		if shot.Swing {
			swings++
		} else if shot.Outcome == "hit" {
			if hits++; *shot.Error != 0 || shot.Disputed || shot.Target.Name == "" {
				t.Errorf("%+v: %s", shot.Row, shot.Reason)
			}
		}
		if shot.Shooter == follow {
			own++
		}
	}
	if len(all)-swings != r.summary.Shots || swings == 0 || len(all) <= 120 || hits == 0 || own == 0 || len(everyShot(t, r, follow.ID)) != own {
		t.Errorf("the inspector lists %d of %d shots: %d hits, and %d of %s's", len(all), r.summary.Shots, hits, own, follow.Name)
	}
	if open(t, file[:len(file)-100]).at(1, 0).Notice == "" {
		t.Error("the page is not told that a file was cut short")
	}
}

func TestReplayDrawsTheLevelThatWasRecorded(t *testing.T) {
	game, corners := arena.New(arena.Options{}), []geom.Vec3{{X: -90, Z: -90}, {Z: 90}, {X: 90, Z: -90}}
	game.Level = must[*geom.Mesh](t)(geom.NewMesh(corners, []uint32{0, 1, 2}))
	file, _ := recordBots(t, game, 100*time.Millisecond)
	solids := open(t, file).at(0, 0).Solids
	if len(solids) != 1 || len(solids[0].Triangles) != 3 || solids[0].Triangles[1] != screen.PointOf(corners[1]) {
		t.Errorf("it draws %+v", solids)
	}
}

func TestReplayAndItsInspectorShowTheYardsBodies(t *testing.T) {
	game := arena.New(arena.Options{Harmless: true})
	game.Level = nil // which leaves the yard
	file, last := recordBots(t, game, 20*time.Second)
	r := open(t, file)
	f := screen.Of(must[*client.Frame](t)(r.reader.Frame(last.Moment)))
	if live := screen.Of(last).Movers; len(live) != 10 || !reflect.DeepEqual(f.Movers, live) || len(r.at(0, 0).Solids) != len(level.Yard.Solids()) {
		t.Errorf("it draws %+v, and the client drew %+v", f.Movers, live)
	}
	stopped := 0
	for _, s := range everyShot(t, r, 0) {
		if stopped += strings.Count(s.Reason, "A moving part"); len(s.Movers) != 10 || s.Disputed {
			t.Errorf("a shot has %d bodies: %s", len(s.Movers), s.Reason)
		}
	}
	if stopped == 0 {
		t.Error("no shot is said to have met a body")
	}
}

// Recordings of other games, and of every earlier format, open and can be looked through.
func TestReplayShowsEachFormatsRecording(t *testing.T) {
	paths, _ := filepath.Glob("../../../../record/testdata/v*.rec")
	for _, path := range paths {
		r := open(t, must[[]byte](t)(os.ReadFile(path)))
		shots := slices.DeleteFunc(everyShot(t, r, 0), func(s *inspector.Shot) bool { return s.Swing })
		if f := r.at(r.Setup().Seconds/2, 0); f.Notice != "" || len(f.Characters) == 0 || len(f.Solids) == 0 || len(shots) != r.summary.Shots {
			t.Errorf("%s shows %d characters, or not every shot: %q", path, len(f.Characters), f.Notice)
		}
	}
	if len(paths) < 4 {
		t.Errorf("found only %v", paths)
	}
}
