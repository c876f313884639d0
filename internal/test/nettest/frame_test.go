package nettest

import (
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/host/match"
	"github.com/afterblow/afterblow/systems"
	"github.com/afterblow/afterblow/transport"
)

func TestPressKeepsTheAimOfItsOwnFrame(t *testing.T) {
	r := newRig(t, newGame(60), match.Config{})
	verdicts := r.verdicts()
	p := r.join("ann", transport.Link{})
	// Two frames in no time make no command between them.
	must(p.Frame(ability.Input{}, client.View{}))
	must(p.Frame(ability.Input{Pressed: Fire, Yaw: math.Pi / 2}, client.View{}))
	r.Advance(time.Second / 2)
	want(t, "shots", len(*verdicts), 1)
	between(t, "the shot's sideways part", (*verdicts)[0].Ray.Dir.X, 0.99, 1)
}

func TestButtonThatIsOnlyHeldCountsAsPressed(t *testing.T) {
	r := newRig(t, newGame(60), match.Config{})
	p := r.join("ann", transport.Link{})
	p.in.Held = Shield
	r.Advance(time.Second / 2)
	want(t, "activations", r.Stats().Activations, 1)
}

func TestHiddenTabSkipsOthersOldCuesButNotMessages(t *testing.T) {
	r := newRig(t, newGame(60), match.Config{})
	p, other := r.join("ann", transport.Link{}), r.join("bob", transport.Link{})
	p.hidden, other.in.Pressed = true, Fire
	systems.Send(r.World(), nil, Point{})
	r.Advance(3 * time.Second)
	p.hidden, other.in.Pressed = false, Fire
	r.Advance(time.Second / 2)
	want(t, "cues", len(eventsOf[client.Cue](p)), 1)
	want(t, "messages", len(eventsOf[client.Message](p)), 1)
}

func TestOwnBlinkIsDrawnWholeInTheFrameThatReportsIt(t *testing.T) {
	g := newGame(60)
	g.Abilities[shield-1].Do = ability.Func(func(c ability.Context) { c.Self().Teleport(geom.Vec3{Z: 10}, 0) })
	r := newRig(t, g, match.Config{})
	r.fps = 200
	p := r.join("ann", transport.Link{RTT: 100 * ms})
	var z float32
	p.onFrame = func(f *client.Frame) {
		if slices.Contains(f.Events, client.Event(client.Teleport{})) {
			z = 10
		}
		want(t, "where the eye is", f.Eye.Z, z)
	}
	p.in.Pressed = Shield
	r.Advance(time.Second / 2)
	want(t, "where it ends", p.frame.Eye.Z, 10)
}

func TestTagsAreAnnouncedAgainWhenACharacterComesBackIntoView(t *testing.T) {
	g := newGame(60)
	g.ViewDistance = 20
	r := newRig(t, g, match.Config{})
	other := r.World().SpawnCharacter(systems.Spawn{Position: geom.Vec3{Z: 5}})
	p := r.join("ann", transport.Link{})
	other.ApplyEffect("shield", 0)
	for _, z := range []float32{5, 50, 5} {
		other.Teleport(geom.Vec3{Z: z}, 0)
		r.Advance(300 * ms)
	}
	gains := slices.DeleteFunc(eventsOf[client.TagChange](p), func(e client.TagChange) bool { return e.Tag != ability.Invulnerable || !e.Has })
	want(t, "times that the shield was announced", len(gains), 2)
}

func TestInterestThatIsNegativeOrNaNHides(t *testing.T) {
	for _, weight := range []float32{-1, float32(math.NaN())} {
		r := newRig(t, newGame(60), match.Config{})
		prop := r.prop(geom.Vec3{}, 1)
		r.World().OnInterest(func(*systems.Player, ecs.ID) float32 { return weight })
		want(t, fmt.Sprint("sent at a weight of ", weight), r.join("ann", transport.Link{}).frame.Entities.Exists(prop), false)
	}
}

func TestAnyOneInterestRuleCanHide(t *testing.T) {
	r := newRig(t, newGame(60), match.Config{})
	prop := r.prop(geom.Vec3{}, 1)
	for _, weight := range []float32{1, 0, 1} {
		r.World().OnInterest(func(*systems.Player, ecs.ID) float32 { return weight })
	}
	want(t, "sent", r.join("ann", transport.Link{}).frame.Entities.Exists(prop), false)
}

func TestPressThatWaitsForACommandGoesWithTheButtonsHeldThen(t *testing.T) {
	r := newRig(t, newGame(60), match.Config{})
	p := r.join("ann", transport.Link{})
	var held []ability.Button
	r.World().OnJudge(func(*systems.Judgement) { held = append(held, p.character().Input().Held) })
	must(p.Frame(ability.Input{}, client.View{}))
	must(p.Frame(ability.Input{Held: Fire}, client.View{}))
	r.Advance(time.Second / 2)
	want(t, "held at the shot of a tap", fmt.Sprint(held), "[0]")
}

func TestARunnerHasItsVelocityInEveryFrame(t *testing.T) {
	for _, link := range []gametest.Link{{}, {RTT: 150 * ms, Loss: 0.05}, {RTT: 150 * ms, Loss: 0.2}} {
		m := must(gametest.New(gametest.Config{Game: &afterblow.Game{}, Link: link, Settings: afterblow.Settings{MaxSpectators: 1}}))
		runner := m.World().SpawnCharacter(systems.Spawn{})
		runner.Drive(ability.Input{Forward: 1})
		player, spectator := must(m.Join("Ann")), must(m.Spectate())
		m.RunUntil(5*time.Second, func() bool { return player.Frame().Ready })
		m.World().SpawnCharacter(systems.Spawn{Player: m.World().Player(player.Frame().Player), Position: geom.Vec3{X: 3}})
		m.Run(3 * time.Second)
		frames, wrong := 0, 0
		player.OnFrame = func(f *client.Frame) {
			if frames++; f.Character(runner.ID()).Velocity.Sub(geom.Vec3{Z: 6}).Len() > 0.5 {
				wrong++
			}
		}
		spectator.OnFrame = player.OnFrame
		m.Run(4 * time.Second)
		at := ecs.Get[components.Transform](m.World().Entities(), runner.ID()) // Teleport would stop it
		at.Position.X, at.Teleports = 5, at.Teleports+1
		if m.Run(time.Second); wrong > 0 || frames == 0 {
			t.Errorf("on %+v, %d of %d frames have another velocity", link, wrong, frames)
		}
	}
}
