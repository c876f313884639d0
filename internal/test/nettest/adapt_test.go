package nettest

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/host/match"
	"github.com/afterblow/afterblow/systems"
	"github.com/afterblow/afterblow/transport"
)

func TestDelayAndBufferFollowJitter(t *testing.T) {
	inEachMode(t, func(t *testing.T, config match.Config) {
		r := newRig(t, newGame(128), config)
		p := r.join("ann", transport.Link{RTT: 120 * ms})
		p.in.Forward = 1
		for _, step := range []struct {
			jitter, leastDelay, mostDelay time.Duration
			leastBuffer, mostBuffer       float32 // commands
		}{
			{0, 4 * ms, 20 * ms, 0, 3},
			{80 * ms, 25 * ms, 60 * ms, 3.5, 9},
			{0, 4 * ms, 20 * ms, 0, 3},
		} {
			p.near.SetLink(transport.Link{RTT: 120 * ms, Jitter: step.jitter})
			r.Advance(7 * time.Second)
			const frames = 640
			var delay time.Duration
			var buffered float32
			waited, held, last := 0, 0, p.frame.Moment
			for range frames {
				r.ticks(1)
				s := p.Stats()
				delay, buffered, waited = delay+s.Delay/frames, buffered+float32(s.Buffered)/frames, waited+min(s.Lag, 1)
				if moved := p.frame.Moment.Since(last); moved < 0.9 || moved > 1.1 {
					held++
				}
				last = p.frame.Moment
			}
			at := fmt.Sprint("with ", step.jitter, " of jitter, ")
			t.Log(at, delay, buffered, held, waited)
			between(t, at+"the delay", delay, step.leastDelay, step.mostDelay)
			between(t, at+"the buffer", buffered, step.leastBuffer, step.mostBuffer)
			between(t, at+"frames that did not move evenly", held, 0, frames/50)
			between(t, at+"ticks that the character waited", waited, 0, frames/50)
		}
		want(t, "stalls", r.Stats().Stalls, 0)
		p.undisturbed()
	})
}

func TestRouteThatChangesLengthCostsNoCorrection(t *testing.T) {
	inEachMode(t, func(t *testing.T, config match.Config) {
		r := newRig(t, newGame(128), config)
		p := r.join("ann", transport.Link{RTT: 20 * ms})
		p.brawling = true
		for _, rtt := range []time.Duration{250 * ms, 20 * ms} {
			p.near.SetLink(transport.Link{RTT: rtt})
			r.Advance(10 * time.Second)
			s := p.Stats()
			between(t, fmt.Sprint("at ", rtt, ", commands waiting or missing"), s.Buffered+s.Lag, 0, 4)
			between(t, fmt.Sprint("at ", rtt, ", the delay"), s.Delay, 0, 30*ms)
		}
		p.undisturbed()
	})
}

func TestLossyLinkStallsNobodyAtAnyFrameRate(t *testing.T) {
	inEachMode(t, func(t *testing.T, config match.Config) {
		for _, fps := range []int{20, 60, 240} {
			r := newRig(t, newGame(128), config)
			r.fps = fps
			p := r.join("ann", transport.Link{RTT: 250 * ms, Jitter: 30 * ms, Loss: 0.05, Duplicate: 0.05})
			p.brawling = true
			r.Advance(20 * time.Second)
			want(t, "stalls", r.Stats().Stalls, 0)
			want(t, "shots clamped", r.Stats().ShotsClamped, 0)
			want(t, "shots", p.character().Attribute("Shots"), 20)
			p.undisturbed()
		}
	})
}

func TestHoleThatOutlastsItsRepeatsIsRepaired(t *testing.T) {
	config := match.Config{}
	config.Settings.Datagrams = true
	r := newRig(t, newGame(128), config)
	p := r.join("ann", transport.Link{RTT: 60 * ms})
	p.brawling = true
	r.Advance(time.Second)
	losses := 8
	p.near.Filter = func(transport.Delivery, []byte) bool { losses--; return losses >= 0 }
	r.Advance(time.Second)
	want(t, "stalls", r.Stats().Stalls, 0)
	p.undisturbed()
}

func TestCorrectionIsSmoothedAndATeleportIsNot(t *testing.T) {
	r := newRig(t, newGame(60), match.Config{})
	p, watcher := r.join("ann", transport.Link{RTT: 100 * ms}), r.join("bob", transport.Link{RTT: 100 * ms})
	id := p.character().ID()
	// steps returns how many frames moved the character, and the longest move.
	steps := func(by *player) (n int, longest float32) {
		last := by.frame.Character(id).Position
		for range 60 {
			r.ticks(1)
			now := by.frame.Character(id).Position
			if step := now.Sub(last).Len(); step > 0.001 {
				n, longest = n+1, max(longest, step)
			}
			last = now
		}
		between(t, "metres from the server's", last.Sub(p.character().Position()).Len(), 0, 0.004)
		return n, longest
	}
	ecs.Get[components.Transform](r.entities(), id).Position.Z++
	n, longest := steps(p)
	between(t, "frames that a correction of 1 m takes", n, 15, 30)
	between(t, "its longest step", longest, 0.1, 0.25)
	if m := eventsOf[client.Misprediction](p); len(m) != 1 || m[0].Stalled || m[0].Fields[0].Field != "Position.Z" {
		t.Errorf("mispredictions: %v", m)
	}

	for i, by := range []*player{p, watcher} {
		p.character().Teleport(geom.Vec3{Z: float32(2 + i)}, 1)
		n, longest = steps(by)
		want(t, "a teleport's steps", fmt.Sprintf("%d of %.2f m", n, longest), "1 of 1.00 m")
	}
	want(t, "teleports reported", fmt.Sprint(eventsOf[client.Teleport](p)), "[{0} {1} {1}]")
}

func TestInterpolatedFieldsGlideAndAnglesTakeTheShortWay(t *testing.T) {
	r := newRig(t, newGame(60), match.Config{})
	id := r.entities().Spawn()
	r.fps, r.afterTick = 144, func() {
		tick := r.World().Tick() + 1
		ecs.Set(r.entities(), id, Glide{float32(tick), geom.WrapAngle(float32(tick) / 4), int32(tick)})
	}
	p := r.join("ann", transport.Link{RTT: 100 * ms, Loss: 0.1})
	p.onFrame = func(f *client.Frame) {
		g, at := ecs.Get[Glide](f.Entities, id), f.Moment.Since(history.Moment{})
		between(t, "a float", g.X-at, -0.002, 0.002)
		between(t, "an angle", geom.WrapAngle(g.Turn-at/4), -0.002, 0.002)
		want(t, "a whole number, which is a snapshot's", g.Step%2, 0)
	}
	r.Advance(3 * time.Second)
}

// Snapshots wrap at one origin and ticks, commands and generations at both.
// At the others a counter only changes sign as an int32.
func TestCountersStayRightAcrossTheirWrap(t *testing.T) {
	play := func(origin uint32) (story []string) {
		r := newRig(t, newGame(60), match.Config{Origin: origin})
		link := transport.Link{RTT: 120 * ms, Jitter: 20 * ms, Loss: 0.05}
		r.World().SpawnCharacter(systems.Spawn{Position: geom.Vec3{Z: 1.5}}).Drive(ability.Input{Held: Fire | Bolt | Slash, Yaw: 3})
		first := r.World().Tick()
		r.World().OnJudge(func(j *systems.Judgement) {
			story = append(story, fmt.Sprint(j.Tick-first, j.Cause, j.Attacker, j.Clamp, depth(*j), j.Hit.Target, j.Hit.Point))
		})
		for range 2 {
			p := r.connect(link, client.Config{})
			p.brawling = true
			p.onFrame = func(f *client.Frame) {
				story = append(story, fmt.Sprint(f.Moment.Tick-first, f.Elapsed, f.PhaseElapsed, f.Eye, f.Characters[0].Position,
					len(f.Events), len(f.Projectiles), f.Self.Cooldown("gun").Remaining, f.Self.Attribute("Morale")))
			}
			defer p.undisturbed()
		}
		r.Advance(8 * time.Second)
		s := r.Stats()
		between(t, "shots", s.Shots, 20, 24)
		return append(story, fmt.Sprint(s.Activations, s.ComboSteps, s.ShotsClamped, s.Stalls, s.Refusals))
	}
	plain := play(1 << 10)
	for _, end := range []uint32{math.MaxUint32, math.MaxUint32 >> 1, math.MaxUint32 >> 2, math.MaxUint32 >> 5} {
		wrapped := play(end - 127)
		for i := range plain {
			if i >= len(wrapped) || wrapped[i] != plain[i] {
				t.Errorf("across %#x, line %d is\n%v, not\n%v", end, i, first(wrapped[i:]), plain[i])
				break
			}
		}
	}
}
