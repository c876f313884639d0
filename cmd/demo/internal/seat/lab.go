package seat

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/afterblow/afterblow/cmd/demo/internal/arena"
	"github.com/afterblow/afterblow/cmd/demo/internal/level"
	"github.com/afterblow/afterblow/cmd/demo/internal/page"
	"github.com/afterblow/afterblow/cmd/demo/internal/screen"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/systems"
	"github.com/afterblow/afterblow/transport"
)

func (s *Seat) link() page.Link {
	now := s.config.Link.Link()
	return page.Link{RTT: screen.Milliseconds(now.RTT), Jitter: screen.Milliseconds(now.Jitter), Loss: 100 * now.Loss}
}

// adjust sets the link, within the ranges of the page's sliders, and the match.
func (s *Seat) adjust(r *page.Request) {
	if to := r.Link; to != nil {
		within := func(v, most float64) float64 { return min(max(v, 0), most) }
		const ms = float64(time.Millisecond)
		s.config.Link.SetLink(transport.Link{
			RTT: time.Duration(within(to.RTT, 400) * ms), Jitter: time.Duration(within(to.Jitter, 100) * ms), Loss: within(to.Loss, 20) / 100,
		})
	}
	if mode := slices.Index(screen.RewindModes, r.Rewind); mode > 0 {
		s.do(func(w *systems.World) { w.SetRewind(systems.RewindMode(mode), 0) })
	}
	if r.Sight != nil {
		s.do(func(w *systems.World) {
			if sight := ecs.Get[arena.Sight](w.Entities(), w.Match()); sight != nil {
				sight.Off = !*r.Sight
			}
		})
	}
	if r.Swords != nil {
		s.do(func(w *systems.World) { ecs.Set(w.Entities(), w.Match(), arena.Sparring{Swords: *r.Swords}) })
	}
	if r.Horde != nil {
		s.do(func(w *systems.World) {
			if !*r.Horde {
				ecs.Remove[arena.Horde](w.Entities(), w.Match())
			} else if ecs.Get[arena.Horde](w.Entities(), w.Match()) == nil {
				ecs.Set(w.Entities(), w.Match(), arena.Horde{Monsters: uint16(cmp.Or(s.config.Monsters, arena.UsualMonsters))})
			}
		})
	}
	to := level.Maps[r.Map]
	if g := s.config.Client.Game; g != nil && r.Map != "" && level.In(g, r.Map).Name == r.Map {
		to = level.In(g, r.Map)
	}
	if to != nil {
		s.do(func(w *systems.World) {
			if w.LevelDef().Name != to.Name {
				w.SetLevel(to.Name)
			}
		})
	}
}

// do changes the match, if that is in this process.
func (s *Seat) do(f func(*systems.World)) {
	if s.config.Match != nil {
		_ = s.config.Match.Do(context.Background(), f) // if it has ended, so does the client
	}
}
