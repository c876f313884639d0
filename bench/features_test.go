package main

import (
	"slices"
	"strings"
	"testing"

	"github.com/afterblow/afterblow/bench/scenes"
)

func TestTheFeatureTableMeasuresWhatEachInterfaceReaches(t *testing.T) {
	t.Setenv("AFTERBLOW_FEATURES", "pellets,kit-load")
	t.Setenv("AFTERBLOW_HOSTS", "none")
	lines := must(featureTable())(t)
	if len(lines) != 3 {
		t.Fatalf("the table is %q", lines)
	}
	for column, want := range map[string][2]string{"tick µs": {"×", "-"}, "frame µs": {"×", "-"}, "gametest ms": {"×", "-"}, "C µs": {"skipped", "-"}, "tool ms": {"-", "×"}} {
		for i, line := range lines[1:] {
			if cell := line[slices.Index(lines[0], column)]; !strings.Contains(cell, want[i]) {
				t.Errorf("%s has %q under %q, and should have %q", line[0], cell, column, want[i])
			}
		}
	}
}

func TestAClientFindsEachSceneByItsData(t *testing.T) {
	for _, f := range scenes.All {
		if g := must(scenes.Load([]byte(f.Name + "=10")))(t); g.Name != f.Name {
			t.Errorf("%s loads %s", f.Name, g.Name)
		}
	}
}

// BenchmarkFeature plays each scene at ten times its usual size, for a profile of the server and its clients.
func BenchmarkFeature(b *testing.B) {
	for _, f := range scenes.All {
		b.Run(f.Name, func(b *testing.B) {
			var all costs
			for b.Loop() {
				all = must(playFeature(f, 10*f.Usual, tickAndFrame))(b)
			}
			for column, figure := range all {
				b.ReportMetric(figure, strings.ReplaceAll(column, " ", "-"))
			}
		})
	}
}
