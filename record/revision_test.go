package record_test

import (
	"bytes"
	"fmt"
	"math"
	"reflect"
	"testing"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/record"
	"github.com/afterblow/afterblow/systems"
)

// roomy has its Mana and its State.Jammed in the overflow, and a kind with Rage in Mana's place.
func roomy(mana, gravity float32) *afterblow.Game {
	g := &afterblow.Game{
		Name: "roomy", Tunable: true, TickRate: 60,
		Abilities:   []ability.Def{{Name: "lob", Button: 1, Repeat: true, Cooldown: ability.Cooldown{Time: 900 * time.Millisecond}, Do: ability.Launch("ball")}},
		Projectiles: []ability.Projectile{{Name: "ball", Speed: 30, Gravity: gravity}},
		Kinds:       []afterblow.Kind{{Name: "mage", Attributes: ability.Amounts{"Mana": mana}}, {Name: "brute", Attributes: ability.Amounts{"Rage": 7}}},
	}
	var tags []string
	for i := range 130 {
		if tags = append(tags, fmt.Sprint("T", i)); i < 30 {
			g.Attributes = append(g.Attributes, ability.Attribute{Name: fmt.Sprint("A", i), Max: 1})
		}
	}
	g.Attributes = append(g.Attributes, ability.Attribute{Name: "Mana", Max: mana, PerKind: true}, ability.Attribute{Name: "Rage", Max: 9, PerKind: true})
	g.Effects = []ability.Effect{{Name: "filler", Duration: time.Second, Grants: tags}, {Name: "jam", Duration: ability.Endless, Grants: []string{"State.Jammed"}}}
	return g
}

// recordRetune has a mage lob a ball before a retune, and another after it.
func recordRetune() (file []byte, mage, brute *systems.Character) {
	var out bytes.Buffer
	w := record.NewWriter(&out)
	m := must(gametest.New(gametest.Config{Game: roomy(50, 0.1), Recorder: w}))
	mage, brute = m.World().SpawnCharacter(systems.Spawn{}), m.World().SpawnCharacter(systems.Spawn{Kind: "brute", Position: geom.Vec3{X: 5}})
	mage.Drive(ability.Input{Held: 1, Pitch: 1})
	mage.ApplyEffect("jam", 0)
	m.Run(500 * time.Millisecond)
	must(0, m.Retune(roomy(80, 10)))
	m.Run(time.Second)
	must(0, w.Close())
	return out.Bytes(), mage, brute
}

func TestARecordingKeepsEachRevisionAndAllOfALargeGame(t *testing.T) {
	file, mage, brute := recordRetune()
	r := must(record.NewReader(bytes.NewReader(file), int64(len(file))))
	all := r.Revisions()
	changed := map[string]float64{"attributes.Mana.max": 80, "kinds.mage.attributes.Mana": 80, "projectiles.ball.gravity": 10}
	if len(all) != 2 || all[0].Changed["projectiles.ball.gravity"] != 0.1 || all[0].Changed["abilities.lob.cooldown.time"] != 0.9 ||
		all[0].Changed["effects.jam.duration"] != -1 || all[1].Tick != 30 || !reflect.DeepEqual(all[1].Changed, changed) {
		t.Errorf("the revisions are %v", all)
	}
	before, after := frameAt(r, 20), frameAt(r, 80)
	m, b := after.Character(mage.ID()), after.Character(brute.ID())
	got := fmt.Sprint(before.Character(mage.ID()).Attribute("Mana"), m.Attribute("Mana"), m.Attribute("Rage"), b.Attribute("Mana"), b.Attribute("Rage"),
		m.Has("State.Jammed"), b.Has("State.Jammed"), m.Has("T129"))
	if want := "50 80 0 0 7 true false false"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	for i, gravity := range []float64{0.1, 10} {
		if fell := 6 * float64(frameAt(r, 70).Projectiles[i].Velocity.Y-after.Projectiles[i].Velocity.Y); math.Abs(fell-gravity) > 0.01 {
			t.Errorf("ball %d falls at %v, want %v", i, fell, gravity)
		}
	}
}

func TestADamagedRevisionIsNeverMisread(t *testing.T) {
	file, _, _ := recordRetune()
	want := must(record.NewReader(bytes.NewReader(file), int64(len(file)))).Revisions()
	for at := 0; at < len(file); at += 7 {
		zeroed := append(bytes.Clone(file[:at]), make([]byte, len(file)-at)...)
		flipped := bytes.Clone(file)
		flipped[at] ^= 1
		for _, damaged := range [][]byte{file[:at], zeroed, flipped} {
			r, err := record.NewReader(bytes.NewReader(damaged), int64(len(damaged)))
			if err != nil {
				continue
			}
			got := r.Revisions()
			if len(got) > 0 && !reflect.DeepEqual(got, want[:len(got)]) || r.Summary().Last > 31 && len(got) < 2 {
				t.Fatalf("damage at byte %d gives %d revisions, up to tick %d", at, len(got), r.Summary().Last)
			}
		}
	}
}
