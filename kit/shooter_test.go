package kit_test

import (
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/anim/mannequin"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/kit"
	"github.com/afterblow/afterblow/level"
	"github.com/afterblow/afterblow/systems"
	"github.com/afterblow/afterblow/systems/movement"
)

const Glide ability.Button = 1 << 20

var shooterButtons = func() map[string]ability.Button {
	all := map[string]ability.Button{}
	for i, name := range []string{"fire", "jump", "crouch", "reload", "swap", "drop", "use", "buy", "plant", "flash", "smoke", "left", "right"} {
		all[name] = 1 << i
	}
	return all
}()

var site = level.Node{
	Name: "site A", Position: geom.Vec3{Z: 10},
	Trigger: &components.Trigger{HalfSize: geom.Vec3{X: 3, Y: 2, Z: 3}}, Zone: &level.Zone{Tag: "Zone.Site"},
}

var props = []level.Node{
	{Name: "bomb", Body: &components.Body{Radius: 0.2, Characters: components.BlocksNone}},
	{Name: "cloud", Body: &components.Body{Radius: 4, Characters: components.BlocksNone, Attacks: components.BlocksNone}},
}

var glide = systems.System{Name: "glide", Before: ecs.Movement, Predicted: func(*systems.World) func(*systems.Character) {
	return func(c *systems.Character) {
		if in := c.Input(); in.Held&Glide != 0 && c.Velocity().Y < 0 {
			c.Move(in.Heading().Scale(8).Add(geom.Vec3{Y: -1}))
		}
	}
}}

func shooterRules(w *systems.World) func() {
	w.OnComplete(func(done systems.Completion) {
		if done.Ability == "plant" {
			w.SpawnProp("bomb", done.Position, 0)
		}
	})
	w.OnImpact(func(k *systems.Collision) {
		if k.Name == "smoke" && k.Fused {
			w.SpawnProp("cloud", k.Hit.Point, 0)
		}
	})
	w.OnDeath(func(d systems.Death) { d.Victim.Drop("hand") })
	return nil
}

func zoneAt(name string, middle, half geom.Vec3, z level.Zone) level.Node {
	return level.Node{Name: name, Position: middle, Trigger: &components.Trigger{HalfSize: half}, Zone: &z}
}

// yard has a floor at zero. Along Z = 5 lie a tower with a ladder at X = 20, a low wall at 30, a high one
// with a marked ledge at 40, and a pool's bank at 50. A long wall stands at X = -20.
func yard() level.Def {
	var vertices []geom.Vec3
	var indices []uint32
	for n, b := range []geom.Box{
		{Min: geom.Vec3{X: -100, Y: -1, Z: -100}, Max: geom.Vec3{X: 100, Z: 100}},
		{Min: geom.Vec3{X: 17, Z: 5}, Max: geom.Vec3{X: 23, Y: 6, Z: 25}},
		{Min: geom.Vec3{X: 27, Z: 5}, Max: geom.Vec3{X: 33, Y: 1.9, Z: 25}},
		{Min: geom.Vec3{X: 37, Z: 5}, Max: geom.Vec3{X: 43, Y: 3.6, Z: 25}},
		{Min: geom.Vec3{X: 47, Z: 5}, Max: geom.Vec3{X: 53, Y: 5.3, Z: 25}},
		{Min: geom.Vec3{X: -22, Z: -90}, Max: geom.Vec3{X: -20, Y: 30, Z: 90}},
	} {
		for i := range 8 {
			side := [2]geom.Vec3{b.Min, b.Max}
			vertices = append(vertices, geom.Vec3{X: side[i&1].X, Y: side[i>>1&1].Y, Z: side[i>>2].Z})
		}
		for _, f := range [][4]int{{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}} {
			for _, corner := range [...]int{0, 1, 2, 0, 2, 3} {
				indices = append(indices, uint32(8*n+f[corner]))
			}
		}
	}
	return level.Def{Name: "yard", Static: must(geom.NewMesh(vertices, indices)), Nodes: []level.Node{
		site, {Name: "rack", Position: geom.Vec3{X: -10, Y: 0.2}, Item: "rifle"},
		zoneAt("shop", geom.Vec3{}, geom.Vec3{X: 2, Y: 2, Z: 2}, level.Zone{Tag: "Zone.Shop"}),
		zoneAt("fire", geom.Vec3{Z: -20}, geom.Vec3{X: 2, Y: 2, Z: 2}, level.Zone{Effect: "burning"}),
		zoneAt("ladder", geom.Vec3{X: 20, Y: 3, Z: 4.97}, geom.Vec3{X: 0.4, Y: 3, Z: 0.03}, level.Zone{Tag: level.Ladder}),
		zoneAt("ledge", geom.Vec3{X: 39, Y: 2, Z: 4.5}, geom.Vec3{X: 1, Y: 2, Z: 0.5}, level.Zone{Tag: level.Ledge}),
		zoneAt("pool", geom.Vec3{X: 50, Y: 2.5, Z: -5}, geom.Vec3{X: 3, Y: 2.5, Z: 10}, level.Zone{Tag: level.Water}),
	}}
}

// squad is the manual's kit for a shooter, and two enemies on a bad link.
type squad struct {
	*gametest.Match
	t        *testing.T
	ann, bob *gametest.Player
}

func newSquad(t *testing.T, sight bool, ann, bob geom.Vec3, edits ...string) *squad {
	t.Helper()
	l := kit.Loader{
		Buttons: shooterButtons, Rigs: map[string]*anim.Rig{"mannequin": mannequin.Rig()},
		Game: &afterblow.Game{
			Levels: []level.Def{yard()}, Sight: afterblow.Sight{On: sight},
			Props: props,
			Systems: []systems.System{glide, {Name: "rules", Server: shooterRules}, {Name: "spawn", Server: func(w *systems.World) func() {
				w.OnRoster(func(p *systems.Player, _ systems.RosterChange) {
					w.SpawnCharacter(systems.Spawn{Player: p, Position: map[string]geom.Vec3{"ann": ann, "bob": bob}[p.Name()]})
				})
				return nil
			}}},
		},
	}
	s := &squad{t: t, Match: playPage(t, l, "shooter.md", edits...)}
	s.ann, s.bob = must(s.Join("ann")), must(s.Join("bob"))
	s.Run(time.Second)
	return s
}

func (s *squad) press(p *gametest.Player, buttons ...string) {
	for _, b := range buttons {
		p.Press(shooterButtons[b])
		s.Run(50 * ms)
	}
}

func (s *squad) want(what string, got any, want string) {
	if s.t.Helper(); fmt.Sprint(got) != want {
		s.t.Errorf("%s: got %v, want %s", what, got, want)
	}
}

func (s *squad) agreed() {
	s.t.Helper()
	s.Run(time.Second)
	s.want("corrections", s.Mispredictions(), "[]")
}

func guns(c *systems.Character) string {
	return fmt.Sprint(c.Equipped("hand"), ":", c.Attribute("Ammo"), " ", c.Equipped("back"), ":", c.ItemAttribute("back", "Ammo"))
}

func bodiesNamed(p *gametest.Player, name string) (found []client.Body) {
	return slices.DeleteFunc(slices.Clone(p.Frame().Bodies), func(b client.Body) bool { return b.Name != name })
}

func TestAGunKeepsItsMagazineThroughASwapADropAndAPickUp(t *testing.T) {
	s := newSquad(t, false, geom.Vec3{}, geom.Vec3{X: 1, Z: 1})
	seen := func() string { return s.bob.Frame().Character(s.ann.Character().ID()).Holding() }
	s.ann.Input.Pitch = 1
	s.press(s.ann, "fire", "fire", "buy", "swap", "fire")
	s.want("as predicted", guns(s.ann.Frame().Self), "rifle:29 pistol:10")
	s.Run(time.Second)
	s.want("what Bob sees in her hand", seen(), "rifle")
	s.press(s.ann, "drop")
	s.want("rifles in her frame at once", len(bodiesNamed(s.ann, "rifle")), "2")
	s.Run(time.Second)
	s.want("after the drop", guns(s.ann.Character())+seen(), ":0 pistol:10")
	s.press(s.bob, "use", "use")
	s.want("rifles in his frame at once", len(bodiesNamed(s.bob, "rifle")), "1")
	s.press(s.bob, "swap", "reload")
	s.want("Bob's", guns(s.bob.Frame().Self), "rifle:29 pistol:12")
	s.Run(1500 * ms)
	s.want("reloaded", guns(s.bob.Character()), "rifle:30 pistol:12")
	s.agreed()

	s.World().Hurt(systems.Damage{Target: s.bob.Character(), Amount: 1000})
	s.ann.Character().Respawn(geom.Vec3{}, 0)
	s.Run(time.Second)
	s.want("rifles once he has died", len(bodiesNamed(s.ann, "rifle")), "2")
	s.want("respawned", guns(s.ann.Character()), ":0 pistol:12")
	s.Run(2 * time.Minute)
	s.want("rifles after two minutes", len(bodiesNamed(s.ann, "rifle")), "1")
}

func TestReachingForAGunJustDroppedLosesNothingAndCorrectsNobody(t *testing.T) {
	s := newSquad(t, false, geom.Vec3{X: -5}, geom.Vec3{X: 9})
	s.ann.Input.Pitch = 1
	s.press(s.ann, "fire", "drop")
	for i := 0; i < 30 && s.ann.Frame().Self.Equipped("hand") == ""; i++ {
		s.press(s.ann, "use")
	}
	s.Run(time.Second)
	s.want("her guns, and pistols on the ground", fmt.Sprint(guns(s.ann.Character()), " ", len(bodiesNamed(s.ann, "pistol"))), "pistol:11 :0 0")
	s.agreed()
}

func TestBuyingIntoAFullSlotDropsTheGunThatWasThere(t *testing.T) {
	s := newSquad(t, false, geom.Vec3{}, geom.Vec3{X: 9})
	s.press(s.ann, "swap", "buy")
	s.agreed()
	s.want("her guns, and pistols on the ground", fmt.Sprint(guns(s.ann.Character()), ",", len(bodiesNamed(s.bob, "pistol"))), ":0 rifle:30,1")
}

func TestAGrabNeverHoldsItsVictimInAWall(t *testing.T) {
	s := newSquad(t, false, geom.Vec3{X: -19.4}, geom.Vec3{X: -19.4, Z: 3}, "{damage: 1}", "{grab: {for: 1500ms, offset: {z: 1.5}}}")
	s.press(s.ann, "fire")
	s.Run(500 * ms)
	s.want("what holds Bob", s.bob.Character().Base(), fmt.Sprint(s.ann.Character().ID()))
	for range 100 {
		s.ann.Input.Yaw = max(s.ann.Input.Yaw-0.1, -math.Pi/2)
		if s.Run(10 * ms); min(s.bob.Character().Eye().X, s.bob.Frame().Self.Eye().X) < -20 {
			t.Fatalf("Bob's eye is at %v, and on his own screen at %v", s.bob.Character().Eye(), s.bob.Frame().Self.Eye())
		}
	}
	s.agreed()
}

func TestALungeUncoversNobodyWhileThereIsNobodyToLungeAt(t *testing.T) {
	s := newSquad(t, true, geom.Vec3{X: 8, Z: -10}, geom.Vec3{X: 8, Z: 20}, "  reload: {", "  lunge: {button: plant, montage: combo, start: {warp: {range: 4}}}\n  reload: {")
	s.World().SpawnProp("cloud", geom.Vec3{X: 8, Y: 1, Z: 5}, 0)
	s.Run(time.Second)
	s.want("characters that Bob has", len(s.bob.Frame().Characters), "1")
}

func TestOneOfTwoWhoReachForAnItemGetsIt(t *testing.T) {
	for gap := range 5 {
		s := newSquad(t, false, geom.Vec3{X: -9}, geom.Vec3{X: -11})
		s.ann.Press(shooterButtons["use"])
		s.Run(time.Duration(gap) * 20 * ms)
		s.press(s.bob, "use")
		s.Run(time.Second)
		backs := []string{s.ann.Frame().Self.Equipped("back"), s.bob.Frame().Self.Equipped("back")}
		slices.Sort(backs)
		s.want("their backs, and the rifles left", fmt.Sprint(backs, len(bodiesNamed(s.ann, "rifle")), len(s.Mispredictions())), "[ rifle] 0 1")
	}
}

func TestAFullHandIsEmptiedForAnItemAndAWallShieldsOne(t *testing.T) {
	s := newSquad(t, false, geom.Vec3{X: -9}, geom.Vec3{X: -19.5}, "slots: [hand, back]", "slots: [hand], range: 5")
	s.World().SpawnProp("rifle", geom.Vec3{X: -22.5, Y: 0.2}, 0)
	s.Run(time.Second)
	s.press(s.ann, "use")
	s.press(s.bob, "use")
	s.agreed()
	s.want("hands, and pistols on the ground", fmt.Sprint(guns(s.ann.Character()), ",", guns(s.bob.Character()), ",", len(bodiesNamed(s.bob, "pistol"))), "rifle:30 :0,pistol:12 :0,1")
}

func TestPlantingWorksFromTheFirstStepInsideASiteThatMoves(t *testing.T) {
	s := newSquad(t, false, geom.Vec3{}, geom.Vec3{X: 9})
	at := &ecs.Get[components.Transform](s.World().Entities(), s.World().Named("site A")).Position
	s.press(s.ann, "plant")
	s.want("outside", gametest.Events[client.Refusal](s.ann)[0].Over, "Zone.Site")
	s.ann.Input.Forward = 1
	for !s.ann.Frame().Self.Has("Zone.Site") {
		at.Z -= 0.01
		s.Run(5 * ms)
	}
	if gap := bodiesNamed(s.ann, "site A")[0].Position.Z - 3 - 0.35 - s.ann.Frame().Self.Position().Z; math.Abs(float64(gap)) > 0.2 {
		t.Errorf("the tag came %.2f m from the edge that she saw", gap)
	}
	s.ann.Input = ability.Input{Held: shooterButtons["plant"]}
	s.Run(3100 * ms)
	s.ann.Input.Held = 0
	s.agreed()
	s.want("bombs", len(bodiesNamed(s.bob, "bomb")), "1")
	s.ann.Input.Held = shooterButtons["plant"]
	s.Run(time.Second)
	s.ann.Input = ability.Input{Forward: -1}
	s.agreed()
	s.want("bombs after a plant that was let go, and the tag", fmt.Sprint(len(bodiesNamed(s.bob, "bomb")), s.ann.Character().Has("Zone.Site")), "1 false")
}

func TestAZonesEffectIsRenewedInsideAndRunsOutOutside(t *testing.T) {
	s := newSquad(t, false, geom.Vec3{Z: -20}, geom.Vec3{X: 9})
	before := s.ann.Character().Attribute(ability.Health)
	s.Run(3 * time.Second)
	s.want("health lost in three seconds", before-s.ann.Character().Attribute(ability.Health), "24")
	s.ann.Input.Forward = 1
	s.Run(2 * time.Second)
	s.want("burning", s.ann.Character().EffectStrength("burning"), "0")
	s.agreed()
}

func TestAZoneTakesAwayOnlyWhatAZoneGave(t *testing.T) {
	for _, most := range []string{"1", "3"} {
		s := newSquad(t, false, geom.Vec3{Z: -20}, geom.Vec3{X: 9}, "duration: 1s, period: 250ms, damage: 2", "duration: endless, max_stacks: "+most)
		stacks := func() string {
			ann, _ := s.ann.Frame().Self.Effect("burning")
			bob, _ := s.bob.Frame().Self.Effect("burning")
			return fmt.Sprint(ann, bob)
		}
		walk := func(forward float32) {
			s.ann.Input.Forward = forward
			s.Run(time.Second)
			s.ann.Input.Forward = 0
			s.Run(time.Second)
		}
		s.want("inside and outside", stacks(), "1 0")
		walk(1)
		s.want("after Ann has left", stacks(), "0 0")
		walk(-1)
		s.want("after she has come back", stacks(), "1 0")
		s.agreed()
		s.ann.Character().ApplyEffect("burning", 0)
		s.bob.Character().ApplyEffect("burning", 0)
		walk(1)
		s.want("applied by hand, and both outside", stacks(), "1 1")
		walk(-1)
		walk(-1)
		s.want("after she has passed through again", stacks(), "1 1")
	}
}

// shootAt has Bob fire at Ann's middle hitbox as he draws it, and returns a check that each hit that he saw was confirmed.
func (s *squad) shootAt() func() {
	s.bob.Character().AddAttribute("Magazine", 100)
	s.bob.Character().AddAttribute("Ammo", 100)
	var last time.Duration
	hits := map[bool][]string{}
	s.bob.OnFrame = func(f *client.Frame) {
		for _, e := range f.Events {
			if i, ok := e.(client.Impact); ok && i.Target != 0 {
				hits[i.Predicted] = append(hits[i.Predicted], fmt.Sprint(i.Generation, i.Hitbox))
			}
		}
		if c := f.Character(s.ann.Character().ID()); c != nil && f.Elapsed-last > 100*ms {
			head := c.Hitboxes(nil)[0]
			s.bob.Input.Yaw, s.bob.Input.Pitch = head.A.Lerp(head.B, 0.5).Sub(f.Eye).Angles()
			s.bob.Input.Pressed, last = shooterButtons["fire"], f.Elapsed
		}
	}
	return func() {
		s.t.Helper()
		last = time.Hour
		s.Run(time.Second)
		if len(hits[true]) < 10 || !slices.Equal(hits[true], hits[false]) {
			s.t.Errorf("seen %v\nconfirmed %v", hits[true], hits[false])
		}
		s.Run(time.Second)
		s.want("Ann's corrections", gametest.Events[client.Misprediction](s.ann), "[]")
	}
}

func (s *squad) feet() geom.Vec3 { return s.ann.Character().Position() }

func (s *squad) reaches(what string, height float32) {
	s.t.Helper()
	if !s.RunUntil(5*time.Second, func() bool {
		return ecs.Get[components.Motion](s.World().Entities(), s.ann.Character().ID()).Grounded && math.Abs(float64(s.feet().Y-height)) < 0.02
	}) {
		s.t.Errorf("%s: she is at %v", what, s.feet())
	}
}

func TestALadderIsClimbedAndDescendedUnderFire(t *testing.T) {
	s := newSquad(t, false, geom.Vec3{X: 20, Z: 3}, geom.Vec3{X: 22, Z: -8})
	confirmed := s.shootAt()
	s.ann.Input.Forward = 1
	s.RunUntil(3*time.Second, func() bool { return s.feet().Y > 2 })
	s.ann.Input.Forward = 0
	s.Run(time.Second)
	hung := s.feet().Y
	s.Run(time.Second)
	s.want("she hangs, as Bob sees", fmt.Sprint(s.feet().Y == hung, s.bob.Frame().Character(s.ann.Character().ID()).Has(movement.Climbing)), "true true")
	s.ann.Input.Forward = -1
	s.reaches("down", 0)
	s.ann.Input.Forward = 1
	s.RunUntil(5*time.Second, func() bool { return s.feet().Y > 3 })
	s.ann.Input = ability.Input{Pressed: shooterButtons["jump"]}
	s.reaches("after letting go", 0)
	s.want("she leapt clear", s.feet().Z < 4, "true")
	s.ann.Input.Forward = 1
	s.reaches("the top", 6)
	confirmed()
}

func TestBackingOntoALadderIsNotHeldUpAtItsTop(t *testing.T) {
	for i, pace := range []float32{0.1, 0.25, 0.4, 0.6, 1, 0.5} {
		s := newSquad(t, false, geom.Vec3{X: 20, Y: 6, Z: 5.2}, geom.Vec3{Z: -8})
		s.ann.Input.Forward, s.ann.Input.Pitch = -pace, -float32(i%2) // she may look down too
		s.RunUntil(3*time.Second, func() bool { return s.feet().Y < 5.8 })
		began, lowest := s.Elapsed(), s.feet().Y
		s.RunUntil(10*time.Second, func() bool {
			if lowest = min(lowest, s.feet().Y); s.feet().Y > lowest+0.01 {
				t.Fatalf("at a pace of %v she rose from %v to %v", pace, lowest, s.feet().Y)
			}
			return lowest < 4.8
		})
		if took := (s.Elapsed() - began).Seconds(); took > float64(1.2/(3*pace)) { // it climbs at 3 m/s
			t.Errorf("at a pace of %v the first metre took %.2f s", pace, took)
		}
		s.agreed()
	}
}

func TestAWallIsMantledUpToTheKindsHeightOrAMarkedLedge(t *testing.T) {
	for x, top := range map[float32]float32{30: 1.9, 39: 3.6, 42: 0} {
		s := newSquad(t, false, geom.Vec3{X: x, Z: 3}, geom.Vec3{Z: -8})
		s.ann.Input = ability.Input{Forward: 1, Held: shooterButtons["jump"]}
		s.Run(2500 * ms)
		s.reaches(fmt.Sprint("at ", x), top)
		s.want("still mantling", s.ann.Character().Has(movement.Mantling), "false")
		s.agreed()
	}
}

func TestASwimmerDivesFloatsAndClimbsOut(t *testing.T) {
	s := newSquad(t, false, geom.Vec3{X: 50, Y: 3}, geom.Vec3{Z: -8})
	s.Run(time.Second)
	s.want("she hovers", s.ann.Character().Has(movement.Swimming) && s.feet().Y > 2, "true")
	s.ann.Input = ability.Input{Forward: 1, Pitch: -1.5}
	s.reaches("the bottom", 0)
	s.ann.Input = ability.Input{Held: shooterButtons["jump"]}
	s.Run(3 * time.Second)
	s.want("her eye is just above the water", s.ann.Character().Eye().Y > 5.2 && s.ann.Character().Eye().Y < 5.6, "true")
	s.ann.Input.Forward = 1
	s.reaches("the bank", 5.3)
	s.agreed()
}

func TestAGamesOwnModeHasNoGravityToFight(t *testing.T) {
	s := newSquad(t, false, geom.Vec3{X: 20, Y: 6, Z: 5.5}, geom.Vec3{Z: -8})
	s.ann.Input = ability.Input{Forward: -1, Held: Glide}
	s.Run(2 * time.Second)
	s.want("her speed downward", s.ann.Character().Velocity().Y, "-1")
	s.agreed()
}

func TestAFlashBlindsForLessFromAfarAndCorrectsNobody(t *testing.T) {
	var lasted []time.Duration
	for _, z := range []float32{-4, -18} {
		for _, lands := range []string{"health_first", "when_seen"} {
			s := newSquad(t, false, geom.Vec3{X: 8}, geom.Vec3{X: 8, Z: z}, "dose: {duration: 4s}", "dose: {duration: 4s, strength: 2}, lands: "+lands)
			s.ann.Input.Pitch = -1.5
			s.press(s.ann, "flash")
			s.RunUntil(3*time.Second, func() bool { return s.bob.Frame().Self.EffectStrength("flashed") > 0 })
			_, left := s.bob.Frame().Self.Effect("flashed")
			s.want("the strength goes with the time", math.Abs(float64(s.bob.Frame().Self.EffectStrength("flashed"))-left.Seconds()/2) < 0.03, "true")
			lasted = append(lasted, left.Round(time.Second/2))
			s.agreed()
		}
	}
	if fmt.Sprint(lasted) != "[3.5s 3.5s 500ms 500ms]" {
		t.Errorf("it lasted %v", lasted)
	}
}

func TestADoseScalesAllThatAnEffectDoes(t *testing.T) {
	s := newSquad(t, false, geom.Vec3{X: 8}, geom.Vec3{}, "burning: {", "burning: {modifiers: {Modifier.MoveSpeed: 0.5}, bonus: {Money: 100}, ")
	c := s.ann.Character()
	c.ApplyDose("burning", 0, ability.Dose{Duration: 2 * time.Second, Strength: 0.5})
	c.ApplyDose("burning", 0, ability.Dose{Duration: time.Second, Strength: 0.25})
	s.want("speed and money", fmt.Sprint(c.Modifier(ability.MoveSpeedModifier), c.Attribute("Money")), "0.75 3050")
	s.Run(3 * time.Second)
	s.want("health", c.Attribute(ability.Health), "92")
}

func TestSmokeRisesWhereAFuseRunsOutAndHidesAnEnemy(t *testing.T) {
	s := newSquad(t, true, geom.Vec3{X: 8, Z: -10}, geom.Vec3{X: 8, Z: 20}, "smoke: {speed: 12, gravity: 15, bounce: 0.3", "smoke: {speed: 15")
	s.want("characters that Bob has", len(s.bob.Frame().Characters), "2")
	s.press(s.ann, "smoke")
	s.Run(2 * time.Second)
	s.want("clouds and characters that Bob has", fmt.Sprint(len(bodiesNamed(s.bob, "cloud")), len(s.bob.Frame().Characters)), "1 1")
	s.agreed()
}

func TestASoundThroughAWallTellsOnlyItsCell(t *testing.T) {
	s := newSquad(t, true, geom.Vec3{X: -13.1, Z: 0.7}, geom.Vec3{X: -30}, "slots: {hand: pistol}", "slots: {hand: rifle}")
	s.ann.Input = ability.Input{Pitch: 1.5, Forward: 0.05}
	s.press(s.ann, slices.Repeat([]string{"fire"}, 20)...)
	s.Run(time.Second)
	heard := map[string]int{}
	for _, q := range gametest.Events[client.Cue](s.bob) {
		heard[fmt.Sprint(q.Name, q.Source, q.Generation, q.Point)]++
	}
	s.want("what Bob heard", heard, "map[bang0 0 {-12 0 0}:20]")
	s.want("characters that he has", len(s.bob.Frame().Characters), "1")
	s.agreed()

	s.bob.Character().Teleport(geom.Vec3{X: -80}, 0)
	s.press(s.ann, "fire")
	s.Run(time.Second)
	s.want("sounds, with one more from out of range", len(gametest.Events[client.Cue](s.bob)), "20")
}

func TestAHiddenShootersBulletIsShownOnlyWhereItStrikesNear(t *testing.T) {
	s := newSquad(t, true, geom.Vec3{X: -10, Z: 5}, geom.Vec3{X: -23, Z: 5})
	for _, z := range []float32{5, 15} {
		s.ann.Input.Yaw, s.ann.Input.Pitch = geom.Vec3{X: -20, Y: 1, Z: z}.Sub(s.ann.Frame().Eye).Angles()
		s.press(s.ann, "fire")
	}
	s.Run(time.Second)
	var shown []string
	for _, i := range gametest.Events[client.Impact](s.bob) {
		shown = append(shown, fmt.Sprintf("%d %.0f %v", i.Source, i.Point, i.Ray == geom.Ray{}))
	}
	s.want("what Bob was shown", shown, "[0 {-20 1 5} true]")
}

func TestFootstepsAreHeardThroughAWallOnlyFromARunner(t *testing.T) {
	s := newSquad(t, true, geom.Vec3{X: -15, Z: -9}, geom.Vec3{X: -27})
	s.Run(3 * time.Second)
	s.ann.Input = ability.Input{Forward: 1}
	s.Run(3 * time.Second)
	s.ann.Input.Held = shooterButtons["crouch"]
	s.Run(2 * time.Second)
	s.want("steps in three seconds of running, at two in 0.6 s", len(gametest.Events[client.Cue](s.bob)), "10")
	s.agreed()
}

func TestALeanMovesTheEyeAndTheHeadTogetherAndIsHitAsDrawn(t *testing.T) {
	for _, rig := range []string{"rig: mannequin, ", ""} {
		s := newSquad(t, false, geom.Vec3{X: 8}, geom.Vec3{X: 8, Z: 15}, "rig: mannequin, ", rig, ", twist: 1", "")
		head := func() float32 { return s.bob.Frame().Character(s.ann.Character().ID()).Hitboxes(nil)[0].B.X }
		upright := head()
		s.ann.Input.Held = shooterButtons["right"]
		s.Run(time.Second)
		if eye, moved := s.ann.Frame().Eye.X-8, head()-upright; math.Abs(float64(eye)+0.35) > 0.002 || math.Abs(float64(moved-eye)) > 0.04 {
			t.Errorf("%q: the eye has moved %v, and the head %v", rig, eye, moved)
		}
		confirmed := s.shootAt()
		for i := range 12 {
			s.ann.Input.Held = shooterButtons[[]string{"left", "right"}[i%2]]
			s.Run(230 * ms)
		}
		confirmed()
	}
}

func TestALeanNeverPutsTheEyeOrAShotThroughAWall(t *testing.T) {
	s := newSquad(t, false, geom.Vec3{X: -19.6}, geom.Vec3{X: -30}, "lean: 0.35", "lean: 1")
	s.ann.Character().AddAttribute("Magazine", 100)
	s.ann.Character().AddAttribute("Ammo", 100)
	nearest := float32(0)
	s.ann.OnFrame = func(f *client.Frame) {
		nearest = min(nearest, f.Eye.X)
		for _, e := range f.Events {
			if i, ok := e.(client.Impact); ok && i.Predicted {
				nearest = min(nearest, i.Ray.Origin.X)
			}
		}
	}
	// Each flick takes a full lean from the open side to the wall's.
	for i := range 20 {
		s.ann.Input = ability.Input{Yaw: float32(i%2) * math.Pi, Held: shooterButtons["right"], Pressed: shooterButtons["fire"]}
		s.Run(303 * ms)
	}
	if nearest < -19.9 || nearest > -19.8 {
		t.Errorf("the wall is at -20, and the eye came to %v", nearest)
	}
}

func TestTheLegsStayUntilATwistRunsOut(t *testing.T) {
	s := newSquad(t, false, geom.Vec3{X: 8}, geom.Vec3{X: 8, Z: 15})
	pose := func() (foot, barrel float32) {
		c := s.bob.Frame().Character(s.ann.Character().ID())
		toe := c.Hitboxes(nil)[8]
		rifle, _ := c.Socket("rifle")
		foot, _ = toe.B.Sub(toe.A).Angles()
		barrel, _ = rifle.B.Sub(rifle.A).Angles()
		return foot, barrel
	}
	foot, barrel := pose()
	turned := func() string {
		s.Run(time.Second)
		f, b := pose()
		return fmt.Sprintf("%.1f %.1f", math.Abs(float64(f-foot)), b-barrel)
	}
	s.ann.Input.Yaw = 0.8
	s.want("the foot and the barrel, within the twist", turned(), "0.0 0.8")
	s.ann.Input.Yaw = 1.5
	s.want("past it", turned(), "0.5 1.5")
	s.ann.Input.Forward = 1
	s.Run(300 * ms)
	s.ann.Input.Forward = 0
	s.want("after a walk", turned(), "1.5 1.5")
	s.agreed()
}

func TestAGrenadeThrownAtSomeoneStillGoesOff(t *testing.T) {
	s := newSquad(t, false, geom.Vec3{X: 8}, geom.Vec3{X: 8, Z: 2})
	s.press(s.ann, "flash", "smoke")
	s.Run(1500 * ms)
	s.want("clouds", len(bodiesNamed(s.ann, "cloud")), "1")
	s.want("Bob is flashed", s.bob.Character().EffectStrength("flashed") > 0, "true")
	s.agreed()
}
