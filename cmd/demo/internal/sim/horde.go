package sim

import (
	"slices"
	"time"

	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/cmd/demo/internal/arena"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/systems"
)

// HordeReport is the part of a report that concerns monsters.
type HordeReport struct {
	NearLateP99      float64 `json:"near_late_ms_p99"`
	NearMean         float64 `json:"monsters_near_mean"`
	MonsterBlows     int     `json:"monster_blows"`
	BlowsBeforeDrawn int     `json:"blows_before_drawn"`
	MonstersStuck    int     `json:"monsters_stuck"`
}

const (
	// nearRange is in metres.
	nearRange = 15
	// A blow belongs to a swing that was drawn within swingMemory, which is too short to reach the one before.
	swingMemory = 700 * time.Millisecond
	// A monster that stays within stuckRange metres for stuckAfter is stuck, unless it has a reason.
	stuckRange, stuckAfter = 0.5, 5 * time.Second
)

// lookout notes what one client drew of the monsters.
type lookout struct {
	// late counts the near monsters of each frame, by the milliseconds that they trailed it.
	late   [2000]int
	frames int
	swung  map[ecs.ID]time.Duration
	// told has the swings that it has heard of: as predicted, and then again from the server.
	told         map[act]bool
	blows, early int
}

func (l *lookout) frame(f *client.Frame, playing bool) {
	if l.swung == nil {
		l.swung, l.told = map[ecs.ID]time.Duration{}, map[act]bool{}
	}
	for i := range f.Characters {
		c := &f.Characters[i]
		if c.Kind != arena.Monster {
			continue
		} else if c.Montage != "" {
			l.swung[c.ID] = f.Elapsed
		}
		if playing && c.Position.Sub(f.Self.Position()).Len() < nearRange {
			l.late[min(max(int(c.Lag.Round(time.Millisecond).Milliseconds()), 0), len(l.late)-1)]++
		}
	}
	if playing {
		l.frames++
	}
	for _, e := range f.Events {
		if blow, ok := e.(client.Impact); ok && blow.Target == f.Self.ID() && blow.Cause == arena.Claw && blow.Kind == systems.SwingAttack {
			swing := act{by: blow.Source, generation: blow.Generation}
			if l.told[swing] {
				continue
			}
			l.told[swing], l.blows = true, l.blows+1
			if at, drawn := l.swung[blow.Source]; !drawn || f.Elapsed-at > swingMemory {
				l.early++
			}
		}
	}
}

// warden looks for stuck monsters by where they stand, and not by what package nav says of them.
type warden struct {
	rests map[ecs.ID]rest
	stuck map[ecs.ID]bool
}

// rest is where a monster has been since some time.
type rest struct {
	at    geom.Vec3
	since time.Duration
}

// watch excuses a monster that is close to a player, or in a queue that reaches a player or a monster that moves.
func (d *warden) watch(w *systems.World) func() {
	d.rests, d.stuck = map[ecs.ID]rest{}, map[ecs.ID]bool{}
	const besidePlayer, inQueue = 3, 1.5
	return func() {
		if int(w.Tick())%w.Ticks(time.Second/2) != 0 {
			return
		}
		var players, excused []geom.Vec3
		var still []*systems.Character
		for p := range w.Players() {
			if c := p.Character(); c != nil && c.Alive() {
				players = append(players, c.Position())
			}
		}
		for c := range w.Characters() {
			if c.Kind() != arena.Monster {
				continue
			}
			at, r := c.Position(), d.rests[c.ID()]
			beside := slices.ContainsFunc(players, func(p geom.Vec3) bool { return p.Sub(at).Flat().Len() < besidePlayer })
			if at.Sub(r.at).Flat().Len() > stuckRange || beside || len(players) == 0 || !c.Alive() {
				d.rests[c.ID()], excused = rest{at, w.Elapsed()}, append(excused, at)
			} else {
				still = append(still, c)
			}
		}
		for i := 0; i < len(excused); i++ {
			still = slices.DeleteFunc(still, func(c *systems.Character) bool {
				queues := c.Position().Sub(excused[i]).Len() < inQueue
				if queues {
					d.rests[c.ID()], excused = rest{c.Position(), w.Elapsed()}, append(excused, c.Position())
				}
				return queues
			})
		}
		for _, c := range still {
			if w.Elapsed()-d.rests[c.ID()].since >= stuckAfter {
				d.stuck[c.ID()] = true
			}
		}
	}
}

func compareHorde(d *warden, witnesses []*witness) *HordeReport {
	r, frames, samples := &HordeReport{MonstersStuck: len(d.stuck)}, 0, 0
	var late [len(lookout{}.late)]int
	for _, w := range witnesses {
		l := &w.lookout
		r.MonsterBlows, r.BlowsBeforeDrawn, frames = r.MonsterBlows+l.blows, r.BlowsBeforeDrawn+l.early, frames+l.frames
		for ms, n := range l.late {
			late[ms], samples = late[ms]+n, samples+n
		}
	}
	r.NearMean = rounded(float64(samples) / float64(max(frames, 1)))
	for ms, under := 0, 0; under < samples*99/100; ms++ {
		r.NearLateP99, under = float64(ms), under+late[ms]
	}
	return r
}
