package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/bench/scenes"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/internal/game/compile"
	"github.com/afterblow/afterblow/internal/host/match"
	"github.com/afterblow/afterblow/internal/test/simlink"
	recorded "github.com/afterblow/afterblow/record"
	"github.com/afterblow/afterblow/transport"
)

// costs has a feature's figures at one size, by column.
type costs map[string]float64

// featureColumns are in the table's order. The live ones are named after their hosts.
var featureColumns = []string{"tick µs", "tick allocs", "frame µs", "frame allocs", "heap MB", "gametest ms", "Go µs", "Wasm µs", "C µs", "C# µs", "tool ms"}

var featureLink = transport.Link{RTT: 80 * time.Millisecond}

const featureWarmUp, featureLap = 3 * time.Second, time.Second / 2

// featureTable has a line for each feature, or for those that AFTERBLOW_FEATURES lists.
// AFTERBLOW_HOSTS likewise lists the live hosts.
func featureTable() ([][]string, error) {
	dir, err := os.MkdirTemp("", "afterblow")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	features := slices.DeleteFunc(slices.Clone(scenes.All), func(f scenes.Feature) bool { return !listed("AFTERBLOW_FEATURES", f.Name) })
	all := make([][2]costs, len(features))
	play := func(runners ...runner) {
		for i, f := range features {
			for k, n := range []int{f.Usual, 10 * f.Usual} {
				if all[i][k] == nil {
					all[i][k] = costs{}
				}
				if err == nil {
					err = playFeature(f, n, all[i][k], runners...)
				}
			}
		}
	}
	// The live matches come last, as what they leave behind for a while would spoil a count of the heap.
	play(tickAndFrame, virtualSecond)
	live := startHosts(dir)
	play(live.frames)
	live.stop()
	lines := [][]string{append([]string{"feature", "usual size"}, featureColumns...)}
	for i, f := range features {
		lines = append(lines, append([]string{f.Name, fmt.Sprint(f.Usual, " ", f.Of)}, featureCells(all[i][0], all[i][1], live.absent)...))
	}
	for _, t := range tools {
		if err == nil && listed("AFTERBLOW_FEATURES", t.name) {
			small, smallErr := t.measure(dir, t.usual)
			large, largeErr := t.measure(dir, 10*t.usual)
			lines, err = append(lines, append([]string{t.name, fmt.Sprint(t.usual, " ", t.of)}, featureCells(small, large, nil)...)), cmp.Or(smallErr, largeErr)
		}
	}
	return lines, err
}

func listed(variable, name string) bool {
	list := os.Getenv(variable)
	return list == "" || slices.Contains(strings.Split(list, ","), name)
}

func featureCells(small, large costs, absent []string) (cells []string) {
	for _, column := range featureColumns {
		cell := "-"
		switch usual, reached := small[column]; {
		case slices.Contains(absent, column):
			cell = "skipped"
		case reached && strings.HasSuffix(column, "allocs"):
			cell = fmt.Sprintf("%.1f %.1f", usual, large[column])
		case reached:
			cell = fmt.Sprintf("%s %s ×%.1f", brief(usual), brief(large[column]), large[column]/usual)
		}
		cells = append(cells, cell)
	}
	return cells
}

func brief(v float64) string {
	if v < 10 {
		return fmt.Sprintf("%.1f", v)
	}
	return fmt.Sprintf("%.0f", v)
}

// runner plays a scene through an interface. The data names the scene to a client in another process.
type runner func(s *scenes.Scene, data string, into costs) error

func playFeature(f scenes.Feature, n int, into costs, runners ...runner) error {
	for _, run := range runners {
		s, err := f.At(n)
		if err == nil {
			err = run(s, fmt.Sprintf("%s=%d", f.Name, n), into)
		}
		if err != nil {
			return fmt.Errorf("%s at %d: %w", f.Name, n, err)
		}
	}
	return nil
}

// recorderOf returns nil for a scene that is not recorded.
func recorderOf(s *scenes.Scene, file io.Writer) (_ *recorded.Writer, done func() error) {
	if !s.Recorded {
		return nil, func() error { return nil }
	}
	w := recorded.NewWriter(file)
	return w, w.Close
}

// meter sums what some calls cost: their CPU, or while it counts, their allocations.
type meter struct {
	total  float64
	counts bool
}

func (m *meter) run(f func()) {
	if !m.counts {
		m.total += timed(f)
		return
	}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	m.total += float64(after.Mallocs - before.Mallocs)
}

// metered is a client's link, whose timer counts towards its frames.
type metered struct {
	*simlink.Conn
	meter *meter
}

func (c metered) Every(d time.Duration, f func() bool) {
	c.Conn.Every(d, func() (again bool) {
		c.meter.run(func() { again = f() })
		return again
	})
}

// draw takes a frame as a renderer does, with every character's joints.
func draw(c *client.Client, seconds float32, who int, joints *[]anim.LocalPose) (*client.Frame, error) {
	f, err := c.Frame(scenes.Input(seconds, who), client.View{})
	if f.Cam != nil {
		f = f.Cam
	}
	for i := range f.Characters {
		*joints = f.Characters[i].Locals((*joints)[:0])
	}
	return f, err
}

// tickAndFrame measures the server and the last client to join, in virtual time.
func tickAndFrame(s *scenes.Scene, _ string, into costs) (err error) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1)) // so that counting allocations waits for no other thread
	heap := liveHeap()
	rules, err := compile.New(&s.Game)
	if err != nil {
		return err
	}
	recorder, done := recorderOf(s, io.Discard)
	m, err := match.New(rules, match.Config{Settings: s.Settings(), Recorder: recorder})
	if err != nil {
		return err
	}
	var tick, frame meter
	var joints []anim.LocalPose
	clock, everyone := simlink.NewClock(), scenes.Players+s.Spectators
	for i := range everyone {
		near, far := simlink.Pair(clock, uint64(i), featureLink)
		conn, watches := transport.Conn(near), i >= scenes.Players
		if i == everyone-1 {
			conn = metered{near, &frame}
		}
		c, failed := client.New(conn, client.Config{Game: &s.Game, Spectate: watches})
		if failed != nil {
			return failed
		}
		clock.Advance(featureLink.RTT)
		far.Receive() // the hello
		if refusal := m.Admit(far, match.Arrival{Spectator: watches}); refusal != nil {
			return refusal
		}
		clock.Every(time.Second/fps, func() bool {
			var failed error
			if seconds := float32(m.World().Elapsed().Seconds()); i == everyone-1 {
				frame.run(func() { _, failed = draw(c, seconds, i, &joints) })
			} else {
				_, failed = c.Frame(scenes.Input(seconds, i), client.View{})
			}
			err = cmp.Or(err, failed)
			return failed == nil
		})
	}
	clock.Every(rules.Duration(1), func() bool { tick.run(m.Tick); return true })
	var ticks, frames []float64
	for lap := range int(featureWarmUp/featureLap) + 4 {
		if s.Retuned != nil {
			t, failed := rules.Retuned(s.Retuned(lap))
			m.Retune(t)
			err = cmp.Or(err, failed)
		}
		counts := len(ticks) == int(featureWarmUp/featureLap)+3
		tick, frame = meter{counts: counts}, meter{counts: counts}
		clock.Advance(featureLap)
		ticks, frames = append(ticks, tick.total/float64(rules.TickRate)/featureLap.Seconds()), append(frames, frame.total/fps/featureLap.Seconds())
	}
	last := len(ticks) - 1
	into["tick µs"], into["frame µs"] = median(ticks[last-3:last])/1e3, median(frames[last-3:last])/1e3
	into["tick allocs"], into["frame allocs"], into["heap MB"] = ticks[last], frames[last], liveHeap()-heap
	runtime.KeepAlive(clock)
	return cmp.Or(err, s.Check(m.Stats()), done())
}

// openGametest returns a scene's match with everyone in it.
func openGametest(s *scenes.Scene, recorder *recorded.Writer) (*gametest.Match, error) {
	var mistake error
	m, err := gametest.New(gametest.Config{Game: &s.Game, Settings: s.Settings(), Link: featureLink, Recorder: recorder, OnMistake: func(what ...any) {
		mistake = cmp.Or(mistake, fmt.Errorf("%v", what))
	}})
	for i := 0; err == nil && i < scenes.Players+s.Spectators; i++ {
		join := m.Spectate
		if i < scenes.Players {
			join = func() (*gametest.Player, error) { return m.Join(fmt.Sprint(i)) }
		}
		var p *gametest.Player
		if p, err = join(); err == nil {
			p.OnFrame = func(f *client.Frame) { p.Input = scenes.Input(float32(f.Elapsed.Seconds()), i) }
		}
	}
	return m, cmp.Or(err, mistake)
}

// virtualSecond measures a second of gametest, with its defaults.
func virtualSecond(s *scenes.Scene, _ string, into costs) error {
	recorder, done := recorderOf(s, io.Discard)
	m, err := openGametest(s, recorder)
	if err != nil {
		return err
	}
	var laps []float64
	for lap := range 3 {
		laps = append(laps, timed(func() {
			if s.Retuned != nil {
				err = cmp.Or(err, m.Retune(s.Retuned(lap)))
			}
			m.Run(featureLap)
		}))
	}
	into["gametest ms"] = median(laps) / featureLap.Seconds() / 1e6
	return cmp.Or(err, s.Check(m.Stats()), done())
}
