package spell

import "testing"

func TestANameUnderAnotherIsNoSlipOfIt(t *testing.T) {
	for wrong, want := range map[string]bool{
		"Modifier.MoveSpeed.Q": false, "State.Stunned.A": false, "State.Shielded.2": false,
		"Modifier.MoveSpeedQ": true, "Modifier.MoveSped": true, "State.Stunned.": true,
	} {
		if meant, got := Slip(wrong, []string{"Modifier.MoveSpeed", "State.Stunned", "State.Shielded"}); got != want {
			t.Errorf("%s: a slip is %v, for %q", wrong, got, meant)
		}
	}
}
