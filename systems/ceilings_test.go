package systems_test

import (
	"slices"
	"testing"
	"time"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/systems"
)

// throng spawns n monsters, and waits until the player sees them.
func (d *duel) throng(n int, at func(i float32) geom.Vec3) (all []*systems.Character) {
	for i := range n {
		all = append(all, d.World().SpawnCharacter(systems.Spawn{Position: at(float32(i))}))
	}
	d.Run(time.Second)
	return all
}

func inFile(i float32) geom.Vec3 { return geom.Vec3{Z: 2 + i} }

// eachHitOnce requires that everyone has lost 10 health.
func eachHitOnce(d *duel, all []*systems.Character) {
	d.t.Helper()
	d.agreed()
	once := slices.DeleteFunc(slices.Clone(all), func(c *systems.Character) bool { return c.Attribute(ability.Health) != 90 })
	equal(d.t, "those who were hit once", len(once), len(all))
}

func predictedHits(d *duel) int {
	return len(slices.DeleteFunc(eventsOf[client.Impact](d), func(i client.Impact) bool { return !i.Predicted || i.Target == 0 }))
}

func TestSwingHitsAllThatItMeetsOnce(t *testing.T) {
	for _, n := range []int{12, 100} {
		d := newDuel(t, game(swordplay(nil)), gametest.Config{Link: rtt(100 * ms)})
		all := d.throng(n, func(i float32) geom.Vec3 { return geom.Direction(1.6*i/float32(n)-0.8, 0).Scale(1.4) })
		d.play(60, presses(map[int]ability.Button{0: A}))
		eachHitOnce(d, all)
		equal(t, "hit markers", predictedHits(d), n)
	}
}

func TestSwingThatIsRunAgainAfterACorrectionStillKnowsThatItHit(t *testing.T) {
	for k := range 20 {
		d := newDuel(t, game(swordplay(func(c *ability.Combo) { c.Steps[0].Next[0].NeedsHit = true })), gametest.Config{Link: rtt(300 * ms)})
		target := d.monster(geom.Vec3{Z: 1.4})
		d.on(k, func(c *systems.Character) { c.Push(geom.Vec3{X: 0.1}, ticks(1)) })
		d.play(100, presses(map[int]ability.Button{0: A, 16: A}))
		if target.Attribute(ability.Health) != 80 || len(d.Mispredictions()) != 1 {
			t.Errorf("pushed on command %d: %v health is left, after the corrections %v", k, target.Attribute(ability.Health), d.Mispredictions())
		}
	}
}

func TestRayHitsAllThatItPiercesAndShowsEachCue(t *testing.T) {
	for _, n := range []int{65, 150} {
		shot := ability.Shot{Pierce: n, Radius: 1, Impact: ability.Impact{Damage: 10}, Then: ability.Cue("spark")}
		d := newDuel(t, game(ability.Def{Name: "rail", Button: A, Do: shot}), gametest.Config{Link: rtt(100 * ms)})
		all := d.throng(n, inFile)
		d.play(30, presses(map[int]ability.Button{0: A}))
		eachHitOnce(d, all)
		equal(t, "hit markers", predictedHits(d), n)
		states := map[client.CueState]int{}
		for _, cue := range eventsOf[client.Cue](d) {
			states[cue.State]++
		}
		// The ray's end has one too.
		same(t, "cues started, confirmed and cancelled", []int{states[client.CueStarted], states[client.CueConfirmed], states[client.CueCancelled]}, n+1, n+1, 0)
	}
}

func TestActionGetsEveryPelletAndJumpThatItAsksFor(t *testing.T) {
	d := newDuel(t, game(
		ability.Def{Name: "hail", Button: A, Do: ability.Func(func(c ability.Context) { ability.Shot{Pellets: 100}.Do(c) })},
		ability.Def{Name: "lightning", Button: B, Do: ability.Func(func(c ability.Context) {
			hurt := ability.Impact{Damage: 10}
			ability.Shot{Radius: 1, Impact: hurt, Then: ability.Chain{Jumps: 29, Range: 3, Impact: hurt}}.Do(c)
		})},
	), gametest.Config{})
	d.play(10, presses(map[int]ability.Button{0: A}))
	equal(t, "pellets", d.Stats().Shots, 100)
	all := d.throng(30, inFile)
	d.play(10, presses(map[int]ability.Button{0: B}))
	eachHitOnce(d, all)
}

func TestThrowerDrawsEveryProjectileOfALongVolley(t *testing.T) {
	g := game(ability.Def{Name: "volley", Button: A, Channel: ticks(2), Pulse: ticks(1), Do: ability.All(slices.Repeat([]ability.Action{ability.Launch("dart")}, 150))})
	g.Projectiles = []ability.Projectile{{Name: "dart", Speed: 1}}
	d := newDuel(t, g, gametest.Config{Link: rtt(100 * ms)})
	d.play(60, presses(map[int]ability.Button{0: A}))
	equal(t, "projectiles drawn", len(d.player.Frame().Projectiles), 300)
}

func TestFilterIsToldTheTruthOfALateTag(t *testing.T) {
	g := largest()
	marked := func(c ability.Candidate) bool { return c.Has("Tag.T1000") }
	g.Abilities[0] = ability.Def{Name: "gun", Button: B, Do: ability.Shot{Radius: 1, Filter: marked, Impact: ability.Impact{Damage: 10}}}
	d := newDuel(t, g, gametest.Config{Link: rtt(200 * ms), OnMistake: t.Error})
	all := d.throng(2, inFile)
	// The first shot is fired before the player has seen the tag.
	d.on(0, func(*systems.Character) { all[1].ApplyEffect("effect1000", 0) })
	d.play(80, presses(map[int]ability.Button{2: B, 40: B}))
	eachHitOnce(d, all[1:])
	equal(t, "the health of the one in front", all[0].Attribute(ability.Health), 100)
	equal(t, "hit markers", predictedHits(d), 1)
}
