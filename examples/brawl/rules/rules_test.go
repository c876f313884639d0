package rules_test

import (
	"strings"
	"testing"
	"time"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/examples/brawl/rules"
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/transport"
)

// start joins Ann and Bob on a poor link. With yaw zero, they face +Z.
func start(t *testing.T, walruses int, annAt, bobAt geom.Vec3) (m *gametest.Match, ann, bob *gametest.Player) {
	t.Helper()
	m, err := gametest.New(gametest.Config{
		Game: rules.Game(walruses), RunTwice: true,
		Link: transport.Link{RTT: 150 * time.Millisecond, Jitter: 20 * time.Millisecond, Loss: 0.02},
	})
	if err != nil {
		t.Fatal(err)
	}
	if ann, err = m.Join("Ann"); err != nil {
		t.Fatal(err)
	}
	if bob, err = m.Join("Bob"); err != nil {
		t.Fatal(err)
	}
	ann.Character().Teleport(annAt, 0)
	bob.Character().Teleport(bobAt, 0)
	m.Run(time.Second / 2)
	return m, ann, bob
}

// fish returns a player's score as another's screen shows it.
func fish(of, seenBy *gametest.Player) uint8 {
	return ecs.Get[rules.Catch](seenBy.Frame().Entities, of.Frame().Player).Fish
}

func rush(m *gametest.Match, p *gametest.Player) float32 {
	return ecs.Get[rules.Rush](m.World().Entities(), p.Character().ID()).Level
}

func TestOwnActsNeedNoCorrection(t *testing.T) {
	m, ann, _ := start(t, 0, geom.Vec3{X: -3}, geom.Vec3{X: 200})
	before := len(gametest.Events[client.Misprediction](ann))
	ann.Input = ability.Input{Forward: 1, Held: rules.Throw}
	var most float32
	for i := range 100 {
		ann.Input.Yaw += 0.11
		if i%25 == 24 {
			ann.Press(rules.Slam)
		}
		m.Run(100 * time.Millisecond)
		most = max(most, rush(m, ann))
	}
	if acts := m.Stats().Activations; acts < 14 || most < 0.9 || !ann.Character().Alive() {
		t.Errorf("too little was played: %d activations, rush %v, alive %v", acts, most, ann.Character().Alive())
	}
	for _, wrong := range gametest.Events[client.Misprediction](ann)[before:] {
		t.Error(wrong)
	}
}

func TestAPenguinSlidesOnAfterLettingGo(t *testing.T) {
	m, ann, _ := start(t, 0, geom.Vec3{Z: -8}, geom.Vec3{X: 8})
	ann.Input.Forward = 1
	m.Run(time.Second)
	ann.Input.Forward = 0
	letGo := ann.Frame().Self.Position()
	m.Run(5 * time.Second)
	if slid := ann.Character().Position().Sub(letGo); slid.Z < 2 || slid.Z > 4 {
		t.Errorf("slid %v", slid)
	}
}

func TestARushedSlamSendsARivalIntoTheSeaAndAStandingOneDoesNot(t *testing.T) {
	for name, from := range map[string]float32{"standing": 2.5, "rushed": -9} {
		t.Run(name, func(t *testing.T) {
			m, ann, bob := start(t, 0, geom.Vec3{Z: from}, geom.Vec3{Z: 4})
			ann.Input.Forward = 1
			m.RunUntil(5*time.Second, func() bool { return ann.Frame().Self.Position().Z > 2.4 })
			ann.Input.Forward = 0
			ann.Press(rules.Slam)
			swam := m.RunUntil(3*time.Second, func() bool { return !bob.Character().Alive() })
			if at := bob.Character().Position(); at.Z < 6 || swam != (name == "rushed") {
				t.Errorf("Bob is at %v, swimming: %v", at, swam)
			}
		})
	}
}

func TestASnowballShovesFromAfar(t *testing.T) {
	m, ann, bob := start(t, 0, geom.Vec3{Z: -5}, geom.Vec3{Z: 5})
	ann.Press(rules.Throw)
	m.Run(3 * time.Second)
	if at := bob.Character().Position(); at.Z < 6.5 {
		t.Errorf("Bob is at %v", at)
	}
}

func TestASwimmerClimbsBackOut(t *testing.T) {
	m, ann, _ := start(t, 0, geom.Vec3{Z: rules.FloeRadius + 1}, geom.Vec3{})
	if ann.Character().Alive() {
		t.Fatal("Ann stands on water")
	}
	m.Run(rules.RespawnTime + time.Second)
	if self := ann.Frame().Self; !self.Alive() || self.Position().Len() > rules.FloeRadius {
		t.Errorf("Ann is at %v, alive: %v", self.Position(), self.Alive())
	}
}

func TestOnlyAPenguinAloneAtTheHoleFishesAndEnoughFishWin(t *testing.T) {
	m, ann, bob := start(t, 0, geom.Vec3{X: 1}, geom.Vec3{X: -1})
	m.Run(3 * rules.FishTime)
	if a, b := fish(ann, bob), fish(bob, ann); a+b != 0 {
		t.Fatalf("a shared hole gave %d and %d fish", a, b)
	}
	bob.Character().Teleport(geom.Vec3{X: -6}, 0)
	if !m.RunUntil((rules.FishToWin+1)*rules.FishTime, func() bool { return bob.Frame().Phase == rules.Won }) {
		t.Fatalf("nobody won; Ann has %d fish", fish(ann, bob))
	}
	m.Run(rules.Interval / 2)
	if a, b := fish(ann, bob), fish(bob, ann); a != rules.FishToWin || b != 0 {
		t.Errorf("won with %d fish to %d", a, b)
	}
	m.Run(rules.Interval)
	if phase, a := bob.Frame().Phase, fish(ann, bob); phase != rules.Playing || a != 0 {
		t.Errorf("the next round has phase %d and Ann has %d fish", phase, a)
	}
}

func TestAWalrusHuntsDownAnIdlePenguin(t *testing.T) {
	m, ann, _ := start(t, 1, geom.Vec3{Z: 8}, geom.Vec3{Z: -9})
	if !m.RunUntil(15*time.Second, func() bool { return !ann.Character().Alive() }) {
		t.Errorf("Ann still stands at %v", ann.Character().Position())
	}
	for _, wrong := range m.Mispredictions() {
		if wrong.Rerun {
			t.Error(wrong)
		}
	}
}

func TestOnlyAWalrusRearsUp(t *testing.T) {
	m, ann, _ := start(t, 0, geom.Vec3{X: 5}, geom.Vec3{X: -5})
	ann.Input.Held = rules.Slam
	if m.RunUntil(time.Second, func() bool { return ann.Character().Has("State.Rearing") }) {
		t.Error("Ann rears up")
	}
}

func TestAShoutReachesOthersCutToWholeCharacters(t *testing.T) {
	m, ann, bob := start(t, 0, geom.Vec3{X: 5}, geom.Vec3{X: -5})
	if err := client.Send(ann.Client(), rules.Shout{Text: strings.Repeat("é", 100)}); err != nil {
		t.Fatal(err)
	}
	m.Run(time.Second)
	want := rules.Shouted{Player: ann.Frame().Player, Text: strings.Repeat("é", rules.MaxShout)}
	if got := gametest.Events[client.Message](bob); len(got) != 1 || got[0].Body != want {
		t.Errorf("Bob heard %v", got)
	}
}

func TestAPenguinComesToRest(t *testing.T) {
	m, ann, _ := start(t, 0, geom.Vec3{X: -6, Z: -2}, geom.Vec3{X: 8})
	ann.Input = ability.Input{Forward: 1, Strafe: -1}
	m.Run(time.Second / 2)
	ann.Input = ability.Input{}
	m.Run(7 * time.Second)
	rested := ann.Character().Position()
	m.Run(time.Minute)
	if c := ann.Character(); c.Position() != rested || c.Velocity() != (geom.Vec3{}) {
		t.Errorf("it crept from %v to %v, at %v", rested, c.Position(), c.Velocity())
	}
}
