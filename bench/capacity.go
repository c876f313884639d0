package main

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/afterblow/afterblow/cmd/demo/workload"
)

// fullCore is how busy the server's core is at its ceiling. The rest is for bursts.
const fullCore = 0.8

// fault returns how a stretch fell short of what players expect, or "".
func (s *stretch) fault() string {
	from, to := &s.server[0].Server, &s.server[1].Server
	skipped := to.SkippedTicks - from.SkippedTicks
	late := float64(to.LateTicks-from.LateTicks+skipped) / float64(to.Ticks-from.Ticks+skipped)
	delivered := float64(s.load[1].Snapshots.Count-s.load[0].Snapshots.Count) / float64(s.load[1].Due-s.load[0].Due)
	switch {
	case to.Players != s.clients:
		return fmt.Sprintf("%d players were missing", s.clients-to.Players)
	case !(late <= 0.01):
		return fmt.Sprintf("%.1f%% of ticks were late", 100*late)
	case !(delivered >= 0.99):
		return fmt.Sprintf("%.1f%% of snapshots were delivered", 100*delivered)
	case to.Stalls != from.Stalls:
		return fmt.Sprintf("players stalled %d times", to.Stalls-from.Stalls)
	case s.pace() < 0.97:
		return fmt.Sprintf("the load kept %.0f%% of its rate", 100*s.pace())
	}
	return ""
}

// step is a count of matches, and the share of its core that each process used for it.
type step struct {
	matches      int
	server, load float64
	fault        string
}

// matchesPerCore adds matches until either core is full, or the server fails twice running.
func matchesPerCore(datagrams bool) (figure, error) {
	began := time.Now()
	t, err := startTrial(setup{Datagrams: datagrams, Replay: true})
	if err != nil {
		return figure{}, err
	}
	defer t.stop()
	var steps []step
	for matches, failures := 4, 0; failures < 2 && time.Since(began) < 36*time.Second; {
		s, err := t.run(matches*workload.Squad, time.Second, 2500*time.Millisecond)
		if err != nil {
			return figure{}, err
		}
		now := step{matches, busy(s.server), busy(s.load), s.fault()}
		if steps = append(steps, now); now.fault != "" {
			failures++
			continue
		}
		if now.server >= fullCore || now.load >= fullLoad {
			break
		}
		// Half of the way to where a core should be full, since there is no way back.
		room := min(fullCore/now.server, fullLoad/now.load) - 1
		matches, failures = matches+min(max(int(math.Round(float64(matches)*room/2)), 1), 6), 0
	}
	return ceiling(steps), nil
}

// fullLoad is how busy the load is when it may be to blame for a fault.
var fullLoad = 0.9 * float64(max(runtime.NumCPU()-1, 1))

// ceiling returns the most matches that held with the server's core not over full. If the
// load ended first, it is where a line through the upper steps reaches a full core.
func ceiling(steps []step) figure {
	var best step
	var matches, used []float64
	for _, s := range steps {
		if s.fault == "" {
			if matches, used = append(matches, float64(s.matches)), append(used, s.server); s.server <= fullCore {
				best = s
			}
		}
	}
	last := steps[len(steps)-1]
	note := fmt.Sprintf("%d held, with the server at %.0f%% of its core and the load at %.0f%% of one", best.matches, 100*best.server, 100*best.load)
	if last != best {
		note += fmt.Sprintf("; with %d, at %.0f%% and %.0f%%, %s", last.matches, 100*last.server, 100*last.load, cmp.Or(last.fault, "the core was over full"))
	}
	// The ceiling is unseen if the load was short of CPU, or time ran out, beside a server with room.
	timedOut := last.fault == "" && last.server < 0.9*fullCore
	if last.server >= fullCore || last.load < fullLoad && !timedOut || len(matches) < 3 {
		return noted(float64(best.matches), "measured: %s", note)
	}
	// With few matches a wake-up serves few packets, so each costs more than it does near the ceiling.
	upper := min(len(matches)/2, len(matches)-3)
	idle, each := line(matches[upper:], used[upper:])
	if !(each > 0) {
		return noted(float64(best.matches), "measured, and a lower bound: %s", note)
	}
	return noted(max(math.Floor((fullCore-idle)/each), float64(best.matches)), "DERIVED from %.1f%% and %.2f%% a match, fitted to %v matches: %s",
		100*idle, 100*each, matches[upper:], note)
}

// replayedLoad compares what the server does for real clients and for replayers. The
// figure is the largest of the differences, as a share.
func replayedLoad() (figure, error) {
	// Recorded first, or that would hold up one of two trials.
	if _, err := scripts(); err != nil {
		return figure{}, err
	}
	var bytes, shots, cpu pairs
	pace := 1.0
	for _, datagrams := range []bool{true, false} {
		s, err := sideBySide(datagrams)
		if err != nil {
			return figure{}, err
		}
		pace = min(pace, s[0].pace(), s[1].pace())
		bytes.add(s[0].rate(sentBytes), s[1].rate(sentBytes))
		shots.add(s[0].rate(judgedShots), s[1].rate(judgedShots))
		cpu.add(busy(s[0].server), busy(s[1].server))
	}
	var worst float64
	for _, ratio := range slices.Concat(bytes.ratios, shots.ratios, cpu.ratios) {
		worst = max(worst, math.Abs(ratio-1))
	}
	return noted(worst, "replayed over real, on datagrams and on streams: bytes %.2f, shots %.2f, CPU %.2f%s", bytes.ratios, shots.ratios, cpu.ratios, unsound(pace)), nil
}

// sideBySide runs a server with replayers and one with real clients at once, since a host's
// speed can change by a tenth from one trial to the next.
func sideBySide(datagrams bool) (both [2]stretch, err error) {
	var errs [2]error
	var trials sync.WaitGroup
	for i := range both {
		trials.Go(func() {
			both[i], errs[i] = once(setup{Datagrams: datagrams, Replay: i == 0}, 3*workload.Squad, 17*time.Second)
		})
	}
	trials.Wait()
	return both, errors.Join(errs[:]...)
}

func sentBytes(s *sample) uint64   { return s.Server.SnapshotBytes }
func judgedShots(s *sample) uint64 { return s.Server.Shots }

// rate returns how fast one of the server's counts rose, in a second.
func (s *stretch) rate(count func(*sample) uint64) float64 {
	return float64(count(&s.server[1])-count(&s.server[0])) / (s.server[1].At - s.server[0].At).Seconds()
}
