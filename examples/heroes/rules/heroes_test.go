package rules_test

import (
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/examples/heroes/rules"
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/systems"
	"github.com/afterblow/afterblow/transport"
)

const ms = time.Millisecond

// scene is one attacker on a link of 150 ms and 5% loss, who stands facing north.
type scene struct {
	*gametest.Match
	t      *testing.T
	player *gametest.Player
	hero   *systems.Character
}

func newScene(t *testing.T, hero string, x, z float32) *scene {
	m, err := gametest.New(gametest.Config{
		Game: rules.New(), RunTwice: true, Link: transport.Link{RTT: 150 * ms, Loss: 0.05},
	})
	if err != nil {
		t.Fatal(err)
	}
	s := &scene{Match: m, t: t}
	s.player, s.hero = s.join(hero, x, z)
	t.Cleanup(s.agreed)
	return s
}

func (s *scene) join(hero string, x, z float32) (*gametest.Player, *systems.Character) {
	p, err := s.Join(hero)
	if err != nil {
		s.t.Fatal(err)
	}
	c := s.World().SpawnCharacter(systems.Spawn{Player: p.Character().Player(), Kind: hero, Position: geom.Vec3{X: x, Y: 0.01, Z: z}})
	s.Run(time.Second)
	return p, c
}

// stand puts a hero with no player somewhere, facing south, and waits until it is drawn.
func (s *scene) stand(hero string, team uint8, x, z float32) *systems.Character {
	c := s.World().SpawnCharacter(systems.Spawn{Kind: hero, Team: team, Position: geom.Vec3{X: x, Y: 0.01, Z: z}, Yaw: math.Pi})
	s.Run(600 * ms)
	return c
}

func (s *scene) enemy(x, z float32) *systems.Character {
	return s.stand("medic", rules.Defenders, x, z)
}

// use aims at a height above a character's feet, taps a button, and waits.
func (s *scene) use(b ability.Button, at *systems.Character, height float32, wait time.Duration) {
	if at != nil {
		s.player.Input.Yaw, s.player.Input.Pitch = at.Position().Add(geom.Vec3{Y: height}).Sub(s.player.Frame().Eye).Angles()
	}
	s.player.Press(b)
	s.Run(wait)
}

func (s *scene) health(c *systems.Character, want float32) {
	s.t.Helper()
	if got := c.Attribute(ability.Health); math.Abs(float64(got-want)) > 1.0/256 { // one step
		s.t.Errorf("the %s at %.1f has %v health, want %v", c.Kind(), c.Position(), got, want)
	}
}

func (s *scene) corrections(want int) {
	s.t.Helper()
	if got := gametest.Events[client.Misprediction](s.player); len(got) != want {
		s.t.Errorf("want %d corrections, got %v", want, got)
	}
}

// agreed fails unless the player's shots and swings met on the server just what it drew them meeting.
func (s *scene) agreed() {
	s.Run(time.Second)
	sides := map[bool][]string{}
	for _, i := range gametest.Events[client.Impact](s.player) {
		if i.Source == s.hero.ID() && (i.Kind == systems.ShotAttack || i.Kind == systems.SwingAttack) {
			sides[i.Predicted] = append(sides[i.Predicted], fmt.Sprint(i.Cause, i.Generation, i.Target, i.Hitbox, i.Point))
		}
	}
	if !slices.Equal(sides[true], sides[false]) || len(s.Mistakes()) > 0 {
		s.t.Errorf("drawn %v, judged %v, mistakes %v", sides[true], sides[false], s.Mistakes())
	}
}

const trunk, head = 1.15, 1.65

func TestRiflePiercesEnemiesAndPassesTeammates(t *testing.T) {
	s := newScene(t, "sniper", 12, -20)
	ally := s.stand("medic", rules.Attackers, 12, -18)
	row := []*systems.Character{s.enemy(12, -16), s.enemy(12, -14), s.enemy(12, -12), s.enemy(12, -10)}
	s.use(rules.Primary, row[3], head, time.Second)
	for i, want := range []float32{40, 80, 110, 200} {
		s.health(row[i], want)
	}
	s.health(ally, 200)
	s.corrections(0)
}

func TestRiflePassesWoodButNotStone(t *testing.T) {
	for x, want := range map[float32]float32{-8: 140, 8: 200} {
		s := newScene(t, "sniper", x, -10)
		target := s.enemy(x, 10)
		s.use(rules.Primary, target, trunk, time.Second)
		s.health(target, want)
	}
}

func TestRifleFallsOff(t *testing.T) {
	s := newScene(t, "sniper", 12, -30)
	target := s.enemy(12, 30)
	s.use(rules.Primary, target, trunk, time.Second)
	s.health(target, 160)
}

func TestPistolClimbsOffItsTarget(t *testing.T) {
	s := newScene(t, "sniper", 12, -30)
	target := s.enemy(12, -5)
	s.player.Input.Held = rules.Secondary
	s.use(0, target, head, 950*ms)
	s.player.Input.Held = 0
	s.Run(time.Second)
	s.health(target, 200-2*8) // of eight
	s.corrections(0)
}

func TestRocketHitsOneAndSplashesAnother(t *testing.T) {
	s := newScene(t, "rocketeer", 12, -20)
	target, beside, ally := s.enemy(12, -5), s.enemy(12.8, -5.3), s.stand("medic", rules.Attackers, 11.2, -5)
	s.use(rules.Primary, target, trunk, time.Second)
	s.health(target, 110)
	s.health(beside, 160)
	s.health(ally, 200)
	s.corrections(0)
}

func TestRocketJumpCorrectsNobody(t *testing.T) {
	s := newScene(t, "rocketeer", 12, -20)
	s.player.Input.Pitch = -1.5
	s.use(rules.Primary, nil, 0, 700*ms)
	if y := s.hero.Position().Y; y < 2.5 {
		t.Errorf("it rose to %v", y)
	}
	s.Run(2 * time.Second)
	s.health(s.hero, 160)
	s.health(s.player.Frame().Self, 160)
	s.corrections(0)
}

func TestGrenadeBouncesOffAWallToOneBehindTheThrower(t *testing.T) {
	s := newScene(t, "rocketeer", 8, -2)
	target := s.enemy(9, -5)
	s.use(rules.Secondary, nil, 0, 1800*ms)
	s.health(target, 200)
	s.Run(time.Second)
	s.health(target, 140)
	s.health(s.hero, 200)
}

func TestBeamHealsThroughEnemiesAndCorrectsNobody(t *testing.T) {
	s := newScene(t, "medic", 12, -20)
	patient, hurt := s.join("duelist", 12, -10)
	hurt.Player().SetTeam(rules.Attackers)
	between := s.enemy(12, -15)
	hurt.AddAttribute(ability.Health, -150)
	between.AddAttribute(ability.Health, -150)
	s.Run(time.Second)
	patient.Input.Forward, s.player.Input.Held = 0.1, rules.Primary
	s.use(0, hurt, trunk, 3060*ms)
	s.player.Input.Held = 0
	s.Run(time.Second)
	s.health(hurt, 50+24*5)
	s.health(patient.Frame().Self, 50+24*5)
	s.health(between, 50)
	if wrong := s.Mispredictions(); len(wrong) > 0 {
		t.Errorf("mispredictions: %v", wrong)
	}
}

func TestDartHomesOnARunningAlly(t *testing.T) {
	s := newScene(t, "medic", 0, 5)
	ally := s.stand("sniper", rules.Attackers, -3, 20)
	ally.AddAttribute(ability.Health, -100)
	ally.Drive(ability.Input{Strafe: 0.5})
	s.use(rules.Secondary, nil, 0, 2*time.Second)
	s.health(ally, 160)
	s.corrections(0)
}

func TestBarrierStopsEnemyFireAndPassesItsOwn(t *testing.T) {
	s := newScene(t, "guardian", 12, -20)
	sniper := s.stand("sniper", rules.Defenders, 12, -10)
	s.use(rules.Secondary, nil, 0, time.Second)
	sniper.Drive(ability.Input{Yaw: math.Pi, Pitch: -0.05, Pressed: rules.Primary})
	s.Run(1100 * ms)
	s.health(s.hero, 200)
	if barrier := s.player.Frame().Bodies[1]; barrier.Collider.Health != 320 {
		t.Errorf("the barrier is %+v", barrier)
	}
	s.use(rules.Primary, sniper, trunk, 4500*ms)
	s.health(sniper, 170)

	s.hero.Teleport(geom.Vec3{X: 12, Z: -28}, 0)
	sniper.Drive(ability.Input{Yaw: math.Pi, Pitch: -0.05, Pressed: rules.Primary})
	s.Run(time.Second)
	s.health(s.hero, 160) // once it has gone, armour takes half
}

func TestHookGrabsAndLetsGoWithNoCorrection(t *testing.T) {
	s := newScene(t, "guardian", 12, -20)
	victim, caught := s.join("sniper", 12, -8)
	s.use(rules.Primary, caught, trunk, 700*ms)
	s.health(caught, 170)
	if apart := caught.Position().Sub(s.hero.Position()).Len(); caught.Base() != s.hero.ID() || apart > 1.51 {
		t.Errorf("it is %v m away", apart)
	}
	s.Run(2 * time.Second)
	if wrong := gametest.Events[client.Misprediction](victim); caught.Base() != 0 || len(wrong) != 0 {
		t.Errorf("its base is %v, after %v", caught.Base(), wrong)
	}
	s.corrections(0)
}

func (s *scene) kills(want uint16) {
	s.t.Helper()
	if got := ecs.Get[rules.Score](s.World().Entities(), s.hero.Player().ID()).Kills; got != want {
		s.t.Errorf("%d kills, want %d", got, want)
	}
}

func TestTurretShootsTheNearestEnemyForItsOwner(t *testing.T) {
	s := newScene(t, "engineer", 12, -20)
	near, far := s.enemy(12, -12), s.enemy(9, -8)
	near.AddAttribute(ability.Health, -170)
	s.use(rules.Primary, nil, 0, 0)
	s.RunUntil(5*time.Second, func() bool { return !near.Alive() })
	s.Run(1100 * ms)
	s.health(far, 200-4*6)
	s.kills(1)
	s.corrections(0)
}

func TestMineWaitsForAnEnemy(t *testing.T) {
	s := newScene(t, "engineer", 12, -20)
	s.use(rules.Secondary, nil, 0, time.Second)
	enemy, weak := s.enemy(12, -15), s.enemy(10, -18)
	weak.AddAttribute(ability.Health, -100)
	enemy.Drive(ability.Input{Yaw: math.Pi, Forward: 1})
	s.Run(2 * time.Second)
	s.health(enemy, 100)
	s.health(s.hero, 200)
	s.kills(1)
}

func TestComboFinishesOnlyAfterAHit(t *testing.T) {
	s := newScene(t, "duelist", 12, -20)
	chain := func() {
		for range 3 {
			s.use(rules.Primary, nil, 0, 280*ms)
		}
		s.Run(time.Second)
	}
	chain()
	target := s.enemy(12, -18.5)
	chain()
	s.health(target, 200-30-30-60)
	if steps := s.Stats().ComboSteps; steps != 2+3 {
		t.Errorf("%d steps", steps)
	}
	s.corrections(0)
}

func TestDeflectReturnsARocketAndBlocksAShotFromInFrontOnly(t *testing.T) {
	s := newScene(t, "duelist", 12, -20)
	rocketeer, front, back := s.stand("rocketeer", rules.Defenders, 12, -10), s.stand("sniper", rules.Defenders, 6, -12), s.stand("sniper", rules.Defenders, 12, -30)
	s.use(rules.Secondary, rocketeer, trunk, 400*ms)
	for _, c := range []*systems.Character{rocketeer, front, back} {
		in := ability.Input{Pressed: rules.Primary}
		in.Yaw, in.Pitch = s.hero.Position().Add(geom.Vec3{Y: trunk}).Sub(c.Eye()).Angles()
		c.Drive(in)
	}
	s.Run(2 * time.Second)
	s.health(s.hero, 120)
	s.health(rocketeer, 110)
}

func TestPayloadRollsForAttackersAloneAndEndsTheRound(t *testing.T) {
	s := newScene(t, "medic", 12, -20)
	cart := func() float32 { return s.player.Frame().Bodies[0].Position.Z }
	defender := s.enemy(2, -15)
	s.hero.Teleport(geom.Vec3{Y: 1.1, Z: -15}, 0)
	if s.Run(2 * time.Second); cart() != -15 {
		t.Errorf("a contested payload is at %v", cart())
	}
	s.World().Entities().Despawn(defender.ID())
	if s.Run(26 * time.Second); cart() < 23 || s.player.Frame().Phase != 0 {
		t.Errorf("the payload is at %v", cart())
	}
	s.corrections(1) // the teleport
	if s.Run(2 * time.Second); cart() < 25 || s.player.Frame().Phase != rules.Result || !s.player.Frame().CombatOff || s.round().Winner != rules.Attackers || s.round().Progress != 1 {
		t.Errorf("at the finish the payload is at %v, in %+v", cart(), s.round())
	}
	if s.Run(8 * time.Second); cart() != -15 || s.player.Frame().CombatOff || s.round() != (rules.Round{Number: 2, Seconds: 180, Wins: [3]uint16{rules.Attackers: 1}}) {
		t.Errorf("in the next round the payload is at %v, in %+v", cart(), s.round())
	}
}

func (s *scene) round() rules.Round {
	return *ecs.Get[rules.Round](s.player.Frame().Entities, s.player.Frame().Match)
}

func TestDefendersWinAsTimeRunsOut(t *testing.T) {
	s := newScene(t, "medic", 12, -20)
	if s.Run(3 * time.Minute); s.round().Winner != rules.Defenders || s.round().Wins[rules.Defenders] != 1 {
		t.Errorf("the round is %+v", s.round())
	}
}

func TestTheDeadAreToldWhoKilledThemAndComeBackAsTheHeroThatTheyPick(t *testing.T) {
	s := newScene(t, "medic", 12, -20)
	_, killer := s.join("sniper", 12, 0)
	s.World().Hurt(systems.Damage{Attacker: killer, Target: s.hero, Amount: 500, Cause: "rifle"})
	if err := client.Send(s.player.Client(), rules.Pick{Hero: "duelist"}); err != nil {
		t.Fatal(err)
	}
	s.Run(2 * time.Second)
	told, want := gametest.Events[client.Message](s.player), rules.Kill{Killer: killer.Player().ID(), Victim: s.hero.Player().ID(), Cause: "rifle", Seconds: 4}
	if len(told) != 1 || told[0].Body != want || s.player.Character().Alive() {
		t.Errorf("it was told %+v, and alive is %v", told, s.player.Character().Alive())
	}
	if s.Run(3 * time.Second); !s.player.Character().Alive() || s.player.Character().Kind() != "duelist" {
		t.Errorf("it is a %s, and alive is %v", s.player.Character().Kind(), s.player.Character().Alive())
	}
}
