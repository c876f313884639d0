package sim

import (
	"slices"
	"sync/atomic"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/systems"
)

// act names a shot on both sides.
type act struct {
	by         ecs.ID
	generation components.Generation
	index      int
}

// shot is one side's verdict, and the hitboxes near the ray that it came from.
type shot struct {
	target, body ecs.ID
	hitbox       string
	hitboxes     map[ecs.ID][]geom.Capsule
}

// rider is a character at a tick.
type rider struct {
	id   ecs.ID
	tick uint32
}

// umpire notes what the server decided.
type umpire struct {
	shots map[act]shot
	// ran has an entry for each send in which a character ran a command. In
	// play, sends counts those for each character, and waits the ones with none.
	ran          map[ecs.ID][]progress
	sends, waits int
	sendEvery    int
	playing      *atomic.Bool
	// riding has those who were on a body. In play, rideTicks counts them.
	riding                   map[rider]bool
	rideTicks, shotsAtRiders int
	// stands is by tick, in a game with line of sight.
	stands map[uint32][]stand
	warden warden
}

func (u *umpire) watch(w *systems.World) func() {
	u.shots, u.ran, u.riding = map[act]shot{}, map[ecs.ID][]progress{}, map[rider]bool{}
	w.OnJudge(u.judged)
	return func() {
		for c := range w.Characters() {
			if c.Player() == nil {
				continue
			}
			u.follow(w, c.ID())
			if c.Base() == 0 {
				continue
			}
			if u.riding[rider{c.ID(), w.Tick()}] = true; u.playing.Load() {
				u.rideTicks++
			}
		}
	}
}

func (u *umpire) follow(w *systems.World, id ecs.ID) {
	if w.Tick()%uint32(u.sendEvery) != 0 {
		return
	}
	ran, now := u.ran[id], progress{w.Tick(), ecs.Get[components.Clock](w.Entities(), id).Command}
	waited := len(ran) > 0 && ran[len(ran)-1].command == now.command
	if !waited {
		u.ran[id] = append(ran, now)
	}
	if u.playing.Load() {
		if u.sends++; waited {
			u.waits++
		}
	}
}

func (u *umpire) judged(j *systems.Judgement) {
	if j.Kind != systems.ShotAttack {
		return
	}
	s := shot{j.Hit.Target, j.Hit.Body, j.Hit.Hitbox, map[ecs.ID][]geom.Capsule{}}
	if slices.ContainsFunc(j.Candidates, func(c systems.Candidate) bool { return u.riding[rider{c.ID, j.Viewed.Tick}] }) {
		u.shotsAtRiders++
	}
	for _, c := range j.Candidates {
		s.hitboxes[c.ID] = slices.Clone(c.Rewound)
	}
	u.shots[act{j.Attacker, j.Generation, j.Index}] = s
}
