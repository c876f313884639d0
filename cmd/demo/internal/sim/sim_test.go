package sim

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/cmd/demo/internal/arena"
	"github.com/afterblow/afterblow/importer"
	"github.com/afterblow/afterblow/systems"
	"github.com/afterblow/afterblow/transport"
)

const ms = time.Millisecond

func run(t *testing.T, options arena.Options, edit func(*Config)) Report {
	t.Helper()
	if testing.Short() {
		t.Skip("a simulated match has one goroutine, so it only slows the race detector")
	}
	config := Config{
		Game: arena.New(options), Players: 10, FPS: 60, Length: 15 * time.Second, Seed: 1,
		Link: transport.Link{RTT: 150 * ms, Jitter: 20 * ms, Loss: 0.05},
	}
	edit(&config)
	r, err := Run(t.Context(), config)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func (r Report) faults() int {
	return r.ActivationsRefused + r.GaugeRegressions + r.ComboMismatches + r.Corrections + r.Stalls + r.ShotsClamped
}

func (r Report) exact() bool {
	return r.ShotsAgreed == r.Shots && r.ShotsConfirmed == r.ShotsSeenHitting && r.ShotsUnseenHits == 0 &&
		r.SwingsAgreed == r.Swings && r.SwingsConfirmed == r.SwingsSeenHitting && r.SwingsUnseenHits == 0
}

func TestInARealFightOnlyAnothersActChangesAVerdict(t *testing.T) {
	// Each seed's fight has a swing after a death, which is rare.
	for level, seed := range map[string]uint64{"": 2, "yard": 2} {
		t.Run(level, func(t *testing.T) {
			t.Parallel()
			r := run(t, arena.Options{}, func(c *Config) { c.Settings.Level, c.Length, c.Link.Jitter, c.Seed = level, time.Minute, 0, seed })
			if r.ShotsUnexplained+r.SwingsUnexplained > 0 || r.ShotsConfirmed < r.ShotsSeenHitting*98/100 || r.ShotsSeenHitting < 300 || r.RideErrorP99 > 25 {
				t.Errorf("%+v", r)
			}
			if r.ShotsAfterDeath == 0 || r.SwingsAfterDeath == 0 ||
				r.CorrectionsAlive >= r.Corrections || r.RefusalsAlive >= r.ActivationsRefused || r.ComboMismatchesAlive >= r.ComboMismatches {
				t.Errorf("no death is to blame for anything: %+v", r)
			}
		})
	}
}

func TestALinkBeyondTheRewindCapLosesHitsAndCombos(t *testing.T) {
	t.Parallel()
	r := run(t, arena.Options{Harmless: true}, func(c *Config) { c.Link.RTT = 600 * ms })
	if r.ShotsClamped == 0 || r.ShotsConfirmed > r.ShotsSeenHitting/2 || r.ComboMismatchesAlive == 0 {
		t.Errorf("%+v", r)
	}
}

func TestWhatYouSawIsWhatYouHit(t *testing.T) {
	for _, character := range []string{"mannequin", "knight"} {
		t.Run(character, func(t *testing.T) {
			t.Parallel()
			options := arena.Options{Harmless: true}
			if character == "knight" {
				rigs := os.Getenv("AFTERBLOW_RIGS")
				if rigs == "" {
					t.Skip("set AFTERBLOW_RIGS to the folder that holds Knight.glb")
				}
				var err error
				if options.Rig, err = importer.Character("../../../../examples/knight.yaml", importer.Options{Model: filepath.Join(rigs, "Knight.glb")}); err != nil {
					t.Fatal(err)
				}
			}
			for mode, holds := range map[systems.RewindMode]func(r Report, confirmed float64) bool{
				0: func(r Report, _ float64) bool { return r.exact() && r.HitboxErrorMax < 1 && r.faults() == 0 },
				systems.EveryNth: func(r Report, confirmed float64) bool {
					return confirmed >= 0.95 && r.HitboxErrorMax > 1 && r.SwingsAgreed == r.Swings && r.faults() == 0
				},
				systems.NoRewind: func(r Report, confirmed float64) bool {
					return confirmed < 0.4 && r.SwingsConfirmed < r.SwingsSeenHitting &&
						min(r.ShotsUnseenHits, r.ShotsUnexplained, r.SwingsUnseenHits, r.CorrectionsAlive) > 0
				},
			} {
				r := run(t, options, func(c *Config) { c.Settings.Rewind, c.Seed = mode, 2 })
				if !holds(r, float64(r.ShotsConfirmed)/float64(r.ShotsSeenHitting)) || r.Shots < 300 || r.SwingsSeenHitting < 5 {
					t.Errorf("mode %d: %+v", mode, r)
				}
			}
		})
	}
}

func TestReadyMeansReadyAtAnyPingAndFrameRate(t *testing.T) {
	for i, rtt := range []time.Duration{0, 100 * ms, 250 * ms, 500 * ms} {
		for j, fps := range []int{10, 30, 144} {
			t.Run(fmt.Sprint(rtt, " ", fps, "fps"), func(t *testing.T) {
				t.Parallel()
				r := run(t, arena.Options{Harmless: true}, func(c *Config) {
					c.Players, c.FPS, c.Seed, c.Link.RTT = 4, fps, uint64(3*i+j), rtt
					c.Settings = afterblow.Settings{RewindCap: time.Second, Datagrams: (i+j)%2 == 0}
				})
				if r.faults() > 0 || r.Activations < 50 {
					t.Errorf("%+v", r)
				}
			})
		}
	}
}

func TestRealFightRepeats(t *testing.T) {
	t.Parallel()
	r := run(t, arena.Options{}, func(*Config) {})
	// Others' blows are what these count, which shows that they can count.
	if r.Corrections == 0 || r.ActivationsRefused == 0 {
		t.Errorf("nobody affected anybody: %+v", r)
	}
	if again := run(t, arena.Options{}, func(*Config) {}); again != r {
		t.Errorf("the same seed gave %+v, then %+v", r, again)
	}
}

func TestRealFightIsSmall(t *testing.T) {
	t.Parallel()
	r := run(t, arena.Options{}, func(c *Config) { c.Length, c.Link.Jitter, c.NoCongestion = time.Minute, 0, true })
	if r.SnapshotBytesMean > 130 || r.CommandBytesMean > 60 || r.CommandBytesMean < 20 || r.EntitiesDeferred > 0 {
		t.Errorf("%v bytes a snapshot, %v a message of commands, and %d changes deferred", r.SnapshotBytesMean, r.CommandBytesMean, r.EntitiesDeferred)
	}
}

func TestPressReachesOtherScreensSoonAndSmoothly(t *testing.T) {
	for _, test := range []struct {
		link      transport.Link
		sendEvery int
		// least is half a frame at each end and a send of interpolation, with any cover for loss.
		least, most, frozen float64
	}{
		{transport.Link{RTT: 35 * ms}, 2, 22, 46, 0},
		{transport.Link{RTT: 35 * ms}, 1, 14, 30, 0},
		{transport.Link{RTT: 60 * ms, Jitter: 5 * ms, Loss: 0.01}, 2, 32, 60, 0.0005},
		{transport.Link{RTT: 150 * ms, Jitter: 20 * ms, Loss: 0.05}, 2, 32, 90, 0.0005},
	} {
		t.Run(fmt.Sprint(test.link.RTT, " every ", test.sendEvery), func(t *testing.T) {
			t.Parallel()
			r := run(t, arena.Options{Harmless: true, SendEvery: test.sendEvery}, func(c *Config) { c.Link, c.FPS, c.Length = test.link, 144, 30*time.Second })
			if r.AddedDelayMedian < test.least || r.AddedDelayMedian > test.most || r.AddedDelayP99 <= r.AddedDelayMedian ||
				max(r.FrozenFrameShare, r.WaitingShare) > test.frozen || r.faults() > 0 {
				t.Errorf("%+v", r)
			}
		})
	}
}

func TestBurstsOfLossShowAsFrozenFramesAndWaitingCharacters(t *testing.T) {
	t.Parallel()
	r := run(t, arena.Options{Harmless: true}, func(c *Config) { c.Players, c.Link.LossBurst = 3, 300*ms })
	if r.FrozenFrameShare < 0.005 || r.FrozenFrameShare > 0.2 || r.WaitingShare < 0.005 || r.WaitingShare > 0.2 {
		t.Errorf("%+v", r)
	}
}
