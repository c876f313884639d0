package sim

import (
	"math"
	"slices"
	"sort"
	"time"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/history"
)

// stopwatch notes when a player pressed, and when its screen reached each snapshot.
type stopwatch struct {
	// now is a clock that all the witnesses share.
	now                 func() time.Duration
	tickRate, sendEvery int

	presses []press
	reached []reached
	// frames counts those drawn in play.
	frames, frozen int

	last     time.Duration
	moment   history.Moment
	answered bool // the last frame, with a press
}

type press struct {
	at      time.Duration
	command uint32
}

type reached struct {
	at   time.Duration
	tick uint32
}

// frame notes a frame, and the input that answers it.
func (s *stopwatch) frame(f *client.Frame, answer ability.Input, playing bool) {
	now := s.now()
	if s.answered {
		// A hand does not wait for a frame: on average it falls midway between two.
		s.presses[len(s.presses)-1].at = (s.last + now) / 2
	}
	if s.answered = answer.Pressed != 0; s.answered {
		s.presses = append(s.presses, press{now, ecs.Get[components.Clock](f.Entities, f.Self.ID()).Command + 1})
	}
	tick := f.Moment.Tick - f.Moment.Tick%uint32(s.sendEvery)
	if n := len(s.reached); n == 0 || s.reached[n-1].tick != tick {
		s.reached = append(s.reached, reached{now, tick})
	}
	if playing {
		s.frames++
		if float64(f.Moment.Since(s.moment)) < (now-s.last).Seconds()*float64(s.tickRate)/2 {
			s.frozen++
		}
	}
	s.last, s.moment = now, f.Moment
}

// progress is the last command that a character had run by the end of a tick.
type progress struct{ tick, command uint32 }

// compareDelay follows each press to the tick that ran it, and from there to
// every other screen.
func (r *Report) compareDelay(u *umpire, witnesses []*witness, rtt time.Duration) {
	var delays []float64
	var frames, frozen int
	for _, w := range witnesses {
		frames, frozen = frames+w.watch.frames, frozen+w.watch.frozen
		ran := u.ran[w.self]
		for _, p := range w.watch.presses {
			i := sort.Search(len(ran), func(i int) bool { return history.Since(ran[i].command, p.command) >= 0 })
			for _, other := range witnesses {
				if other == w || i == len(ran) {
					continue
				}
				shown := other.watch.reached
				if j := sort.Search(len(shown), func(j int) bool { return history.Since(shown[j].tick, ran[i].tick) >= 0 }); j < len(shown) {
					delays = append(delays, rounded((shown[j].at-p.at-rtt).Seconds()*1000))
				}
			}
		}
	}
	if slices.Sort(delays); len(delays) > 0 {
		r.AddedDelayMedian, r.AddedDelayP99 = delays[len(delays)/2], delays[len(delays)*99/100]
	}
	r.FrozenFrameShare = share(frozen, frames)
	r.WaitingShare = share(u.waits, u.sends)
}

func share(n, of int) float64 { return math.Round(1e6*float64(n)/float64(max(of, 1))) / 1e6 }
