package sim

import (
	"testing"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/cmd/demo/internal/arena"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/systems"
	"github.com/afterblow/afterblow/transport"
)

func TestLineOfSightHidesMuchAndNothingInView(t *testing.T) {
	r := run(t, arena.Options{Harmless: true, Sight: true}, func(c *Config) {
		c.Settings, c.Link, c.Length = afterblow.Settings{Level: "yard"}, transport.Link{RTT: 150 * ms, Loss: 0.05}, 15*time.Second
	})
	if r.PopIns != 0 || r.HiddenShare < 0.4 || r.faults() > 0 || !r.exact() || r.ShotsSeenHitting < 20 {
		t.Errorf("%+v", r)
	}
}

func TestEnemiesWithheldInPlainViewArePopIns(t *testing.T) {
	r := run(t, arena.Options{Sight: true}, func(c *Config) {
		c.Players, c.Length = 4, 8*time.Second
		c.Game.Systems = append(c.Game.Systems, systems.System{Name: "blindfold", Server: func(w *systems.World) func() {
			w.OnSight(func(*systems.Player, ecs.ID) systems.Sighting { return systems.Concealed })
			return nil
		}})
	})
	if r.PopIns == 0 || r.HiddenShare != 1 {
		t.Errorf("%d pop-ins, and a hidden share of %v", r.PopIns, r.HiddenShare)
	}
}

// One who is withheld for a single snapshot is drawn ahead of its time, and never missing.
func TestAComboIsTheSameForAnEnemyWhoFlickersInAndOutOfSight(t *testing.T) {
	t.Parallel()
	r := run(t, arena.Options{Harmless: true, Sight: true}, func(c *Config) {
		c.Link, c.Length = transport.Link{RTT: 50 * ms}, 10*time.Second
		c.Game.Systems = append(c.Game.Systems, systems.System{Name: "flicker", Server: func(w *systems.World) func() {
			w.OnSight(func(*systems.Player, ecs.ID) systems.Sighting {
				if w.Tick()%8 == 0 {
					return systems.Concealed
				}
				return systems.Revealed
			})
			return nil
		}})
	})
	if r.ComboMismatches > 0 || r.ComboSteps < 30 || !r.exact() {
		t.Errorf("%+v", r)
	}
}
