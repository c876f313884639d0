package afterblow_test

import (
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/systems"
)

// In the bubble, only sleeping takes time.
func TestEachSystemIsChargedItsOwnTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const odd = "a \"slow\" one\n\xff"
		g := &afterblow.Game{TickRate: 10, SystemsOff: []string{"afterblow.tags"}, Systems: []systems.System{
			{Name: odd, Follows: []string{"afterblow.shots"}, Server: func(w *systems.World) func() {
				w.SpawnCharacter(systems.Spawn{})
				w.SpawnCharacter(systems.Spawn{})
				return func() { time.Sleep(3 * time.Millisecond) }
			}},
			{Name: "glide", Replaces: "afterblow.movement", Predicted: func(*systems.World) func(*systems.Character) {
				return func(*systems.Character) { time.Sleep(time.Millisecond) }
			}},
		}}
		m, err := gametest.New(gametest.Config{Game: g})
		if err != nil {
			t.Fatal(err)
		}
		for range 10 {
			m.Run(100 * time.Millisecond)
			time.Sleep(time.Second)
		}
		stats, want := m.Stats(), map[string]time.Duration{odd: 30 * time.Millisecond, "glide": 20 * time.Millisecond}
		var timed, scheduled []string
		for _, s := range stats.SystemTime {
			name, d := s.Name, s.Time
			if timed = append(timed, name); d != want[name] || stats.SystemTime.Of(name) != d {
				t.Errorf("%q took %v, want %v", name, d, want[name])
			}
		}
		schedule, _ := g.Schedule()
		for name := range schedule.All() {
			scheduled = append(scheduled, name)
		}
		if !slices.Equal(timed, scheduled) || stats.SystemTime.Of("afterblow.tags") != 0 {
			t.Errorf("%q are timed, and %q run", timed, scheduled)
		}
		if stats.StageTime != [len(stats.StageTime)]time.Duration{ecs.Movement: want["glide"], ecs.Rewind: want[odd]} {
			t.Errorf("the stages took %v", stats.StageTime)
		}
	})
}
