package record_test

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/game/compile"
	"github.com/afterblow/afterblow/internal/host/match"
	"github.com/afterblow/afterblow/record"
	"github.com/afterblow/afterblow/systems"
)

// disk takes nothing until it is opened, and then only as much as it has room for.
type disk struct {
	bytes.Buffer
	opened chan struct{}
	room   int
}

func newDisk(room int) *disk { return &disk{opened: make(chan struct{}), room: room} }

func (d *disk) Write(p []byte) (int, error) {
	<-d.opened
	n, _ := d.Buffer.Write(p[:min(len(p), d.room-d.Len())])
	if n < len(p) {
		return n, syscall.ENOSPC
	}
	return n, nil
}

// unattended is a match with no clients, in a synctest bubble.
type unattended struct {
	*match.Match
	recorder *record.Writer
	log      bytes.Buffer
}

func newUnattended(game *afterblow.Game, out io.Writer, origin uint32) *unattended {
	u := &unattended{recorder: record.NewWriter(out)}
	u.Match = must(match.New(must(compile.New(game)), match.Config{
		ID: "m1", Recorder: u.recorder, Origin: origin, Log: slog.New(slog.NewTextHandler(&u.log, nil)),
	}))
	return u
}

// run ticks, then lets the disk do all that it can.
func (u *unattended) run(ticks int) {
	for range ticks {
		u.Tick()
	}
	synctest.Wait()
}

func (u *unattended) logged(t *testing.T, words string) {
	t.Helper()
	if log := u.log.String(); strings.Count(log, "\n") != 1 || !strings.Contains(log, words) {
		t.Errorf("want one line about %q, and the log is:\n%s", words, log)
	}
}

func TestASlowDiskCostsTheRecordingAGapAndTheMatchNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		game := newGame()
		game.TickRate = 10
		slow := newDisk(1 << 30)
		u := newUnattended(game, slow, 0)
		// Were the match to wait, the bubble would report a deadlock.
		u.run(5000)
		u.logged(t, "too slow")
		close(slow.opened)
		u.run(0)
		u.run(100)
		err := u.recorder.Close()
		u.logged(t, "too slow")

		r := must(open(slow.Bytes()))
		s := r.Summary()
		if len(s.Gaps) != 1 || s.CutShort || s.Last != 5100 || s.Ticks != 5100-904 || s.Match != "m1" || r.Verify() != nil {
			t.Fatalf("the summary is %+v", s)
		}
		if !errors.Is(err, record.ErrSlow) || !strings.Contains(err.Error(), "904 ticks") {
			t.Errorf("Close gave %v", err)
		}
		gap := s.Gaps[0]
		for tick, missing := range map[uint32]bool{gap.From - 1: false, gap.From + 1: true, gap.To - 1: true, gap.To: false} {
			f := frameAt(r, tick)
			// The orb tells the tick, and nothing is blended towards the far side.
			size, _ := f.Field(f.Match, "orb", "Size")
			if want := min(tick, gap.From-2); f.Missing != missing || tick < gap.To && size.Value != float64(want)/8 {
				t.Errorf("at tick %d of %v, Missing is %v and the orb tells %v", tick, gap, f.Missing, 8*size.Value)
			}
		}
	})
}

func TestAStalledDiskHoldsOnlySoMuchMemory(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		slow := newDisk(1 << 30)
		u := newUnattended(newGame(), slow, 0)
		words := strings.Repeat("x", 60_000)
		for range 900 { // 54 MB, in far fewer blocks than may wait
			systems.Send(u.World(), nil, Ouch{Words: words})
			u.Tick()
		}
		u.logged(t, "too slow")
		close(slow.opened)
		if err := u.recorder.Close(); !errors.Is(err, record.ErrSlow) {
			t.Errorf("Close gave %v", err)
		}
	})
}

func TestCloseGivesUpOnADiskThatHangs(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		hung := newDisk(1 << 30)
		defer close(hung.opened)
		u, began := newUnattended(newGame(), hung, 0), time.Now()
		u.run(100)
		if err := u.recorder.Close(); !errors.Is(err, record.ErrSlow) || time.Since(began) != 10*time.Second {
			t.Errorf("after %v, Close gave %v", time.Since(began), err)
		}
	})
}

func TestAFullDiskIsReportedOnceAndWhatFittedOpens(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		small := newDisk(8000)
		close(small.opened)
		u := newUnattended(newGame(), small, 0)
		for range 100 {
			u.run(30)
		}
		u.logged(t, syscall.ENOSPC.Error())
		for range 2 {
			if err := u.recorder.Close(); !errors.Is(err, syscall.ENOSPC) || errors.Is(err, record.ErrSlow) {
				t.Errorf("Close gave %v", err)
			}
		}
		r := must(open(small.Bytes()))
		if s := r.Summary(); !s.CutShort || s.Ticks == 0 || r.Verify() != nil {
			t.Errorf("the summary is %+v", s)
		}
	})
}

func TestACrashLosesUnderASecond(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for _, rates := range [][2]int{{128, 2}, {10, 1}, {60, 3}} {
			game := newGame()
			game.TickRate, game.SendEvery = rates[0], rates[1]
			var file bytes.Buffer
			u := newUnattended(game, &file, 0)
			for ticks := 7; ticks < 3*game.TickRate; ticks += 7 {
				u.run(7)
				if s := must(open(file.Bytes())).Summary(); !s.CutShort || ticks-s.Ticks > game.TickRate/2 {
					t.Errorf("at %v, after %d ticks the file has %+v", rates, ticks, s)
				}
			}
			must(0, u.recorder.Close())
		}
	})
}

func TestTicksMayWrap(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var file bytes.Buffer
		game := newGame()
		game.Systems = append(game.Systems, systems.System{Name: "crier", Server: func(w *systems.World) func() {
			return func() { systems.Send(w, nil, Ouch{}) }
		}})
		u := newUnattended(game, &file, 1<<31-25)
		for range 100 {
			u.Tick()
		}
		must(0, u.recorder.Close())
		r := must(open(file.Bytes()))
		s, events := r.Summary(), collect(r.Events(1<<32-10, 9))
		if elapsed := frameAt(r, 10).Elapsed; s.First != 1<<32-50 || s.Last != 50 || s.Ticks != 100 || len(events) != 20 || elapsed != time.Second {
			t.Errorf("%d events, %v at tick 10, and %+v", len(events), elapsed, s)
		}
		// Some of these ticks are the last of one block and the first of the next.
		for tick := s.Last; tick != s.First; tick-- {
			if n := len(collect(r.Events(tick, tick))); n != 1 {
				t.Errorf("tick %d has %d events", tick, n)
			}
		}
	})
}

// crowd returns a game of ten monsters who use everything on each other.
func crowd() *afterblow.Game {
	game := newGame()
	game.TickRate = 128
	game.Systems = append(game.Systems, systems.System{Name: "crowd", Server: func(w *systems.World) func() {
		for i := range 10 {
			w.SpawnCharacter(systems.Spawn{Position: geom.Vec3{Z: 2 * float32(i)}})
		}
		return func() {
			for c := range w.Characters() {
				c.AddAttribute(ability.Health, 100)
				c.Drive(ability.Input{Strafe: float32(w.Tick()/64%2) - 0.5, Pitch: -0.2, Held: fire | rocket | sword | stomp})
			}
			if w.Tick()%8 == 0 {
				ecs.Remove[Orb](w.Entities(), w.Match())
				ecs.Set(w.Entities(), w.Match(), Orb{})
			}
		}
	}})
	return game
}

func TestRecordingAllocatesNothingInSteadyState(t *testing.T) {
	if testing.Short() {
		t.Skip("the race detector allocates")
	}
	synctest.Test(t, func(t *testing.T) {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
		u := newUnattended(crowd(), io.Discard, 0)
		defer u.recorder.Close()
		// Two seconds hold several blocks, and the count includes the disk's goroutine.
		play := func() {
			for range 8 {
				u.run(32)
			}
		}
		play()
		play()
		if allocations := testing.AllocsPerRun(1, play); allocations != 0 || u.Stats().Shots == 0 {
			t.Errorf("%v allocations, with %d shots", allocations, u.Stats().Shots)
		}
	})
}

func TestAnExistingFileIsNotOverwritten(t *testing.T) {
	path := filepath.Join(t.TempDir(), "match.rec")
	w := must(record.Create(path))
	newDuel(gametest.Config{Recorder: w})
	must(0, w.Close())
	before := must(os.ReadFile(path))
	if _, err := record.Create(path); !errors.Is(err, fs.ErrExist) || !bytes.Equal(must(os.ReadFile(path)), before) {
		t.Errorf("a second Create gave %v", err)
	}
	r := must(record.Open(path))
	defer r.Close()
	if s := r.Summary(); s.CutShort || s.Ticks < 30 {
		t.Errorf("the summary is %+v", s)
	}
}

func TestAMatchThatNeverBeganLeavesNoFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "match.rec")
	must(0, must(record.Create(path)).Close())
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("Stat gave %v", err)
	}
}

func TestAWriterRecordsOneMatchUntilItIsClosed(t *testing.T) {
	var file bytes.Buffer
	w, unused := record.NewWriter(&file), record.NewWriter(io.Discard)
	d := newDuel(gametest.Config{Recorder: w})
	must(0, unused.Close())
	for name, w := range map[string]*record.Writer{"busy": w, "closed": unused, "zero": {}} {
		if _, err := gametest.New(gametest.Config{Game: newGame(), Recorder: w}); err == nil || !strings.Contains(err.Error(), "Recorder") {
			t.Errorf("a %s writer gave %v", name, err)
		}
	}
	closed := make(chan error)
	go func() { closed <- w.Close() }()
	d.Run(time.Second)
	must(0, <-closed)
	size := file.Len()
	d.Run(time.Second)
	if r := must(open(file.Bytes())); file.Len() != size || r.Summary().CutShort || r.Verify() != nil {
		t.Errorf("the summary is %+v", r.Summary())
	}
}

// BenchmarkTick sets a tick that is recorded beside one that is not.
func BenchmarkTick(b *testing.B) {
	for _, name := range []string{"plain", "recorded"} {
		b.Run(name, func(b *testing.B) {
			var config match.Config
			if name == "recorded" {
				config.Recorder = record.NewWriter(io.Discard)
				defer config.Recorder.Close()
			}
			m := must(match.New(must(compile.New(crowd())), config))
			b.ReportAllocs()
			for b.Loop() {
				m.Tick()
			}
		})
	}
}
