package spell

import "testing"

func TestAHintOffersOnlyANearName(t *testing.T) {
	known := []string{"afterblow.movement", "afterblow.damage", "Health", "rifle", "rifles"}
	for wrong, want := range map[string]string{
		"afterblow.movemnet": "afterblow.movement", "damage": "afterblow.damage", "HEALTH": "Health", "Helth": "Health",
		"rilfe": "rifle", "trifles": "rifles", "rifle": "rifles", "Hearts": "Health", "Heinz": "", "sword": "", "": "",
	} {
		if want != "" {
			want = `; the nearest is "` + want + `"`
		}
		if got := Hint(wrong, known); got != want {
			t.Errorf("%q: got %q, want %q", wrong, got, want)
		}
	}
}

func TestDistanceCountsEdits(t *testing.T) {
	for pair, want := range map[[2]string]int{{"", "abc"}: 3, {"same", "same"}: 0, {"kitten", "sitting"}: 3, {"flaw", "lawn"}: 2, {"ab", "ba"}: 2} {
		if got, back := distance(pair[0], pair[1], 1), distance(pair[1], pair[0], 1); got != want || back != want {
			t.Errorf("%q: got %d and %d, want %d", pair, got, back, want)
		}
	}
}
