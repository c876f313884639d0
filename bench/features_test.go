package main

import (
	"slices"
	"strings"
	"testing"
	"time"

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

func measured(t testing.TB, feature string, n int) costs {
	all := costs{}
	return must(all, playFeature(featureNamed(feature), n, all, tickAndFrame))(t)
}

func TestTicksAllocateOnlyAsAPoolMeetsANewPeak(t *testing.T) {
	if testing.Short() {
		t.Skip("the race detector allocates")
	}
	for feature, most := range map[string]float64{"items": 0.5, "projectiles": 3} {
		if got := measured(t, feature, featureNamed(feature).Usual)["tick allocs"]; got > most {
			t.Errorf("a tick with %s allocates %.1f times", feature, got)
		}
	}
}

func TestAChainPosesEachCharacterOnceHoweverOftenItJumps(t *testing.T) {
	s := must(featureNamed("chains").At(30))(t)
	m := must(openGametest(s, nil))(t)
	m.Run(time.Second)
	// The shot has a view, and so has the chain that it sets off.
	stats, characters := m.Stats(), uint64(s.Monsters+scenes.Players)
	if err := s.Check(stats); err != nil || stats.PoseEvaluations > 2*characters*stats.Shots {
		t.Errorf("%d shots among %d characters took %d poses: %v", stats.Shots, characters, stats.PoseEvaluations, err)
	}
}

// BenchmarkFeature plays each scene at ten times its usual size, for a profile of the server and its clients.
func BenchmarkFeature(b *testing.B) {
	for _, f := range scenes.All {
		b.Run(f.Name, func(b *testing.B) {
			var all costs
			for b.Loop() {
				all = measured(b, f.Name, 10*f.Usual)
			}
			for column, figure := range all {
				b.ReportMetric(figure, strings.ReplaceAll(column, " ", "-"))
			}
		})
	}
}
