// Package metrics shows a lobby to Prometheus. Give [Collector] to the Config of package
// server/metrics, or to a registry of your own.
package metrics

import (
	"strings"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/afterblow/afterblow/lobby"
	"github.com/afterblow/afterblow/server"
)

// Collector returns a lobby's series, whose names begin afterblow_lobby_.
func Collector(l *lobby.Lobby) prometheus.Collector {
	return prometheus.CollectorFunc(func(out chan<- prometheus.Metric) {
		desc := func(name, help string, labels ...string) *prometheus.Desc {
			return prometheus.NewDesc("afterblow_lobby_"+name, help, labels, nil)
		}
		gauge := func(d *prometheus.Desc, v float64, labels ...string) {
			out <- prometheus.MustNewConstMetric(d, prometheus.GaugeValue, v, labels...)
		}
		counter := func(d *prometheus.Desc, v uint64, labels ...string) {
			out <- prometheus.MustNewConstMetric(d, prometheus.CounterValue, float64(v), labels...)
		}
		s := l.Stats()
		for mode, q := range s.Queues {
			mode = strings.ToValidUTF8(mode, "?")
			gauge(desc("waiting", "Players in the queue.", "mode"), float64(q.Players), mode)
			gauge(desc("longest_wait_seconds", "How long the first in the queue has waited.", "mode"), q.Longest.Seconds(), mode)
		}
		out <- prometheus.MustNewConstSummary(desc("wait_seconds", "How long players waited for their matches."), s.Matched, s.WaitTime.Seconds(), nil)
		gauge(desc("matches", "Running matches."), float64(s.Matches))
		counter(desc("requests_refused_total", "Requests that were refused."), s.Refused)
		counter(desc("starts_failed_total", "Groups whose match did not start."), s.StartsFailed)
		counter(desc("results_failed_total", "Times that a result could not be stored."), s.ResultsFailed)
		for _, reason := range server.Reasons() {
			counter(desc("results_total", "Results that were stored.", "reason"), s.Results[reason], string(reason))
		}
	})
}
