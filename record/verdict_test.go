package record_test

import (
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/systems"
)

// filmVerdicts is film, and checks that each verdict reads as OnJudge was told it.
func filmVerdicts(t *testing.T, config gametest.Config, play func(*duel)) (file []byte, candidates int) {
	t.Helper()
	var live []string
	file = film(t, config, func(d *duel) {
		d.World().OnJudge(func(j *systems.Judgement) { live, candidates = append(live, explain(j)), candidates+len(j.Candidates) })
		play(d)
	})
	r := must(open(file))
	all := collect(r.Judgements(r.Summary().First, r.Summary().Last))
	if len(all) != len(live) || candidates < 5 {
		t.Fatalf("%d of %d verdicts were kept, with %d candidates", len(all), len(live), candidates)
	}
	for i := range all {
		if got := explain(&all[i].Judgement); got != live[i] {
			t.Fatalf("the recording has\n%s\nand the server judged\n%s", got, live[i])
		}
	}
	return file, candidates
}

// herd spawns monsters in front of Ann, and returns what keeps them running in circles.
func herd(d *duel, n int) (all []*systems.Character, run func() bool) {
	for i := range n {
		all = append(all, d.World().SpawnCharacter(systems.Spawn{Team: 2, Position: geom.Vec3{X: float32(i%20)*1.5 - 15, Z: 8 + float32(i/20)*1.5}}))
	}
	return all, func() bool {
		for i, c := range all {
			if d.World().Entities().Exists(c.ID()) {
				c.Drive(ability.Input{Forward: 1, Yaw: float32(i) + 2*float32(d.Elapsed().Seconds())})
			}
		}
		return false
	}
}

func TestACrowdIsRecordedAsItsShooterDrewIt(t *testing.T) {
	for name, test := range map[string]struct{ monsters, bytes, riders int }{
		"drawn past a lost update": {monsters: 60}, "held back for longer than history": {monsters: 400, bytes: 200}, "with riders": {monsters: 60, riders: 20},
	} {
		t.Run(name, func(t *testing.T) {
			config := gametest.Config{Settings: afterblow.Settings{SnapshotBytes: test.bytes}, Link: gametest.Link{RTT: 150 * ms, Jitter: 30 * ms, Loss: 0.05}}
			drew := map[history.Moment]map[ecs.ID][]geom.Capsule{}
			file, _ := filmVerdicts(t, config, func(d *duel) {
				all, run := herd(d, test.monsters)
				for i, c := range all[:test.riders] {
					c.Attach(systems.Attachment{To: all[test.riders+i].ID(), Offset: geom.Vec3{X: 0.7}})
				}
				d.ann.OnFrame = func(f *client.Frame) {
					d.ann.Input = ability.Input{Yaw: float32(math.Sin(f.Elapsed.Seconds())), Held: fire}
					drew[f.Moment] = map[ecs.ID][]geom.Capsule{}
					for i := range f.Characters {
						drew[f.Moment][f.Characters[i].ID] = f.Characters[i].Hitboxes(nil)
					}
				}
				d.RunUntil(4*time.Second, run)
			})
			r, compared := must(open(file)), 0
			for _, j := range collect(r.Judgements(r.Summary().First, r.Summary().Last)) {
				screen := drew[j.Claimed]
				if screen == nil || j.Clamp != systems.Unclamped {
					continue
				}
				drawn := must(r.Drawn(j))
				if delete(screen, j.Attacker); len(drawn) != len(screen) {
					t.Fatalf("at tick %d, %d of %d are drawn", j.Tick, len(drawn), len(screen))
				}
				for _, c := range drawn {
					if compared++; !slices.Equal(c.Hitboxes(nil), screen[c.ID]) {
						t.Fatalf("at tick %d, %d is at %v, and was drawn at %v", j.Tick, c.ID, c.Hitboxes(nil), screen[c.ID])
					}
				}
			}
			if compared < 1000 {
				t.Errorf("only %d were compared", compared)
			}
		})
	}
}

// removeTheStruck has Ann's blows despawn the monsters that they hit.
func removeTheStruck(d *duel) {
	d.World().OnDamage(func(blow *systems.Damage) {
		if blow.Target != nil && blow.Target.Player() == nil {
			d.World().Entities().Despawn(blow.Target.ID())
		}
	})
}

func TestAVerdictKeepsThePoseOfOneThatItsBlowRemoved(t *testing.T) {
	g := newGame()
	g.Abilities[0].Cooldown.Time = 83 * ms // five ticks, so that every other shot is on a snapshot's
	filmVerdicts(t, gametest.Config{Game: g, Link: gametest.Link{RTT: 100 * ms}}, func(d *duel) {
		_, run := herd(d, 60)
		removeTheStruck(d)
		d.ann.OnFrame = func(f *client.Frame) {
			d.ann.Input = ability.Input{Yaw: float32(math.Sin(f.Elapsed.Seconds())), Pitch: -0.05, Held: fire | rocket}
		}
		d.RunUntil(4*time.Second, run)
	})
}

func TestAVerdictInItsVictimsViewKeepsTheVictimAsItStood(t *testing.T) {
	filmVerdicts(t, gametest.Config{Link: gametest.Link{RTT: 100 * ms}}, func(d *duel) {
		for range 20 {
			d.World().Attack(0, "blast", ability.Query{Origin: d.bob.Character().Eye(), Radius: 3}, ability.Impact{Damage: 1})
			d.Run(117 * ms)
		}
	})
}

func TestATurretsShotCostsAFewBytesForEachCandidate(t *testing.T) {
	for _, mode := range []systems.RewindMode{systems.OnDemand, systems.EveryNth} {
		t.Run(fmt.Sprint(mode), func(t *testing.T) {
			config := gametest.Config{Settings: afterblow.Settings{Rewind: mode}}
			play := func(turrets int) func(*duel) {
				return func(d *duel) {
					d.ann.OnFrame = nil
					_, run := herd(d, 60)
					for range 24 {
						d.RunUntil(83*ms, run)
						for i := range turrets {
							ray := ability.Query{Origin: geom.Vec3{X: -20, Y: 1, Z: 7 + float32(i)}, Direction: geom.Vec3{X: 1}, Range: 50}
							d.World().Attack(0, "turret", ray, ability.Impact{})
						}
					}
				}
			}
			file, candidates := filmVerdicts(t, config, play(5))
			each := (len(file) - len(film(t, config, play(0)))) / candidates
			if t.Logf("%d bytes for each of %d", each, candidates); each > 10 {
				t.Error("that is too many")
			}
		})
	}
}
