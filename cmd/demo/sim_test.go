package main

import (
	"regexp"
	"testing"
)

func TestSimPlaysTheSettingsThatItIsGiven(t *testing.T) {
	for pattern, args := range map[string][]string{
		`"hitbox_error_mm_max":0,`:    {"--rtt", "100ms"},
		`"hitbox_error_mm_max":[1-9]`: {"--rtt", "100ms", "--every", "8"},
		`"shots_clamped":[1-9]`:       {"--rtt", "600ms"},
		`"shots_clamped":0,`:          {"--rtt", "600ms", "--rewind-cap", "1s"},
	} {
		p := launch(t, append([]string{"sim", "--json", "--harmless", "--players", "4", "--seconds", "8"}, args...)...)
		if p.exit() != 0 || !regexp.MustCompile(pattern).MatchString(p.said()) {
			t.Errorf("with %v there is no %s in %s", args, pattern, p.said())
		}
	}
}
