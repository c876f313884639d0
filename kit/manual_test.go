package kit_test

import (
	"os"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/kit"
	"github.com/afterblow/afterblow/level"
	"github.com/afterblow/afterblow/systems"
)

func TestTheManualsKitsAndActionsLoad(t *testing.T) {
	page := strings.ReplaceAll(string(must(os.ReadFile("../docs/kits.md"))), "\r", "")
	kits := regexp.MustCompile("(?s)\x60\x60\x60yaml\n(.*?)\x60\x60\x60").FindAllStringSubmatch(page, -1)
	actions := regexp.MustCompile("(?m)^\\| \x60(\\w+: [^\x60]*)\x60 \\|").FindAllStringSubmatch(page, -1)
	if len(kits) < 2 || len(actions) < 9 {
		t.Fatalf("found %d kits and %d actions", len(kits), len(actions))
	}
	for _, a := range actions {
		kits = append(kits, []string{"", strings.Replace(kits[0][1], "launch: fireball", a[1], 1)})
	}
	l := kit.Loader{Buttons: map[string]ability.Button{"fire": 1, "heal": 2, "jump": 4, "reload": 8}}
	l.Game = &afterblow.Game{Props: []level.Node{{Name: "turret", Body: &components.Body{Radius: 1}}}}
	for _, text := range kits {
		if _, err := l.LoadFS(fstest.MapFS{"k": {Data: []byte(text[1])}}, "k"); err != nil {
			t.Error(err)
		}
	}
}

func TestAGamesOwnActionIsRetuned(t *testing.T) {
	l := kit.Loader{
		Buttons: map[string]ability.Button{"fire": Fire}, Actions: map[string]ability.Action{"leap": &Leap{Speed: 1}},
		Game: &afterblow.Game{Systems: []systems.System{{Name: "spawn", Server: func(w *systems.World) func() {
			w.OnRoster(func(p *systems.Player, _ systems.RosterChange) { w.SpawnCharacter(systems.Spawn{Player: p}) })
			return nil
		}}}},
	}
	with := func(action string) *afterblow.Game {
		return must(l.LoadFS(fstest.MapFS{"k": {Data: []byte("version: 1\nabilities: {a: {button: fire, do: " + action + "}}")}}, "k"))
	}
	m := must(gametest.New(gametest.Config{Game: with("leap")}))
	p := must(m.Join("ann"))
	must(0, m.Retune(with("{leap: {speed: 20}}")))
	m.Run(100 * ms)
	p.Press(Fire)
	m.Run(500 * ms)
	if y := p.Character().Position().Y; y < 6 || len(m.Mispredictions()) > 0 {
		t.Errorf("it leapt %v m, with %v", y, m.Mispredictions())
	}
	same(t, l.Actions["leap"], &Leap{Speed: 1})
}
