package sim

import (
	"fmt"
	"io"
	"math"
	"slices"
	"text/tabwriter"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/gametest/agreement"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/systems"
)

// Report is what a run showed. Scripts rely on the names. docs/internals/sim.md defines them.
type Report struct {
	agreement.Counts
	// HordeReport is nil without monsters.
	*HordeReport

	Shots          int     `json:"shots"`
	ShotsAgreed    int     `json:"shots_agreed"`
	ShotsClamped   int     `json:"shots_clamped"`
	HitboxErrorMax float64 `json:"hitbox_error_mm_max"`
	HitboxErrorP99 float64 `json:"hitbox_error_mm_p99"`

	RideSeconds          float64 `json:"ride_seconds"`
	ShotsAtRiders        int     `json:"shots_at_riders"`
	ShotsStoppedByBodies int     `json:"shots_stopped_by_bodies"`

	HiddenShare float64 `json:"hidden_share"`
	PopIns      int     `json:"pop_ins"`

	Activations      int `json:"activations"`
	GaugeRegressions int `json:"gauge_regressions"`
	ComboSteps       int `json:"combo_steps"`
	Stalls           int `json:"stalls"`
	Retunes          int `json:"retunes"`

	AddedDelayMedian float64 `json:"added_delay_ms_median"`
	AddedDelayP99    float64 `json:"added_delay_ms_p99"`
	FrozenFrameShare float64 `json:"frozen_frame_share"`
	WaitingShare     float64 `json:"waiting_character_share"`

	Ticks             int     `json:"ticks"`
	PoseEvaluations   int     `json:"pose_evaluations"`
	BytesPerSecond    float64 `json:"bytes_per_second"`
	SnapshotBytesMean float64 `json:"snapshot_bytes_mean"`
	CommandBytesMean  float64 `json:"command_bytes_mean"`
	EntitiesDeferred  int     `json:"entities_deferred"`
}

func compare(config *Config, stats afterblow.Stats, counts agreement.Counts, u *umpire, witnesses []*witness) Report {
	r := Report{
		Shots: len(u.shots), ShotsClamped: int(stats.ShotsClamped), Counts: counts,
		RideSeconds: rounded(float64(u.rideTicks) / float64(config.Game.TickRate)), ShotsAtRiders: u.shotsAtRiders,
		Activations: int(stats.Activations), ComboSteps: int(stats.ComboSteps), Stalls: int(stats.Stalls), Retunes: int(stats.Retunes),
		Ticks: int(stats.Ticks), PoseEvaluations: int(stats.PoseEvaluations), EntitiesDeferred: int(stats.EntitiesDeferred),
		SnapshotBytesMean: rounded(float64(stats.SnapshotBytes) / float64(max(stats.Snapshots, 1))),
		CommandBytesMean:  rounded(float64(stats.CommandBytes) / float64(max(stats.CommandMessages, 1))),
	}
	owners := map[ecs.ID]*witness{}
	for _, w := range witnesses {
		owners[w.self] = w
		r.GaugeRegressions += w.regressions
		r.BytesPerSecond = max(r.BytesPerSecond, math.Round(float64(w.received[1]-w.received[0])/config.Length.Seconds()))
	}
	if config.Horde {
		r.HordeReport = compareHorde(&u.warden, witnesses)
	}
	r.compareDelay(u, witnesses, config.Link.RTT)
	r.compareSight(config, u, witnesses)
	r.compareShots(u, owners, config.Settings.Rewind == systems.Capsule)
	return r
}

func rounded(v float64) float64 { return math.Round(v*1000) / 1000 }

// compareShots asks only for the same target of capsule rewind, which has no
// hitboxes to agree on.
func (r *Report) compareShots(u *umpire, owners map[ecs.ID]*witness, capsule bool) {
	var errors []float64
	for a, judged := range u.shots {
		seen, fired := owners[a.by].shots[a]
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

// Print writes the report for a person.
func (r Report) Print(out io.Writer) error {
	share := func(n, of int) string { return fmt.Sprintf("%d (%.2f%%)", n, 100*float64(n)/float64(max(of, 1))) }
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	r.Counts.Print(w)
	fmt.Fprintf(w, "Shots judged\t%d\n  agreed, misses included\t%s\n  view clamped\t%d\n", r.Shots, share(r.ShotsAgreed, r.Shots), r.ShotsClamped)
	fmt.Fprintf(w, "  hitbox error\t%.1f mm at most, %.1f mm at p99\n", r.HitboxErrorMax, r.HitboxErrorP99)
	if r.RideSeconds > 0 || r.ShotsStoppedByBodies > 0 {
		fmt.Fprintf(w, "  at riders\t%d\n  stopped by bodies\t%d\nRiding\t%.0f s\n", r.ShotsAtRiders, r.ShotsStoppedByBodies, r.RideSeconds)
	}
	if r.HiddenShare > 0 || r.PopIns > 0 {
		fmt.Fprintf(w, "Enemies behind cover and not sent\t%.1f%%\n  pop-ins\t%d\n", 100*r.HiddenShare, r.PopIns)
	}
	fmt.Fprintf(w, "Swings judged\t%d\n  agreed, misses included\t%s\n", r.Swings, share(r.SwingsAgreed, r.Swings))
	fmt.Fprintf(w, "Activations\t%d\n  gauge regressions\t%d\nCombo steps\t%d\nStalls\t%d\n", r.Activations, r.GaugeRegressions, r.ComboSteps, r.Stalls)
	fmt.Fprintf(w, "Retunes\t%d\n", r.Retunes)
	fmt.Fprintf(w, "Delay beyond the RTT\t%.1f ms at the median, %.1f ms at p99\n  frozen frames\t%.3f%%\n  waiting characters\t%.3f%%\n",
		r.AddedDelayMedian, r.AddedDelayP99, 100*r.FrozenFrameShare, 100*r.WaitingShare)
	fmt.Fprintf(w, "Pose evaluations\t%d in %d ticks\nSnapshot size\t%.0f bytes on average, %d changes deferred\n",
		r.PoseEvaluations, r.Ticks, r.SnapshotBytesMean, r.EntitiesDeferred)
	fmt.Fprintf(w, "Command message size\t%.0f bytes on average\n", r.CommandBytesMean)
	fmt.Fprintf(w, "Received by a client\t%.0f bytes a second at most\n", r.BytesPerSecond)
	if h := r.HordeReport; h != nil {
		fmt.Fprintf(w, "Monsters within %d m\t%.0f on average\n  trailing the view\t%.0f ms at p99\n", nearRange, h.NearMean, h.NearLateP99)
		fmt.Fprintf(w, "Monsters' blows\t%d\n  before their swing was drawn\t%d\nMonsters stuck\t%d\n", h.MonsterBlows, h.BlowsBeforeDrawn, h.MonstersStuck)
	}
	return w.Flush()
}
