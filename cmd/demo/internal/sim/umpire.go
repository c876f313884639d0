package sim

import (
	"slices"
	"sync/atomic"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/systems"
)

// act names a shot, or a step of a combo, on both sides.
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

// step is one step of a combo as the server ran it.
type step struct {
	act
	section     string
	plays       uint8
	first, last uint32 // ticks
}

// umpire notes what the server decided.
type umpire struct {
	shots map[act]shot
	// swings holds whom each swing hit.
	swings map[act][]ecs.ID
	steps  map[ecs.ID][]step
	// ran has an entry for each send in which a character ran a command. In
	// play, sends counts those for each character, and waits the ones with none.
	ran          map[ecs.ID][]progress
	sends, waits int
	sendEvery    int
	playing      *atomic.Bool
	// rides has each character's, in order. In play, rideTicks counts their ticks.
	rides                    map[ecs.ID][]ride
	rideTicks, shotsAtRiders int
	// stands is by tick, in a game with line of sight.
	stands map[uint32][]stand
}

func (u *umpire) watch(w *systems.World) func() {
	u.shots, u.swings, u.steps = map[act]shot{}, map[act][]ecs.ID{}, map[ecs.ID][]step{}
	u.ran, u.rides = map[ecs.ID][]progress{}, map[ecs.ID][]ride{}
	w.OnJudge(u.judged)
	return func() {
		for c := range w.Characters() {
			u.follow(w, c.ID())
			u.carried(w, c)
			now, ok := c.Combo()
			if !ok {
				continue
			}
			a, steps := act{c.ID(), ecs.Get[components.Combo](w.Entities(), c.ID()).Generation, now.Length}, u.steps[c.ID()]
			if len(steps) == 0 || steps[len(steps)-1].act != a {
				plays := ecs.Get[components.Animation](w.Entities(), c.ID()).State.Plays
				steps = append(steps, step{act: a, section: now.Section, plays: plays, first: w.Tick()})
			}
			steps[len(steps)-1].last, u.steps[c.ID()] = w.Tick(), steps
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
	a := act{j.Attacker, j.Generation, j.Index}
	switch j.Kind {
	case systems.ShotAttack:
		s := shot{j.Hit.Target, j.Hit.Body, j.Hit.Hitbox, map[ecs.ID][]geom.Capsule{}}
		if slices.ContainsFunc(j.Candidates, func(c systems.Candidate) bool { return u.rideAt(c.ID, j.Viewed.Tick) != nil }) {
			u.shotsAtRiders++
		}
		for _, c := range j.Candidates {
			s.hitboxes[c.ID] = slices.Clone(c.Rewound)
		}
		u.shots[a] = s
	case systems.SwingAttack:
		hit := u.swings[a]
		if j.Hit.Target != 0 {
			hit = append(hit, j.Hit.Target)
		}
		u.swings[a] = hit
	}
}
