package main

import (
	"bytes"
	"encoding/json"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/systems"
)

func TestTenPlayersStayWithinTheirBudgets(t *testing.T) {
	if testing.Short() {
		t.Skip("the race detector allocates")
	}
	s := arenaScene(128, afterblow.Settings{})
	s.warmUp, s.length = 20*time.Second, 10*time.Second
	r := must(record(s))(t)
	if f := must(r.allocations())(t); f.value > 0 {
		t.Errorf("steady ticks allocate: %s", f.note)
	}
	if f := must(r.heap())(t); f.value > 1.5 || f.value < 0.1 {
		t.Errorf("a match takes %.2f %s", f.value, f.note)
	}
	if size := r.snapshotBytes(); !(size <= 220) || r.after.EntitiesDeferred > r.before.EntitiesDeferred {
		t.Errorf("a snapshot takes %.0f B, and %d changes waited", size, r.after.EntitiesDeferred-r.before.EntitiesDeferred)
	}
}

func TestSightAKillCamAndADelayedBroadcastDoNotAllocate(t *testing.T) {
	if testing.Short() {
		t.Skip("the race detector allocates")
	}
	s := arenaScene(128, afterblow.Settings{MaxSpectators: 1, SpectatorDelay: time.Second})
	s.game.Sight.On, s.game.KillCam, s.warmUp, s.length = true, 2*time.Second, 20*time.Second, 5*time.Second
	if f := must(must(record(s))(t).allocations())(t); f.value > 0 {
		t.Errorf("steady ticks allocate: %s", f.note)
	}
}

func TestHeroesThatNobodyPlaysCostNoBytes(t *testing.T) {
	if f := must(rosterBytes(5 * time.Second))(t); !(f.value <= 1.1) {
		t.Errorf("fifty heroes take %s", f.note)
	}
}

func TestFewPosesAreEvaluated(t *testing.T) {
	for mode, budget := range map[systems.RewindMode]float64{systems.EveryNth: 0.3, systems.OnDemand: 0.2} {
		s := gunfightScene(mode, 4)
		s.warmUp, s.length = time.Second, 3*time.Second
		if f := must(evaluations(s))(t); f.value == 0 || f.value > budget {
			t.Errorf("%s: %.3f evaluations for each character and tick", modeName(s.settings), f.value)
		}
	}
}

func TestOneRowPrintsAsOneObject(t *testing.T) {
	defer func(all []row) { rows = all }(rows)
	rows = []row{{"other", atMost, 1, nil}, {"half", atMost, 0.8, func() (figure, error) { return noted(0.5, "a note"), nil }}}
	var out bytes.Buffer
	var got map[string]any
	if err := (command{Only: "half", JSON: true}).run(&out, io.Discard); err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(out.Bytes(), &got); err != nil || len(got) != 3 || got["name"] != "half" || got["value"] != 0.5 || got["target"] != 0.8 {
		t.Errorf("printed %q: %v", &out, err)
	}
	if err := (command{Only: "hlaf"}).run(&out, io.Discard); err == nil || !strings.Contains(err.Error(), "other, half") {
		t.Errorf("an unknown row gave %v", err)
	}
}
