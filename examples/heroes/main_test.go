package main

import (
	"bytes"
	"encoding/json"
	"io"
	"maps"
	"slices"
	"strings"
	"testing"
)

func TestBotsUseEveryAbilityAndHitWhatTheySee(t *testing.T) {
	var out bytes.Buffer
	if err := run([]string{"sim", "--json", "--seconds", "40"}, &out); err != nil {
		t.Fatal(err)
	}
	var r report
	if err := json.Unmarshal(out.Bytes(), &r); err != nil {
		t.Fatal(err)
	}
	if r.ShotsSeenHitting < 100 || r.ShotsAgreed < r.Shots*999/1000 || r.Kills == 0 || len(r.Uses) != 12 || slices.Min(slices.Collect(maps.Values(r.Uses))) == 0 {
		t.Errorf("%+v", r)
	}
	if r.ShotsUnexplained+r.SwingsUnexplained > 0 || r.ShotsConfirmed < r.ShotsSeenHitting || r.SwingsConfirmed == 0 ||
		r.SwingsConfirmed < r.SwingsSeenHitting || r.CorrectionsAlive > 6 || r.CorrectionsAlive >= r.Corrections || r.RideErrorMax == 0 {
		t.Errorf("%+v", r.Counts)
	}
}

func TestBadArgumentsAreRefused(t *testing.T) {
	for _, args := range []string{"", "play", "sim extra", "sim --seconds 0", "sim --loss 5", "sim --rtt -1s"} {
		if run(strings.Fields(args), io.Discard) == nil {
			t.Errorf("%q was accepted", args)
		}
	}
}
