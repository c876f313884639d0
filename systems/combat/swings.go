package combat

import (
	"slices"
	"time"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/systems"
)

const (
	// A weapon is tested each time that an end of it has moved subStep metres. To need more than
	// maxSubSteps in one command, it must have jumped.
	subStep     = 0.08
	maxSubSteps = 1024
	// longestReplay is how far back a correction can take a client.
	longestReplay = 4 * time.Second
)

// struck is a target that one step of a combo has hit. The list of them has no bound, and so is no
// component: only Combo.Hit is sent and corrected. In place of a correction, a swing that runs
// again forgets what it hit from that command on.
type struck struct {
	target        ecs.ID
	generation    components.Generation
	step, command uint32
}

// swinger judges one swing at a time.
type swinger struct {
	*systems.Swing
	view  *systems.Rewind
	combo *components.Combo
	// struck is the present swinger's list.
	struck   []struck
	crossing []systems.Crossing
}

// Swings is afterblow.swings, a Shared system. It sweeps each weapon through the part of its hit
// window that a command covered. A client runs it for the combo steps that need a hit.
func Swings(w *systems.World) func() {
	queue, combos := &w.Queues().Swings, ecs.NewQuery[struct{ *components.Combo }](w.Entities())
	lists, replay := map[ecs.ID][]struck{}, w.Ticks(longestReplay)
	ecs.OnAdd(w.Entities(), func(id ecs.ID, _ *components.Combo) { lists[id] = make([]struck, 0, 32) })
	ecs.OnRemove(w.Entities(), func(id ecs.ID, _ *components.Combo) { delete(lists, id) })
	s := swinger{crossing: make([]systems.Crossing, 0, 16)}
	return func() {
		swings := queue.Take()
		for i := range swings {
			s.Swing = &swings[i]
			e, ok := combos.Get(s.By.ID())
			if !ok || e.Generation != s.Generation || e.Length != uint8(s.Index) {
				continue
			}
			s.combo, s.struck = e.Combo, slices.DeleteFunc(lists[s.By.ID()], func(k struck) bool {
				age := history.Since(s.Command, k.command)
				if s.made(k) {
					return age <= 0 || !e.Hit
				}
				return age > replay
			})
			s.judge()
			lists[s.By.ID()] = s.struck
		}
	}
}

func (s *swinger) made(k struck) bool { return k.generation == s.Generation && k.step == s.Index }

func (s *swinger) hasHit(target ecs.ID) bool {
	return slices.ContainsFunc(s.struck, func(k struck) bool { return k.target == target && s.made(k) })
}

func (s *swinger) judge() {
	s.Offer()
	s.view, s.crossing = s.Rewind(), s.crossing[:0]
	inReach, before := false, len(s.struck)
	for _, k := range s.view.InReach(s.Swing) {
		// One that takes a long step could cross the blade between two tests.
		if !s.hasHit(k.ID) {
			if inReach = true; k.Step.Len() > 2*subStep {
				s.crossing = append(s.crossing, k)
			}
		}
	}
	if inReach {
		first, last := s.BakedBlade(s.Start), s.BakedBlade(s.End)
		travel := max(last.A.Sub(first.A).Len(), last.B.Sub(first.B).Len())
		s.sweep(travel, systems.Crossing{})
		for _, k := range s.crossing {
			if !s.hasHit(k.ID) {
				s.sweep(travel+k.Step.Len(), k)
			}
		}
	}
	if len(s.struck) == before {
		s.view.Explain(&s.Attack, ability.Hit{Point: s.Feet})
	}
}

// sweep takes a blade that travels some metres past everyone as they are drawn, or else past one
// that is crossing, in that one's frame.
func (s *swinger) sweep(travel float32, k systems.Crossing) {
	steps := min(int(travel/subStep)+1, maxSubSteps)
	for i := range steps + 1 {
		if i == 0 && !s.Opens {
			continue // the command before ended here
		}
		t := s.Start + float32((s.End-s.Start)*(float32(i)/float32(steps)))
		for _, h := range s.view.Cut(s.Swing, s.Blade(t), k.Step.Scale(1-t)) {
			if target := h.Target | h.Body; !s.hasHit(target) && (k.ID == 0 || target == k.ID) {
				s.struck, s.combo.Hit = append(s.struck, struck{target, s.Generation, s.Index, s.Command}), true
				h.Distance, h.Direction = 0, h.Point.Sub(s.Feet).Flat().Unit()
				if !s.Awaits(h) {
					s.Land(h, s.Feet)
					s.view.Explain(&s.Attack, h)
				}
			}
		}
	}
}
