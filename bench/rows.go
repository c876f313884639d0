package main

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/afterblow/afterblow/systems"
)

// row is one comparison with a target.
type row struct {
	name    string
	bound   bound
	target  float64
	measure func() (figure, error)
}

type bound string

// A row that is only reported has no target.
const atMost, atLeast, reported bound = "at most", "at least", ""

var rows = []row{
	{"pose-simd", atLeast, 4, poseSIMD},
	{"evals-nth", atMost, 0.3, func() (figure, error) { return evaluations(gunfightScene(systems.EveryNth, 4)) }},
	{"evals-ondemand", atMost, 0.2, func() (figure, error) { return evaluations(gunfightScene(systems.OnDemand, 0)) }},
	{"rewind-prune", atLeast, 10, rewindPrune},
	{"tick-allocs", atMost, 0, tickAllocs},
	{"replayed-load", atMost, 0.1, replayedLoad},
	{"server-cpu", atMost, 0.8, func() (figure, error) { return serverCPU(true) }},
	{"server-cpu-streams", atMost, 0.7, func() (figure, error) { return serverCPU(false) }},
	{"scale-players", atMost, 15, scalePlayers},
	{"battle-tick", atMost, 0.9, battleTick},
	{"battle-bytes", atMost, 32.5, battleBytes},
	{"query-arche", atMost, 1.3, queryArche},
	{"scale-spawn", atMost, 2, scaleSpawn},
	{"scale-solid", atMost, 13, func() (figure, error) { return scaleCrowd(0) }},
	{"scale-triggers", atMost, 13, func() (figure, error) { return scaleCrowd(10) }},
	{"scale-bodies", atMost, 13, scaleBodies},
	{"stress-bodies", atMost, 3, correctedFrame},
	{"stress-projectiles", atMost, 1.5, denseProjectiles},
	{"stress-turrets", atMost, 1.5, func() (figure, error) { return turrets(true) }},
	{"stress-turrets-all", reported, 0, func() (figure, error) { return turrets(false) }},
	{"stress-missiles", atMost, 4.5, homingMissiles},
	{"stress-solid", atMost, 1.5, solidPlayers},
	{"stress-retune-memory", atMost, 20, retuneMemory},
	{"stress-retune-frame", atMost, 4, retuneFrame},
	{"stress-recording", atMost, 80, recordingSize},
	{"stress-kill-cam", reported, 0, killCamMemory},
	{"no-bodies", atMost, 0.03, noBodies},
	{"roster-bytes", atMost, 1.1, func() (figure, error) { return rosterBytes(20 * time.Second) }},
	{"roster-tick", atMost, 1.1, rosterTick},
	{"sight-cost", atMost, 1.5, sightCost},
	{"sight-zdm2", atLeast, 0.7, func() (figure, error) { return hiddenShare("zdm2", 30*time.Second) }},
	{"sight-undulating", atLeast, 0.5, func() (figure, error) { return hiddenShare("undulating", 30*time.Second) }},
	{"sight-cost-zdm2", atMost, 2, func() (figure, error) { return patrolCost("zdm2") }},
	{"sight-cost-undulating", atMost, 2, func() (figure, error) { return patrolCost("undulating") }},
	{"sight-prepare", atMost, 3, sightPrepare},
	{"spectators", atMost, 4, spectators},
	{"added-delay", atMost, 40, addedDelay},
	{"binding-frame", atMost, 1.5, bindingFrame},
	{"child-frame", atMost, 0.3, childFrame},
	{"lobby-burst", atLeast, 1, func() (figure, error) { return lobbyBurst(500) }},
	{"match-memory", atMost, 1.5, matchMemory},
	{"matches-per-core", reported, 0, func() (figure, error) { return matchesPerCore(true) }},
	{"matches-per-core-streams", reported, 0, func() (figure, error) { return matchesPerCore(false) }},
	{"colyseus-bytes", atMost, 0.65, colyseusBytes},
	{"colyseus-server", atMost, 1, colyseusServer},
	{"ozz-forward", atMost, 0.4, func() (figure, error) { return againstOzz(0) }},
	{"ozz-seek", atMost, 0.25, func() (figure, error) { return againstOzz(0.2) }},
	{"clip-memory", atMost, 4, clipMemory},
	{"nav-build", atMost, 0.5, withRecast(navBuild)},
	{"nav-path", atMost, 0.5, withRecast(navPath)},
	{"nav-crowd", atMost, 0.5, withRecast(navCrowd)},
	{"horde-tick", atMost, 0.4, hordeTick},
}

var tables = []table{
	{"stages", "Microseconds a tick for ten bots: mean / p99", stageTable},
	{"systems", "Microseconds a tick in each system, for ten bots at 128 Hz", systemTable},
	{"rewind-modes", "Ten players who each fire ten shots a second, at 128 Hz", rewindTable},
	{"players", "Microseconds a tick at 128 Hz, with nine others in each player's view", playersTable},
	{"features", "Each feature at its usual size, at ten times that, and their ratio", featureTable},
}

// figure is a row's result. Its note gives the figures behind the value.
type figure struct {
	value float64
	note  string
}

func noted(value float64, format string, args ...any) figure {
	return figure{value, fmt.Sprintf(format, args...)}
}

// skipped is the error of a row whose peer is not installed.
type skipped string

func (s skipped) Error() string { return string(s) }

func (r row) print(out io.Writer, f figure) {
	target, verdict := fmt.Sprintf("%s %.3g", r.bound, r.target), "holds"
	if r.bound == reported {
		target, verdict = "no target", ""
	} else if r.bound == atMost && f.value > r.target || r.bound == atLeast && f.value < r.target {
		verdict = "MISSED"
	}
	fmt.Fprintf(out, "%-24s %6.3g  %-14s %-6s  %s\n", r.name, f.value, target, verdict, f.note)
}

func (r row) printJSON(out io.Writer, f figure) error {
	target := &r.target
	if r.bound == reported {
		target = nil
	}
	return json.NewEncoder(out).Encode(struct {
		Name   string   `json:"name"`
		Value  float64  `json:"value"`
		Target *float64 `json:"target,omitempty"`
	}{r.name, math.Round(f.value*1e6) / 1e6, target})
}

// table is a measurement with no target. Its first row of cells is the heading.
type table struct {
	name, title string
	measure     func() ([][]string, error)
}

func (t table) print(out io.Writer, cells [][]string) {
	fmt.Fprintln(out, t.title)
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	for _, line := range cells {
		fmt.Fprintln(w, strings.Join(line, "\t"))
	}
	w.Flush()
	fmt.Fprintln(out)
}
