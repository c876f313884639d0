package agreement_test

import (
	"testing"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/anim/mannequin"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/gametest/agreement"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/systems"
	"github.com/afterblow/afterblow/transport"
)

const fire ability.Button = 1

// duel has ann shoot at bob for two seconds, 200 ms from the server, on a raft. Half-way it
// calls act, and at each tick from then on it calls each.
func duel(t *testing.T, act func(ann *systems.Character), each func(w *systems.World, bob *systems.Character)) agreement.Counts {
	t.Helper()
	return duelWith(t, func(shot client.Impact, drawn *agreement.Screen) []agreement.Hit {
		if bob := &drawn.Characters[1]; shot.Source != bob.ID {
			if _, hit := shot.Ray.Capsule(bob.Hitboxes(nil)[0]); hit {
				return []agreement.Hit{{Target: bob.ID, Hitbox: "body"}}
			}
		}
		return nil
	}, act, each)
}

func duelWith(t *testing.T, test agreement.ShotTest, act func(ann *systems.Character), each func(w *systems.World, bob *systems.Character)) agreement.Counts {
	t.Helper()
	var audit agreement.Audit
	var tick func()
	m, err := gametest.New(gametest.Config{Link: transport.Link{RTT: 200 * time.Millisecond}, Game: &afterblow.Game{
		Abilities: []ability.Def{{
			Name: "rifle", Button: fire, Repeat: true, BlockedBy: []string{"Jammed"},
			Cooldown: ability.Cooldown{Time: 50 * time.Millisecond}, Do: ability.Shot{},
		}},
		Effects: []ability.Effect{{Name: "jam", Duration: 5 * time.Second, Grants: []string{"Jammed"}}},
		Systems: []systems.System{audit.System(), {Name: "spawn", Before: ecs.Snapshot, Server: func(w *systems.World) func() {
			raft, z := w.Entities().Spawn(), float32(0)
			ecs.Set(w.Entities(), raft, components.Transform{})
			ecs.Set(w.Entities(), raft, components.Body{HalfSize: geom.Vec3{X: 20, Y: 1, Z: 20}})
			w.OnRoster(func(p *systems.Player, _ systems.RosterChange) {
				w.SpawnCharacter(systems.Spawn{Player: p, Position: geom.Vec3{Y: 1.01, Z: z}})
				z += 5
			})
			return func() {
				if tick != nil {
					tick()
				}
			}
		}}},
	}})
	if err != nil {
		t.Fatal(err)
	}
	var players [2]*gametest.Player
	for i, name := range []string{"ann", "bob"} {
		if players[i], err = m.Join(name); err != nil {
			t.Fatal(err)
		}
	}
	for _, p := range players {
		p.OnFrame = audit.Witness(test).Frame
	}
	m.Run(time.Second)
	ann := players[0]
	ann.Input.Held, ann.Input.Pitch = fire, -0.1
	m.Run(time.Second)
	if act != nil {
		act(ann.Character())
	}
	if each != nil {
		tick = func() { each(m.World(), players[1].Character()) }
	}
	m.Run(time.Second)
	ann.Input.Held = 0
	m.Run(time.Second)
	return audit.Counts()
}

func TestLeftAloneEveryShotIsConfirmedAndNothingElseCounts(t *testing.T) {
	c := duel(t, nil, nil)
	if c.ShotsSeenHitting < 30 || c.ShotsConfirmed != c.ShotsSeenHitting || c.ShotsAfterDeath+c.ShotsUnseenHits+c.Corrections+c.ActivationsRefused > 0 || c.RideErrorMax > 5 {
		t.Errorf("%+v", c)
	}
}

func TestShotsOfTheDeadAreCountedApart(t *testing.T) {
	c := duel(t, func(ann *systems.Character) { ann.AddAttribute(ability.Health, -1000) }, nil)
	if c.ShotsAfterDeath < 3 || c.ShotsConfirmed != c.ShotsSeenHitting || c.ActivationsRefused != c.ShotsAfterDeath || c.Corrections != 1 || c.RefusalsAlive+c.CorrectionsAlive > 0 {
		t.Errorf("%+v", c)
	}
}

func TestRefusedShotsOfTheLivingCountAgainstTheHeadline(t *testing.T) {
	c := duel(t, func(ann *systems.Character) { ann.ApplyEffect("jam", 0) }, nil)
	if denied := c.ShotsSeenHitting - c.ShotsConfirmed; denied < 3 || c.RefusalsAlive != denied || c.CorrectionsAlive != 1 || c.ShotsAfterDeath+c.ShotsUnexplained > 0 {
		t.Errorf("%+v", c)
	}
}

func TestRespawnIsNoDeathAndTeleportIsNoRespawn(t *testing.T) {
	aside := geom.Vec3{X: 5, Y: 1.01}
	c := duel(t, func(ann *systems.Character) { ann.Respawn(aside, 0) }, nil)
	if c.Corrections == 0 || c.CorrectionsAlive+c.ShotsAfterDeath > 0 || c.ShotsConfirmed == c.ShotsSeenHitting {
		t.Errorf("a respawn: %+v", c)
	}
	if c = duel(t, func(ann *systems.Character) { ann.Teleport(aside, 0) }, nil); c.CorrectionsAlive == 0 {
		t.Errorf("a teleport: %+v", c)
	}
}

func TestRideErrorSeesWhatHappensBetweenSnapshots(t *testing.T) {
	c := duel(t, nil, func(w *systems.World, bob *systems.Character) {
		ecs.Get[components.Transform](w.Entities(), bob.ID()).Position.X = 0.25 * float32(w.Tick()%2)
	})
	if c.RideErrorMax < 100 || c.RideErrorMax > 260 || c.RideErrorP99 < 50 {
		t.Errorf("%+v", c)
	}
}

func TestAWitnessWithNoTestOfItsOwnGoesByThePrediction(t *testing.T) {
	if got, want := duelWith(t, nil, nil, nil), duel(t, nil, nil); got.ShotsSeenHitting != want.ShotsSeenHitting || got.ShotsConfirmed != want.ShotsConfirmed || got.ShotsUnseenHits > 0 {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

// spar has a player start swing after swing, and a stun end each on its second command. What both sides
// run, each may see only in part: a frame makes several commands, and so does a tick after a loss.
func spar(t *testing.T, fps int, link transport.Link, jammed bool) agreement.Counts {
	t.Helper()
	var audit agreement.Audit
	m, err := gametest.New(gametest.Config{FPS: fps, Link: link, Game: &afterblow.Game{
		Kinds: []afterblow.Kind{{Name: "fighter", Rig: mannequin.Rig()}},
		Abilities: []ability.Def{{
			Name: "sword", Button: fire, Repeat: true, BlockedBy: []string{"Stunned"}, InterruptedBy: []string{"Stunned"},
			Combo: &ability.Combo{Montage: "combo", Socket: "weapon", Steps: []ability.Step{{Section: "light1"}}},
		}},
		Effects: []ability.Effect{{Name: "stun", Duration: 62 * time.Millisecond, Grants: []string{"Stunned"}}},
		Systems: []systems.System{audit.System(), {Name: "stun", Before: ecs.Ability, Predicted: func(*systems.World) func(*systems.Character) {
			return func(c *systems.Character) {
				if _, swinging := c.Combo(); swinging {
					c.ApplyEffect("stun", 0)
				}
			}
		}}, {Name: "spawn", Server: func(w *systems.World) func() {
			w.OnRoster(func(p *systems.Player, _ systems.RosterChange) { w.SpawnCharacter(systems.Spawn{Player: p}) })
			return nil
		}}},
	}})
	if err != nil {
		t.Fatal(err)
	}
	ann, err := m.Join("ann")
	if err != nil {
		t.Fatal(err)
	}
	ann.OnFrame = audit.Witness(nil).Frame
	m.Run(time.Second)
	ann.Input.Held = fire
	for range 50 {
		if m.Run(100 * time.Millisecond); jammed {
			ann.Character().ApplyEffect("stun", 0)
		}
	}
	if swings := ecs.Get[components.Animation](m.World().Entities(), ann.Character().ID()).State.Plays; swings < 20 {
		t.Errorf("only %d swings", swings)
	}
	ann.Input.Held = 0
	m.Run(time.Second)
	return audit.Counts()
}

func TestAStepThatBothSidesCutShortIsNoMismatch(t *testing.T) {
	slow := transport.Link{RTT: 100 * time.Millisecond}
	lossy := transport.Link{RTT: 100 * time.Millisecond, Loss: 0.2, LossBurst: 60 * time.Millisecond}
	for name, c := range map[string]agreement.Counts{"within a frame": spar(t, 30, slow, false), "within a tick": spar(t, 128, lossy, false)} {
		if c.ComboMismatches+c.Corrections > 0 {
			t.Errorf("%s: %+v", name, c)
		}
	}
	if c := spar(t, 128, slow, true); c.ComboMismatchesAlive == 0 {
		t.Errorf("with stuns that only the server knows of: %+v", c)
	}
}
