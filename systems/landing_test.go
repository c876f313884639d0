package systems_test

import (
	"cmp"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/level"
	"github.com/afterblow/afterblow/systems"
	"github.com/afterblow/afterblow/transport"
)

const window = 200 * ms

// bout is a defender at the origin, who faces an attacker 1.5 m away.
type bout struct {
	*duel
	attack func()
	// attacker is nil for a turret, and rival is set for a player.
	attacker *systems.Character
	rival    *gametest.Player
	turret   ecs.ID
	dealt    []systems.Damage
	// lastContact is how long into the last trial the contact was drawn.
	lastContact time.Duration
	settingUp   int // mispredictions
}

var (
	heavyBlow = ability.Impact{Damage: 1, Effects: []string{"stun"}, Lands: ability.WhenSeen}
	parrying  = ability.Def{Name: "parry", Button: C, Channel: window, Guard: &ability.Guard{Parry: window}}
	attackers = []string{"monster", "turret", "player"}
)

func newBout(t *testing.T, by string, blow ability.Impact, g afterblow.Game, config gametest.Config) *bout {
	t.Helper()
	g.Effects = append(g.Effects, stun)
	g.Abilities = append(g.Abilities, swordplay(func(c *ability.Combo) { c.Steps[0].Impact = blow }))
	g.Projectiles = append(g.Projectiles, ability.Projectile{Name: "bolt", Speed: 20, Radius: 0.1, Life: time.Second, Impact: blow})
	b := &bout{duel: newDuel(t, g, config)}
	w, at := b.World(), geom.Vec3{Z: 1.5}
	w.OnDamage(func(d *systems.Damage) { b.dealt = append(b.dealt, *d) })
	switch by {
	case "monster":
		b.attacker = w.SpawnCharacter(systems.Spawn{Position: at, Yaw: math.Pi})
		b.attack = func() { b.attacker.Drive(ability.Input{Yaw: math.Pi, Pressed: A}) }
	case "turret":
		b.turret = w.Entities().Spawn()
		b.attack = func() {
			w.Launch(b.turret, "bolt", geom.Ray{Origin: geom.Vec3{Y: 0.3, Z: 12}, Dir: geom.Vec3{Z: -1}}, 0)
		}
	case "player":
		b.rival = b.join("rival")
		b.attacker, b.rival.Input.Yaw = b.rival.Character(), math.Pi
		b.attacker.Teleport(at, math.Pi)
		b.attack = func() { b.rival.Press(A) }
	}
	b.Run(2 * time.Second)
	b.settingUp = len(b.Mispredictions())
	return b
}

func (b *bout) agreed() {
	b.t.Helper()
	b.Run(time.Second)
	if wrong := b.Mispredictions(); len(wrong) > b.settingUp {
		b.t.Errorf("mispredictions: %v", wrong)
	}
	equal(b.t, "refusals by the server", b.refusals(), 0)
}

// touchTime returns how far into its section the dummy's sword first touches one who stands 1.5 m ahead.
func touchTime(f *client.Frame) (at anim.Time) {
	self := f.Character(f.Self.ID()).Hitboxes(nil)
	for ; ; at += anim.Second / 4000 {
		blade := dummy.BakedSocket(0, 0, 0, at)
		blade.A, blade.B = blade.A.Turn(math.Pi).Add(geom.Vec3{Z: 1.5}), blade.B.Turn(math.Pi).Add(geom.Vec3{Z: 1.5})
		if slices.ContainsFunc(self, func(c geom.Capsule) bool { gap, _ := blade.Gap(c); return gap < 0 }) {
			return at
		}
	}
}

// contactWatch returns a function that says, from the frames alone, how long it is until the
// attack is drawn touching the player.
func (b *bout) contactWatch() func(*client.Frame) (time.Duration, bool) {
	touch := touchTime(b.player.Frame()).Duration()
	var due history.Moment
	var known bool
	return func(f *client.Frame) (time.Duration, bool) {
		tick := b.World().TickTime()
		if b.attacker != nil {
			c := f.Character(b.attacker.ID())
			return touch - c.SectionTime, c.Section == "one"
		}
		if len(f.Projectiles) > 0 && !known {
			const reach = 0.25 + 0.1 // the trunk's radius and the bolt's
			due, known = f.Moment, true
			due.Fraction += (f.Projectiles[0].Position.Z - reach) / 20 / float32(tick.Seconds())
		}
		return time.Duration(due.Since(f.Moment) * float32(tick)), known
	}
}

// trial has the attacker strike once, and the defender press a button some time after that begins.
// It returns how long before the frame that drew the contact the press was, and the defender's impacts.
func (b *bout) trial(press ability.Button, after time.Duration) (lead time.Duration, impacts []client.Impact, late time.Duration) {
	var pressed, contact, told time.Duration
	until, began := b.contactWatch(), b.Elapsed()
	b.player.OnFrame = func(f *client.Frame) {
		if left, known := until(f); known && left <= 0 && contact == 0 {
			contact = b.Elapsed()
		}
		if pressed == 0 && b.Elapsed()-began >= after {
			pressed, b.player.Input.Pressed = b.Elapsed(), press
		}
		for _, e := range f.Events {
			if i, ok := e.(client.Impact); ok && i.Target == f.Self.ID() {
				impacts, told = append(impacts, i), cmp.Or(told, b.Elapsed())
			}
		}
	}
	b.Run(400 * ms)
	b.attack()
	b.Run(2200 * ms)
	b.server().AddAttribute(ability.Health, 100)
	b.lastContact = contact - began
	return contact - pressed, impacts, told - contact
}

func TestAPressThatCoversTheDrawnContactParriesAtAnyPing(t *testing.T) {
	for _, by := range attackers {
		for _, rate := range []int{30, 60, 128} {
			for i, ping := range []time.Duration{0, 120 * ms, 300 * ms} {
				t.Run(fmt.Sprint(by, "/", rate, "/", ping), func(t *testing.T) {
					config := gametest.Config{Link: transport.Link{RTT: ping, Loss: 0.05}, FPS: []int{60, 144, 240}[(i+rate)%3], Seed: uint64(rate)}
					if config.Settings.RewindCap = 500 * ms; ping == 300*ms && rate < 128 { // fewer snapshots add delay
						config.Settings.RewindCap = 900 * ms
					}
					b := newBout(t, by, heavyBlow, afterblow.Game{TickRate: rate, Abilities: []ability.Def{parrying}}, config)
					tick, random, counts := b.World().TickTime(), rand.New(rand.NewPCG(1, 2)), map[bool]int{}
					b.trial(0, 0)
					usual := b.lastContact
					for range *parryTrials {
						lead, impacts, late := b.trial(C, usual-300*ms+time.Duration(random.Int64N(int64(400*ms))))
						if len(impacts) < 2 || !impacts[0].Predicted || impacts[len(impacts)-1].Predicted {
							t.Fatalf("the defender's impacts: %+v", impacts)
						}
						verdict := impacts[len(impacts)-1]
						covers, misses := lead >= tick && lead <= window-tick, lead <= -tick || lead >= window+tick
						if covers || misses {
							counts[covers]++
							equal(t, fmt.Sprint("parried, by a press ", lead, " before the contact"), verdict.Parried, covers)
						}
						equal(t, "the last prediction of a parry", impacts[len(impacts)-2].Parried, verdict.Parried)
						if frame := time.Second / time.Duration(config.FPS); late < -frame || late > frame || verdict.Capped {
							t.Errorf("the impact came %v after the contact was drawn; capped: %v", late, verdict.Capped)
						}
					}
					if counts[true] == 0 || counts[false] == 0 {
						t.Errorf("the presses fell on one side only: %v", counts)
					}
					b.agreed()
				})
			}
		}
	}
}

var parryTrials = flag.Int("parry.trials", 12, "presses for each attacker, tick rate and round trip")

func TestAStepThatClearsTheDrawnAttackIsNeverHit(t *testing.T) {
	for _, by := range []string{"monster", "turret"} {
		for _, rate := range []int{30, 60, 128} {
			for _, ping := range []time.Duration{0, 120 * ms, 300 * ms} {
				config := gametest.Config{Link: transport.Link{RTT: ping, Loss: 0.05}, FPS: 600, Seed: 7}
				config.Settings.RewindCap = 900 * ms
				b := newBout(t, by, ability.Impact{Damage: 1}, afterblow.Game{TickRate: rate}, config)
				b.trial(0, 0)
				usual, counts := b.lastContact, map[bool]int{}
				for lead := 400 * ms; lead > -100*ms; lead -= 50 * ms {
					least, began, before := float32(9), b.Elapsed(), len(b.dealt)
					b.player.OnFrame = func(f *client.Frame) {
						if b.Elapsed()-began > usual-lead {
							b.player.Input.Forward, b.player.Input.Strafe = -1, 0
							if by == "turret" {
								b.player.Input.Forward, b.player.Input.Strafe = 0, 1
							}
						}
						var drawn []geom.Capsule
						for _, p := range f.Projectiles {
							drawn = append(drawn, geom.Capsule{A: p.Position, B: p.Position.Add(p.Velocity.Scale(1.0 / 600)), Radius: p.Radius})
						}
						if b.attacker != nil {
							if c := f.Character(b.attacker.ID()); c.Section == "one" && c.SectionTime >= ticks(6) && c.SectionTime <= ticks(14) {
								blade, _ := c.Socket("sword")
								drawn = append(drawn, blade)
							}
						}
						for _, attack := range drawn {
							for _, own := range f.Character(f.Self.ID()).Hitboxes(nil) {
								gap, _ := attack.Gap(own)
								least = min(least, gap)
							}
						}
					}
					b.Run(400 * ms)
					b.attack()
					b.Run(1600 * ms)
					const graze = 0.03 // metres
					if hit := len(b.dealt) > before; least > graze || least < -graze {
						counts[hit]++
						equal(t, fmt.Sprintf("%s at %d Hz and %v: hit, with a drawn gap of %.2f m", by, rate, ping, least), hit, least < 0)
					} else if hit {
						counts[true]++
					}
					b.player.OnFrame, b.player.Input = nil, ability.Input{}
					b.Run(600 * ms)
					b.server().Teleport(geom.Vec3{}, 0)
					b.Run(time.Second)
				}
				if counts[true] == 0 || counts[false] == 0 {
					t.Errorf("%s at %d Hz and %v: the steps fell on one side only: %v", by, rate, ping, counts)
				}
			}
		}
	}
}

func TestASilentClientIsHitByTheCap(t *testing.T) {
	for _, by := range attackers {
		for _, limit := range []time.Duration{150 * ms, 0} {
			b := newBout(t, by, heavyBlow, afterblow.Game{}, gametest.Config{Link: rtt(40 * ms), Settings: afterblow.Settings{WaitCap: limit}})
			waited := func() time.Duration {
				began, before := b.Elapsed(), len(b.dealt)
				if b.attack(); !b.RunUntil(3*time.Second, func() bool { return len(b.dealt) > before }) {
					t.Fatalf("%s: the blow never landed", by)
				}
				took := b.Elapsed() - began
				b.Run(1500 * ms)
				equal(t, by+": blows", len(b.dealt), before+1)
				return took
			}
			honest := waited() - b.dealt[0].Waited
			b.player.Freeze(5 * time.Second)
			near(t, by+": seconds gained by silence", float32((waited() - honest).Seconds()), float32(cmp.Or(limit, 500*ms).Seconds()), 0.05)
		}
	}
}

func TestAPushAndAStunCorrectNobodyAndSpoilNoShot(t *testing.T) {
	throw := ability.Impact{Damage: 1, Effects: []string{"slow"}, Knockback: 8, KnockbackFor: 200 * ms, Impulse: 3, HitStop: 50 * ms}
	for _, by := range attackers {
		for _, lands := range []ability.Landing{0, ability.HealthFirst, ability.WhenSeen, ability.AtOnce} {
			throw.Lands = lands
			b := newBout(t, by, throw, afterblow.Game{
				Effects: []ability.Effect{{Name: "slow", Duration: time.Second, Modifiers: ability.Modifiers{ability.MoveSpeedModifier: 0.5}}},
			}, gametest.Config{Link: transport.Link{RTT: 150 * ms, Loss: 0.05}})
			before := len(b.Mispredictions())
			b.attack()
			b.RunUntil(3*time.Second, func() bool { return len(b.dealt) > 0 })
			stacks, _ := b.server().Effect("slow")
			what, whole := fmt.Sprint(by, ", landing ", lands), lands == ability.WhenSeen || lands == 0 && by != "player"
			equal(t, what+": slowed as the health is taken", stacks > 0, whole || lands == ability.AtOnce)
			equal(t, what+": it waited whole", b.dealt[0].Waited > 150*ms, whole)
			b.Run(2 * time.Second)
			equal(t, what+": thrown", b.server().Position().Z < -1.5, true)
			equal(t, what+": corrected", len(b.Mispredictions()) > before, lands == ability.AtOnce)
		}
	}
}

func TestAGrabAndItsReleaseCorrectNobody(t *testing.T) {
	for _, by := range []string{"monster", "player"} {
		for _, lands := range []ability.Landing{ability.HealthFirst, ability.WhenSeen} {
			grab := ability.Impact{Damage: 1, Lands: lands, Grab: ability.Grab{For: time.Second, Offset: geom.Vec3{X: 2}}}
			b := newBout(t, by, grab, afterblow.Game{}, gametest.Config{Link: transport.Link{RTT: 150 * ms, Loss: 0.05}})
			b.attack()
			b.RunUntil(3*time.Second, func() bool { return b.server().Base() == b.attacker.ID() })
			caught := b.Elapsed()
			b.player.Input.Forward = 1
			b.Run(500 * ms)
			near(t, by+": how far to the side it is held", b.server().Position().X-b.attacker.Position().X, -2, 0.01)
			b.RunUntil(3*time.Second, func() bool { return b.server().Base() == 0 })
			near(t, by+": seconds held", float32((b.Elapsed() - caught).Seconds()), 1, 0.1)
			b.agreed()
		}
	}
}

func TestAGrabEndsAsItsVictimSeesTheAttackerDie(t *testing.T) {
	for _, by := range []string{"monster", "player"} {
		grab := ability.Impact{Damage: 1, Lands: ability.WhenSeen, Grab: ability.Grab{For: 3 * time.Second, Offset: geom.Vec3{X: 2}}}
		b := newBout(t, by, grab, afterblow.Game{}, gametest.Config{Link: transport.Link{RTT: 150 * ms, Loss: 0.05}})
		b.attack()
		b.RunUntil(3*time.Second, func() bool { return b.server().Base() == b.attacker.ID() })
		b.player.Input.Forward = 1
		b.Run(500 * ms)
		b.attacker.AddAttribute(ability.Health, -1e4)
		died := b.Elapsed()
		b.RunUntil(3*time.Second, func() bool { return b.server().Base() == 0 })
		near(t, by+": seconds held after the death", float32((b.Elapsed() - died).Seconds()), 0.3, 0.15)
		b.Run(time.Second)
		equal(t, by+": the victim's corrections", len(gametest.Events[client.Misprediction](b.player)), 0)
	}
}

func TestAGrabbedPlayerIsNotCorrectedAsItsAttackerIsPickedUpAndSetDown(t *testing.T) {
	grab := ability.Impact{Damage: 1, Lands: ability.WhenSeen, Grab: ability.Grab{For: 3 * time.Second, Offset: geom.Vec3{X: 2}}}
	b := newBout(t, "monster", grab, afterblow.Game{}, gametest.Config{Link: rtt(150 * ms)})
	mount := b.World().SpawnCharacter(systems.Spawn{})
	mount.Teleport(b.attacker.Position().Add(geom.Vec3{X: 9}), 0)
	b.attack()
	b.RunUntil(3*time.Second, func() bool { return b.server().Base() == b.attacker.ID() })
	equal(t, "attached", b.attacker.Attach(systems.Attachment{To: mount.ID(), Offset: geom.Vec3{X: -9}}), true)
	mount.Drive(ability.Input{Forward: 1})
	b.Run(time.Second)
	b.attacker.Detach()
	b.Run(time.Second)
	equal(t, "corrections", len(b.Mispredictions()), 0)
	equal(t, "its base", b.server().Base(), b.attacker.ID())
}

func TestTheAttackerLearnsWhatCameOfItsSwing(t *testing.T) {
	guard := ability.Def{Name: "guard", Button: D, Hold: true, Channel: time.Minute, Guard: &ability.Guard{Parry: window, Stagger: []string{"stun"}}}
	b := newBout(t, "player", heavyBlow, afterblow.Game{Abilities: []ability.Def{guard}}, gametest.Config{Link: rtt(120 * ms)})
	b.trial(0, 0)
	usual, corrections, staggered := b.lastContact, len(b.Mispredictions()), 0
	b.World().OnTag(func(c *systems.Character, tag string, has bool) {
		if c == b.attacker && tag == "State.Stunned" && has {
			staggered++
		}
	})
	for _, up := range []time.Duration{time.Hour, 0, usual - 100*ms} {
		began := b.Elapsed()
		b.player.OnFrame = func(*client.Frame) {
			if b.player.Input.Held = 0; b.Elapsed()-began >= up && b.Elapsed()-began < 2*time.Second {
				b.player.Input.Held = D
			}
		}
		b.Run(400 * ms)
		b.attack()
		b.Run(3 * time.Second)
	}
	var got []string
	for _, i := range gametest.Events[client.Impact](b.rival)[2:] {
		got = append(got, fmt.Sprint(i.Predicted, i.Amount, i.Blocked, i.Guarded, i.Parried))
	}
	marker := "true 0 false false false"
	same(t, "the attacker's impacts", got, marker, "false 1 false false false", marker, "false 0 true true false", marker, "false 0 true false true")
	equal(t, "staggers", staggered, 1)
	equal(t, "corrections", len(b.Mispredictions()), corrections)
}

func TestAPlayerInTheWayShieldsThoseBehindIt(t *testing.T) {
	for _, attack := range []string{"bolt", "ray"} {
		b := newBout(t, "turret", ability.Impact{Damage: 10}, afterblow.Game{}, gametest.Config{Link: rtt(300 * ms)})
		behind := b.join("behind")
		behind.SetLink(rtt(0))
		behind.Character().Teleport(geom.Vec3{Z: -2}, 0)
		escorted := b.monster(geom.Vec3{Z: -4})
		if b.Run(3 * time.Second); attack == "bolt" {
			b.attack()
		} else {
			b.World().Attack(b.turret, "ray", ability.Query{Origin: geom.Vec3{Y: 0.3, Z: 12}, Direction: geom.Vec3{Z: -1}, Range: 30}, ability.Impact{Damage: 10})
		}
		b.Run(2 * time.Second)
		same(t, attack+": the health of the three", healthOf(b.server(), behind.Character(), escorted), 90, 100, 100)
	}
}

func TestABoltThatHitsInItsVictimsViewSplashesOnceAndIsDrawnNoFurther(t *testing.T) {
	for _, wall := range []float32{-1, -30} {
		g := afterblow.Game{Projectiles: []ability.Projectile{{
			Name: "shell", Speed: 20, Impact: ability.Impact{Damage: 10}, SplashRadius: 3, Splash: ability.Impact{Damage: 3},
		}}}
		b := newBout(t, "turret", heavyBlow, g, gametest.Config{Link: rtt(200 * ms)})
		w, furthest := b.World(), float32(9)
		stop := w.Entities().Spawn()
		ecs.Set(w.Entities(), stop, components.Transform{Position: geom.Vec3{Z: wall}})
		ecs.Set(w.Entities(), stop, components.Body{HalfSize: geom.Vec3{X: 0.3, Y: 2, Z: 0.1}})
		beside := b.monster(geom.Vec3{X: 1.5})
		b.player.OnFrame = func(f *client.Frame) {
			for _, p := range f.Projectiles {
				furthest = min(furthest, p.Position.Z)
			}
		}
		w.Launch(b.turret, "shell", geom.Ray{Origin: geom.Vec3{Y: 0.3, Z: 12}, Dir: geom.Vec3{Z: -1}}, 0)
		b.Run(3 * time.Second)
		same(t, fmt.Sprint("health, with a wall at ", wall), healthOf(b.server(), beside), 90, 97)
		near(t, "the last place at which the victim drew it", furthest, 0.35, 0.15)
		b.agreed()
	}
}

func TestAHookDeflectsABoltByTheTagsOfTheCommandThatMetIt(t *testing.T) {
	g := afterblow.Game{Abilities: []ability.Def{{Name: "deflect", Button: C, Channel: window, Owns: []string{"State.Deflecting"}}}}
	b := newBout(t, "turret", ability.Impact{Damage: 10}, g, gametest.Config{Link: rtt(250 * ms)})
	b.World().OnImpact(func(k *systems.Collision) {
		if k.Target != nil && k.Target.Has("State.Deflecting") {
			k.Deflect(k.Target, geom.Vec3{X: 1})
		}
	})
	aside := b.monster(geom.Vec3{X: 9, Z: 0.35})
	b.trial(0, 0)
	b.dealt = nil
	b.trial(C, b.lastContact-100*ms)
	if len(b.dealt) != 1 || b.dealt[0].Target != aside || b.dealt[0].Attacker != b.server() {
		t.Errorf("want one blow, the deflector's, got %+v", b.dealt)
	}
}

func TestEachPlayerNearAHazardHasAVerdictOfItsOwn(t *testing.T) {
	b := newBout(t, "turret", heavyBlow, afterblow.Game{}, gametest.Config{Link: rtt(120 * ms)})
	for _, radius := range []float32{1, 2.5} {
		b.World().Attack(b.turret, "mine", ability.Query{Origin: geom.Vec3{X: 2, Y: 0.5}, Radius: radius}, heavyBlow)
		b.Run(time.Second)
	}
	var results []systems.Result
	for _, j := range b.verdicts {
		results = append(results, j.Result)
		equal(t, "the victim, and the only candidate", [2]ecs.ID{j.Victim, j.Candidates[0].ID}, [2]ecs.ID{b.server().ID(), b.server().ID()})
		near(t, "seconds from the view to the verdict", history.Moment{Tick: j.Tick}.Since(j.Viewed)/60, 0.2, 0.08)
	}
	same(t, "results", results, systems.Dodged, systems.Struck)
	near(t, "the round trip", float32(b.server().Player().RoundTrip().Seconds()), 0.12, 0.005)
	near(t, "the view's age", float32(b.server().Player().ViewAge().Seconds()), 0.2, 0.08)
	b.agreed()
}

func TestABlastThrowsWithNoCorrectionWhateverBecomesOfItsSource(t *testing.T) {
	for _, fate := range []string{"stays", "despawns", "is hidden", "is hidden once it has gone off"} {
		b := newBout(t, "turret", heavyBlow, afterblow.Game{}, gametest.Config{Link: transport.Link{RTT: 150 * ms, Loss: 0.05}})
		w, at, hidden := b.World(), geom.Vec3{X: 1, Y: 0.1}, fate == "is hidden"
		mine := w.Entities().Spawn()
		ecs.Set(w.Entities(), mine, components.Transform{Position: at})
		w.OnInterest(func(_ *systems.Player, id ecs.ID) float32 {
			if id == mine && hidden {
				return 0
			}
			return 1
		})
		b.Run(time.Second)
		w.Attack(mine, "mine", ability.Query{Origin: at, Radius: 3}, ability.Impact{Damage: 1, Impulse: 6, Knockback: 8, KnockbackFor: 200 * ms})
		if fate == "despawns" {
			w.Entities().Despawn(mine)
		}
		b.Run(w.TickTime())
		hidden = hidden || fate == "is hidden once it has gone off"
		b.agreed()
		equal(t, "a mine that "+fate+": thrown", b.server().Position().X < -1.5, true)
		foreseen := slices.ContainsFunc(eventsOf[client.Impact](b.duel), func(i client.Impact) bool { return i.Predicted })
		equal(t, "a mine that "+fate+": sent ahead", foreseen, fate != "is hidden")
	}
}

func TestABladeThatItsVictimCannotSeeCorrectsNobody(t *testing.T) {
	blow := ability.Impact{Damage: 1, Knockback: 8, KnockbackFor: 200 * ms}
	bout := func() *bout {
		return newBout(t, "monster", blow, afterblow.Game{}, gametest.Config{Link: transport.Link{RTT: 150 * ms}})
	}
	b := bout()
	touch := touchTime(b.player.Frame()).Duration()
	b.World().OnInterest(func(_ *systems.Player, id ecs.ID) float32 {
		if id == b.attacker.ID() {
			return 0
		}
		return 1
	})
	b.Run(time.Second)
	b.attack()
	b.Run(time.Second)
	b.agreed()
	equal(t, "blows of a hidden monster", len(b.dealt), 1)

	for ticks := range 12 { // it despawns around the tick of the contact
		b = bout()
		b.Run(time.Duration(ticks%2) * b.World().TickTime())
		b.attack()
		b.Run(touch + time.Duration(ticks/2-1)*b.World().TickTime())
		b.World().Entities().Despawn(b.attacker.ID())
		b.Run(time.Second)
		b.agreed()
	}
}

func TestALimpetThatMeetsARunnerInItsViewSticksWhereItMetIt(t *testing.T) {
	g := afterblow.Game{Projectiles: []ability.Projectile{{Name: "limpet", Speed: 20, Radius: 0.1, Sticks: true, Life: 5 * time.Second, Impact: ability.Impact{Damage: 1}}}}
	b := newBout(t, "turret", heavyBlow, g, gametest.Config{Link: rtt(250 * ms)})
	b.player.Input.Forward = 1
	b.Run(time.Second)
	b.World().Launch(b.turret, "limpet", geom.Ray{Origin: b.server().Position().Add(geom.Vec3{Y: 0.3, Z: 15}), Dir: geom.Vec3{Z: -1}}, 0)
	b.Run(2 * time.Second)
	stuck := 0
	for p := range ecs.NewQuery[struct {
		*components.Transform
		*components.Projectile
	}](b.World().Entities()).All() {
		stuck++
		near(t, "how far ahead of the runner it is", p.Position.Z-b.server().Position().Z, 0.35, 0.1)
	}
	equal(t, "limpets", stuck, 1)
}

func TestWhatIsStuckToAPlayerIsDrawnOnItsPredictedCharacter(t *testing.T) {
	ghost := &components.Body{Radius: 0.2, Characters: components.BlocksNone, Attacks: components.BlocksNone}
	g := afterblow.Game{
		Projectiles: []ability.Projectile{{Name: "limpet", Speed: 20, Radius: 0.1, Sticks: true, Life: 9 * time.Second, Impact: ability.Impact{Damage: 1}}},
		Props:       []level.Node{{Name: "banner", Body: ghost}},
	}
	b := newBout(t, "turret", heavyBlow, g, gametest.Config{Link: rtt(250 * ms)})
	w, back := b.World(), components.Base{Entity: b.server().ID(), Position: geom.Vec3{Y: 1, Z: -0.5}}
	flag, banner := w.Entities().Spawn(), w.SpawnProp("banner", geom.Vec3{}, 0)
	ecs.Set(w.Entities(), flag, components.Transform{})
	ecs.Set(w.Entities(), flag, back)
	ecs.Set(w.Entities(), banner, back)
	w.Launch(b.turret, "limpet", geom.Ray{Origin: geom.Vec3{Y: 0.3, Z: 9}, Dir: geom.Vec3{Z: -1}}, 0)
	b.Run(2 * time.Second)
	drawn := func(f *client.Frame) [3]geom.Vec3 {
		return [...]geom.Vec3{f.Projectiles[0].Position, ecs.Get[components.Transform](f.Entities, flag).Position, f.Bodies[0].Position}
	}
	atRest, worst := drawn(b.player.Frame()), [3]float32{}
	b.player.OnFrame = func(f *client.Frame) {
		self := f.Character(f.Self.ID())
		b.player.Input.Forward, b.player.Input.Yaw = 1, b.player.Input.Yaw+0.005
		for i, at := range drawn(f) {
			worst[i] = max(worst[i], at.Sub(geom.Upright(self.Position, self.Yaw).ToWorld(atRest[i])).Len())
		}
	}
	b.Run(2 * time.Second)
	b.server().Teleport(geom.Vec3{X: -30}, 0)
	b.Run(time.Second)
	for i, what := range []string{"the limpet", "the flag", "the banner"} {
		near(t, "how far "+what+" strays", worst[i], 0, 0.02)
	}

	b.player.OnFrame = func(f *client.Frame) {
		for _, at := range drawn(f) {
			if at.X > 90 {
				t.Fatalf("something has gone on to the next life, at %v", at)
			}
		}
	}
	b.server().Respawn(geom.Vec3{X: 100}, 0)
	b.Run(time.Second)
}

func TestARiderIsNotHitWhereItsCarriersLastLifeStood(t *testing.T) {
	b := newBout(t, "turret", heavyBlow, afterblow.Game{}, gametest.Config{Link: rtt(250 * ms)})
	w, grave := b.World(), geom.Vec3{X: 30}
	horse := w.SpawnCharacter(systems.Spawn{Position: grave})
	b.Run(time.Second)
	w.Attack(b.turret, "mine", ability.Query{Origin: geom.Vec3{X: 15, Y: 1}, Radius: 17}, ability.Impact{Damage: 1})
	b.Run(50 * ms)
	b.dealt = nil
	horse.Respawn(geom.Vec3{X: -50}, 0)
	b.server().Attach(systems.Attachment{To: horse.ID(), Offset: geom.Vec3{Y: 1}})
	b.player.OnFrame = func(f *client.Frame) {
		if f.Eye.X > 20 {
			t.Fatalf("it is drawn at %v", f.Eye)
		}
	}
	b.Run(time.Second)
	equal(t, "blows", len(b.dealt), 0)
	near(t, "where it ends", b.player.Frame().Eye.X, -50, 0.1)
}
