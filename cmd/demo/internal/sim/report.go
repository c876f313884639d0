package sim

import (
	"fmt"
	"io"
	"math"
	"slices"
	"text/tabwriter"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/systems"
)

// Report is what a run showed. Scripts rely on the names. docs/sim.md defines them.
type Report struct {
	Shots            int     `json:"shots"`
	ShotsSeenHitting int     `json:"shots_seen_hitting"`
	ShotsAgreed      int     `json:"shots_agreed"`
	ShotsClamped     int     `json:"shots_clamped"`
	HitboxErrorMax   float64 `json:"hitbox_error_mm_max"`
	HitboxErrorP99   float64 `json:"hitbox_error_mm_p99"`

	RideSeconds          float64 `json:"ride_seconds"`
	RideErrorMax         float64 `json:"ride_error_mm_max"`
	ShotsAtRiders        int     `json:"shots_at_riders"`
	ShotsStoppedByBodies int     `json:"shots_stopped_by_bodies"`

	HiddenShare float64 `json:"hidden_share"`
	PopIns      int     `json:"pop_ins"`

	Swings            int `json:"swings"`
	SwingsSeenHitting int `json:"swings_seen_hitting"`
	SwingsAgreed      int `json:"swings_agreed"`

	Activations        int `json:"activations"`
	ActivationsRefused int `json:"activations_refused"`
	GaugeRegressions   int `json:"gauge_regressions"`
	ComboSteps         int `json:"combo_steps"`
	ComboMismatches    int `json:"combo_mismatches"`
	Corrections        int `json:"corrections"`
	Stalls             int `json:"stalls"`
	Retunes            int `json:"retunes"`

	AddedDelayMedian float64 `json:"added_delay_ms_median"`
	AddedDelayP99    float64 `json:"added_delay_ms_p99"`
	FrozenFrameShare float64 `json:"frozen_frame_share"`
	WaitingShare     float64 `json:"waiting_character_share"`

	Ticks             int     `json:"ticks"`
	PoseEvaluations   int     `json:"pose_evaluations"`
	SnapshotBytesMean float64 `json:"snapshot_bytes_mean"`
	CommandBytesMean  float64 `json:"command_bytes_mean"`
	EntitiesDeferred  int     `json:"entities_deferred"`
}

func compare(config *Config, stats afterblow.Stats, u *umpire, witnesses []*witness) Report {
	r := Report{
		Shots: len(u.shots), ShotsClamped: int(stats.ShotsClamped), Swings: len(u.swings),
		Activations: int(stats.Activations), ComboSteps: int(stats.ComboSteps), Stalls: int(stats.Stalls), Retunes: int(stats.Retunes),
		Ticks: int(stats.Ticks), PoseEvaluations: int(stats.PoseEvaluations), EntitiesDeferred: int(stats.EntitiesDeferred),
		SnapshotBytesMean: rounded(float64(stats.SnapshotBytes) / float64(max(stats.Snapshots, 1))),
		CommandBytesMean:  rounded(float64(stats.CommandBytes) / float64(max(stats.CommandMessages, 1))),
	}
	for _, n := range stats.Refusals {
		r.ActivationsRefused += int(n)
	}
	owners := map[ecs.ID]*witness{}
	for _, w := range witnesses {
		owners[w.self] = w
		r.GaugeRegressions += w.regressions
		r.Corrections += int(w.stats.Corrections)
	}
	r.compareDelay(u, witnesses, config.Link.RTT)
	r.compareRides(config, u, witnesses)
	r.compareSight(config, u, witnesses)
	r.compareShots(u, owners, config.Settings.Rewind == systems.Capsule)
	for a, judged := range u.swings {
		seen := owners[a.by].swings[a]
		r.SwingsSeenHitting += min(len(seen), 1)
		if slices.Equal(slices.Sorted(slices.Values(seen)), slices.Sorted(slices.Values(judged))) {
			r.SwingsAgreed++
		}
	}
	for id, owner := range owners {
		r.ComboMismatches += mismatches(u.steps[id], owner, witnesses, config.Game.TickRate)
	}
	return r
}

func rounded(v float64) float64 { return math.Round(v*1000) / 1000 }

// compareShots asks only for the same target of capsule rewind, which has no
// hitboxes to agree on.
func (r *Report) compareShots(u *umpire, owners map[ecs.ID]*witness, capsule bool) {
	var errors []float64
	for a, judged := range u.shots {
		seen, fired := owners[a.by].shots[a]
		if seen.target != 0 {
			r.ShotsSeenHitting++
		}
		if judged.body != 0 {
			r.ShotsStoppedByBodies++
		}
		if fired && seen.target == judged.target && seen.body == judged.body && (seen.hitbox == judged.hitbox || capsule) {
			r.ShotsAgreed++
		}
		var worst float32
		for id, rewound := range judged.hitboxes {
			for i, drawn := range seen.hitboxes[id] {
				if capsule {
					worst = max(worst, outside(drawn.A, rewound[0]), outside(drawn.B, rewound[0]))
				} else {
					worst = max(worst, drawn.A.Sub(rewound[i].A).Len(), drawn.B.Sub(rewound[i].B).Len())
				}
			}
		}
		errors = append(errors, rounded(1000*float64(worst)))
	}
	if slices.Sort(errors); len(errors) > 0 {
		r.HitboxErrorMax, r.HitboxErrorP99 = errors[len(errors)-1], errors[len(errors)*99/100]
	}
}

func outside(p geom.Vec3, c geom.Capsule) float32 { return p.Sub(c.Closest(p)).Len() - c.Radius }

// mismatches counts one character's steps on which anyone differs: those that
// only one of the owner and the server ran, those that someone drew with
// another section or that never happened, and long ones that someone missed.
func mismatches(steps []step, owner *witness, everyone []*witness, tickRate int) int {
	wrong, invented := make([]bool, len(steps)), len(owner.steps)
	for i, s := range steps {
		section, ran := owner.steps[s.act]
		if wrong[i] = section != s.section; ran {
			invented--
		}
	}
	for _, w := range everyone {
		seen := make([]bool, len(steps))
		for _, sight := range w.sightings[owner.self] {
			if w.lacked(owner.self, sight.tick-uint32(tickRate/8), sight.tick) { // it is drawn ahead of its time
				continue
			}
			i := len(steps) - 1
			for i >= 0 && (history.Since(steps[i].first, sight.tick) > 0 || steps[i].plays != sight.plays) {
				i--
			}
			if i < 0 || history.Since(sight.tick, steps[i].last) > tickRate {
				invented++
				continue
			}
			seen[i], wrong[i] = true, wrong[i] || sight.section != steps[i].section
		}
		for i, s := range steps {
			wrong[i] = wrong[i] || w != owner && !seen[i] && history.Since(s.last, s.first) > tickRate/2 && !w.lacked(owner.self, s.first-uint32(tickRate/8), s.last)
		}
	}
	for _, bad := range wrong {
		if bad {
			invented++
		}
	}
	return invented
}

// Print writes the report for a person.
func (r Report) Print(out io.Writer) error {
	share := func(n, of int) string { return fmt.Sprintf("%d (%.2f%%)", n, 100*float64(n)/float64(max(of, 1))) }
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintf(w, "Shots judged\t%d\n  seen hitting\t%s\n  agreed\t%s\n  view clamped\t%d\n", r.Shots,
		share(r.ShotsSeenHitting, r.Shots), share(r.ShotsAgreed, r.Shots), r.ShotsClamped)
	fmt.Fprintf(w, "  hitbox error\t%.1f mm at most, %.1f mm at p99\n", r.HitboxErrorMax, r.HitboxErrorP99)
	if r.RideSeconds > 0 || r.ShotsStoppedByBodies > 0 {
		fmt.Fprintf(w, "  at riders\t%d\n  stopped by bodies\t%d\nRiding\t%.0f s\n  error\t%.1f mm at most\n",
			r.ShotsAtRiders, r.ShotsStoppedByBodies, r.RideSeconds, r.RideErrorMax)
	}
	if r.HiddenShare > 0 || r.PopIns > 0 {
		fmt.Fprintf(w, "Enemies behind cover and not sent\t%.1f%%\n  pop-ins\t%d\n", 100*r.HiddenShare, r.PopIns)
	}
	fmt.Fprintf(w, "Swings judged\t%d\n  seen hitting\t%s\n  agreed\t%s\n", r.Swings,
		share(r.SwingsSeenHitting, r.Swings), share(r.SwingsAgreed, r.Swings))
	fmt.Fprintf(w, "Activations\t%d\n  refused by the server\t%d\n  gauge regressions\t%d\n", r.Activations, r.ActivationsRefused, r.GaugeRegressions)
	fmt.Fprintf(w, "Combo steps\t%d\n  mismatched\t%d\nCorrections\t%d\nStalls\t%d\n", r.ComboSteps, r.ComboMismatches, r.Corrections, r.Stalls)
	fmt.Fprintf(w, "Retunes\t%d\n", r.Retunes)
	fmt.Fprintf(w, "Delay beyond the RTT\t%.1f ms at the median, %.1f ms at p99\n  frozen frames\t%.3f%%\n  waiting characters\t%.3f%%\n",
		r.AddedDelayMedian, r.AddedDelayP99, 100*r.FrozenFrameShare, 100*r.WaitingShare)
	fmt.Fprintf(w, "Pose evaluations\t%d in %d ticks\nSnapshot size\t%.0f bytes on average, %d changes deferred\n",
		r.PoseEvaluations, r.Ticks, r.SnapshotBytesMean, r.EntitiesDeferred)
	fmt.Fprintf(w, "Command message size\t%.0f bytes on average\n", r.CommandBytesMean)
	return w.Flush()
}
