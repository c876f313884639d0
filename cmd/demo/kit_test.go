package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

func output(t *testing.T, args ...string) string {
	t.Helper()
	p := launch(t, args...)
	if p.exit() != 0 {
		t.Fatalf("%v: %s", args, p.said())
	}
	return p.said()
}

func save(t *testing.T, path, text string) string {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

// doubled doubles each duration that is in ms.
func doubled(kit string) string {
	return regexp.MustCompile(`\d+ms`).ReplaceAllStringFunc(kit, func(d string) string {
		n, _ := strconv.Atoi(strings.TrimSuffix(d, "ms"))
		return strconv.Itoa(2*n) + "ms"
	})
}

func TestThePrintedKitPlaysAsTheUsualOneAndARetuneCorrectsNobody(t *testing.T) {
	dir, kit := t.TempDir(), output(t, "kit")
	sim := func(args ...string) string {
		return output(t, append(strings.Fields("sim --json --players 4 --seconds 12 --harmless --rtt 200ms --loss 0.05"), args...)...)
	}
	usual := sim()
	if got := sim("--kit", save(t, filepath.Join(dir, "a.yaml"), kit)); got != usual {
		t.Errorf("with the printed kit:\n%swithout:\n%s", got, usual)
	}
	retuned := sim("--retune", save(t, filepath.Join(dir, "b.yaml"), doubled(kit)))
	for _, want := range []string{`"retunes":1,`, `"activations_refused":0,`, `"corrections":0,`, `"gauge_regressions":0,`} {
		if !strings.Contains(retuned, want) {
			t.Errorf("no %s in %s", want, retuned)
		}
	}
	if shots := regexp.MustCompile(`"shots":\d+`); shots.FindString(retuned) == shots.FindString(usual) {
		t.Errorf("the rifle kept its pace: %s", retuned)
	}
}

func TestAServerFollowsItsKitAndSurvivesBadSaves(t *testing.T) {
	kit := output(t, "kit")
	path := save(t, filepath.Join(t.TempDir(), "arena.yaml"), strings.Replace(kit, "damage: 6", "damage: 7", 1))
	serve := launch(t, "serve", "--open", "--listen", "127.0.0.1:0", "--tick-rate", "30", "--max-players", "2", "--kit", path)
	// The player has only the usual kit.
	player := launch(t, append(strings.Fields(serve.awaits(`demo (join .*) --kit`)), "--no-browser")...)
	player.awaits("Guest")

	save(t, path, strings.Replace(kit, "cast: 900ms", "cats: 900ms", 1))
	serve.awaits(`not applied.*arena.yaml:\d+: abilities.reload.cats: .*the nearest is \\"cast`)
	save(t, path, strings.Replace(kit, "button: dash", "button: jump", 1))
	serve.awaits("not applied.*needs a restart")
	if strings.Contains(serve.said(), "retuned") {
		t.Errorf("a bad save was applied:\n%s", serve.said())
	}
	save(t, path, doubled(kit))
	serve.awaits("retuned")
}
