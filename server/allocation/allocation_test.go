package allocation_test

import (
	"math"
	"strings"
	"testing"

	"github.com/afterblow/afterblow/server"
	"github.com/afterblow/afterblow/server/allocation"
)

func TestAResultWhoseValueCannotTravelKeepsItsReasonAndSaysWhy(t *testing.T) {
	for want, value := range map[string]any{"NaN": math.NaN(), "1 MiB": strings.Repeat("x", 1<<20)} {
		r := allocation.Encode(server.Result{Reason: server.Finished, Value: value})
		if r.Reason != server.Finished || r.Value != nil || !strings.Contains(r.Fault, want) {
			t.Errorf("got %s and %q, want %s", r.Reason, r.Fault, want)
		}
	}
}

func TestALargeGroupGetsASeatForEachPlayer(t *testing.T) {
	config := allocation.Request{Level: "yard", Players: make([]allocation.Player, 40)}.Apply("m", server.MatchConfig{Setup: 1})
	if config.Settings.MaxPlayers != 40 || config.Settings.Level != "yard" || config.Setup != 1 {
		t.Errorf("got %+v", config)
	}
}
