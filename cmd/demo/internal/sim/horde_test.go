package sim

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/afterblow/afterblow/cmd/demo/internal/arena"
	"github.com/afterblow/afterblow/cmd/demo/internal/level"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/systems"
)

func TestThreeHundredMonstersFitALossyLink(t *testing.T) {
	for name, spawn := range map[string]geom.Vec3{"arena": {}, "zdm2": {X: -25.7, Y: 2, Z: -13.6}, "undulating": {X: 5068.3, Y: -3.4, Z: 5023.6}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			options, ground := arena.Options{TickRate: 60, Monsters: 300}, level.Maps[name]
			if ground == nil {
				folder := os.Getenv("AFTERBLOW_LEVELS")
				if folder == "" {
					t.Skip("it needs AFTERBLOW_LEVELS")
				}
				var err error
				if ground, err = level.Load(filepath.Join(folder, name+".glb")); err != nil {
					t.Fatal(err)
				} else if err := ground.Populate(&spawn); err != nil {
					t.Fatal(err)
				}
				options.Map = ground
			}
			r := run(t, options, func(c *Config) {
				c.Horde, c.Players, c.Settings.Level, c.Length = true, 4, ground.Name, 20*time.Second
			})
			if r.BytesPerSecond > 24_000 || r.BlowsBeforeDrawn+r.MonstersStuck > 0 || r.MonsterBlows < 30 || r.NearMean < 30 ||
				r.NearLateP99 > 35 || r.ShotsConfirmed != r.ShotsSeenHitting || r.HitboxErrorMax > 0 {
				t.Errorf("%+v, %+v", r, *r.HordeReport)
			}
		})
	}
}

func TestAPackFitsALossyLinkAtTheDefaultTickRate(t *testing.T) {
	t.Parallel()
	r := run(t, arena.Options{TickRate: 128, Monsters: 300}, func(c *Config) {
		c.Horde, c.Players, c.Link.Loss, c.Link.Jitter, c.Length = true, 4, 0.03, 0, 12*time.Second
	})
	if r.NearMean < 128 || r.NearLateP99 > 50 || r.BytesPerSecond > 32_000 || r.BlowsBeforeDrawn > 0 || r.SwingsConfirmed != r.SwingsSeenHitting || r.HitboxErrorMax > 0 {
		t.Errorf("%+v, %+v", r, *r.HordeReport)
	}
}

func TestAHordesVerdictsLeaveOutWhomItCannotHit(t *testing.T) {
	var inPresent, inVictims, bystanders int
	run(t, arena.Options{TickRate: 60, Monsters: 60}, func(c *Config) {
		c.Horde, c.Players, c.Length = true, 4, 10*time.Second
		c.Game.Systems = append(c.Game.Systems, systems.System{Name: "count", Server: func(w *systems.World) func() {
			w.OnJudge(func(j *systems.Judgement) {
				switch {
				case j.Cause != arena.Claw:
				case j.Victim != 0:
					inVictims++
				default:
					inPresent, bystanders = inPresent+1, bystanders+len(j.Candidates)
				}
			})
			return nil
		}})
	})
	// A swing that is left to the players near it has their verdicts, and no other.
	if inVictims < 50 || inPresent > inVictims || bystanders > 0 {
		t.Errorf("%d verdicts in victims' views, and %d in the present, with %d candidates", inVictims, inPresent, bystanders)
	}
}

func TestAMonsterThatIsHeldInTheOpenCountsAsStuck(t *testing.T) {
	r := run(t, arena.Options{TickRate: 60, Monsters: 1, Harmless: true}, func(c *Config) {
		c.Horde, c.Players, c.Length = true, 1, 7*time.Second
		c.Game.Systems = append(c.Game.Systems, systems.System{Name: "glue", Server: func(w *systems.World) func() {
			return func() {
				for c := range w.Characters() {
					if c.Kind() == arena.Monster {
						c.Teleport(geom.Vec3{X: 100}, 0)
					}
				}
			}
		}})
	})
	if r.MonstersStuck != 1 {
		t.Errorf("%d are stuck", r.MonstersStuck)
	}
}
