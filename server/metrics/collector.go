package metrics

import (
	"runtime/debug"
	"strings"
	"sync"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/server"
)

// collector reads a server's counts at each scrape, so that a tick does nothing for it.
type collector struct{ server *server.Server }

func (c collector) Describe(out chan<- *prometheus.Desc) { prometheus.DescribeByCollect(c, out) }

func (c collector) Collect(ch chan<- prometheus.Metric) {
	s, out := c.server.Stats(), scrape(ch)
	out.gauge("matches", "Running matches.", s.Matches)
	out.gauge("players", "Connected players.", s.Players)
	out.gauge("spectators", "Connected spectators.", s.Spectators)
	out.gauge("players_dropped", "Players who have dropped and may resume.", s.Dropped)
	out.counter("matches_started", "Matches started.", s.MatchesStarted)
	out.counter("matches_refused", "Matches that were asked for and not started.", s.MatchesRefused)
	out.counter("matches_crashed", "Matches ended by a panic.", s.MatchesCrashed)
	for _, reason := range server.Reasons() {
		out.by("reason", string(reason), "matches_ended", "Matches that have ended.", float64(s.MatchesEnded[reason]))
	}
	overloaded := 0
	if s.Overloaded {
		overloaded = 1
	}
	out.gauge("overloaded", "One while the server refuses matches, for late ticks or for its limit.", overloaded)
	game, info := c.server.Game(), prometheus.NewDesc("build_info", "Always one.", []string{"game", "version", "revision"}, nil)
	out <- prometheus.MustNewConstMetric(info, prometheus.GaugeValue, 1, strings.ToValidUTF8(game.Name, "?"), strings.ToValidUTF8(game.Version, "?"), revision())

	out.histogram("tick", "How long ticks took.", s.TickTime)
	out.histogram("tick_lateness", "How long after their deadlines ticks began.", s.Lateness)
	out.counter("ticks_late", "Ticks that began more than a tick after their deadline.", s.LateTicks)
	out.counter("ticks_skipped", "Ticks that never ran, because their match was too far behind.", s.SkippedTicks)
	for stage := ecs.Input; stage <= ecs.Replication; stage++ {
		out.by("stage", stage.String(), "stage_seconds", "Time in each stage, with the game's systems.", s.StageTime[stage].Seconds())
	}

	for _, system := range s.SystemTime {
		out.by("system", strings.ToValidUTF8(system.Name, "?"), "system_seconds", "Time in each system, built in or the game's.", system.Time.Seconds())
	}
	out.counter("mistakes", "Things that the game's code asked for and were not done.", s.Mistakes)

	out.histogram("rtt", "Round trips, one reading a second from each player.", s.RTT)
	out.counter("packets_sent", "Packets sent to players.", s.PacketsSent)
	out.counter("packets_lost", "Packets sent to players and lost.", s.PacketsLost)
	out.counter("sent_bytes", "Bytes sent to players.", s.BytesSent)
	out.counter("received_bytes", "Bytes received from players.", s.BytesReceived)
	out.counter("snapshots", "Snapshots sent.", s.Snapshots)
	out.counter("snapshot_bytes", "Bytes of the snapshots sent.", s.SnapshotBytes)
	out.counter("command_messages", "Messages of commands received.", s.CommandMessages)
	out.counter("command_bytes", "Bytes of those messages.", s.CommandBytes)
	out.counter("snapshots_skipped", "Snapshots not sent, for congestion.", s.SnapshotsSkipped)
	out.counter("entities_deferred", "Changes that waited for a later snapshot.", s.EntitiesDeferred)
	out.counter("events_shed", "Cues and impacts between other characters that a full link was spared.", s.EventsShed)
	out.counter("retunes", "Times that a match took new numbers.", s.Retunes)
	out.counter("stalls", "Times that a player's commands ran out for longer than the stall limit.", s.Stalls)
	for reason, n := range s.Closes {
		out.by("reason", reason, "closes", "Connections that ended or were refused.", float64(n))
	}

	depth := prometheus.NewDesc("rewind_depth_seconds", "How far back shots were judged.", nil, nil)
	out <- prometheus.MustNewConstSummary(depth, s.Shots, s.RewindTime.Seconds(), nil)
	out.counter("rewind_clamps", "Shots whose claimed view was moved.", s.ShotsClamped)
	out.counter("pose_evaluations", "Poses evaluated.", s.PoseEvaluations)
	out.counter("activations", "Activations accepted.", s.Activations)
	for reason := ability.NotGranted; reason <= ability.Busy; reason++ {
		out.by("reason", strings.ReplaceAll(reason.String(), " ", "_"), "refusals", "Activations refused.", float64(s.Refusals[reason]))
	}
}

// revision is the program's own version, which Go takes from its commit.
var revision = sync.OnceValue(func() string {
	if build, ok := debug.ReadBuildInfo(); ok {
		return build.Main.Version
	}
	return ""
})

type scrape chan<- prometheus.Metric

func (out scrape) gauge(name, help string, v int) {
	out <- prometheus.MustNewConstMetric(prometheus.NewDesc(name, help, nil, nil), prometheus.GaugeValue, float64(v))
}

func (out scrape) counter(name, help string, v uint64) {
	out <- prometheus.MustNewConstMetric(prometheus.NewDesc(name+"_total", help, nil, nil), prometheus.CounterValue, float64(v))
}

// by is one series of a counter that has a label.
func (out scrape) by(label, value, name, help string, v float64) {
	out <- prometheus.MustNewConstMetric(prometheus.NewDesc(name+"_total", help, []string{label}, nil), prometheus.CounterValue, v, value)
}

func (out scrape) histogram(name, help string, h server.Histogram) {
	buckets := map[float64]uint64{}
	for bound, within := range h.Buckets() {
		buckets[bound.Seconds()] = within
	}
	out <- prometheus.MustNewConstHistogram(prometheus.NewDesc(name+"_seconds", help, nil, nil), h.Count, h.Sum.Seconds(), buckets)
}
