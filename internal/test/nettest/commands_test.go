package nettest

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/host/match"
	"github.com/afterblow/afterblow/systems"
	"github.com/afterblow/afterblow/transport"
)

func TestAskingOnEveryTickGivesExactly61Activations(t *testing.T) {
	for name, slots := range map[string]int32{"once a command": gun, "four times a command": gun * 0x01010101} {
		r := newRig(t, newGame(60), match.Config{})
		c := newCheat(r)
		c.play(3600, func(cmd *wire.Command) { cmd[wire.CmdActivations] = slots })
		c.play(30, func(*wire.Command) {})
		want(t, name, c.character().Attribute("Shots"), 61)
		want(t, "stalls", r.Stats().Stalls, 0)
	}
}

func TestTrickledCommandsStretchAShieldOnlyByTheStallLimit(t *testing.T) {
	for name, number := range map[string]func(c *cheat) uint32{
		"numbered in turn":             func(c *cheat) uint32 { return c.next },
		"numbered ahead of the server": func(c *cheat) uint32 { return c.header.Ran + 3 },
	} {
		r := newRig(t, newGame(60), match.Config{})
		c := newCheat(r)
		c.play(1, func(cmd *wire.Command) { cmd[wire.CmdActivations] = shield })
		shielded := func() bool { return c.character().Has(ability.Invulnerable) }
		r.until("the shield is up", time.Second, shielded)
		began := r.Now()
		r.Every(240*ms, func() bool {
			cmd := c.command()
			c.next = number(c)
			c.send(cmd)
			return true
		})
		r.until("the shield ends", 10*time.Second, func() bool { return !shielded() })
		between(t, name, r.Now().Sub(began), 2*time.Second-ms, 2250*ms)
	}
}

// Heat counts the commands that a character has run with its lean held.
func TestNoTimingOfCommandsBuysMoreThanOneATick(t *testing.T) {
	const ticks, stallLimit = 600, 15
	many := func(c *cheat, n int) (all []wire.Command) {
		for range n {
			cmd := c.command()
			cmd[wire.CmdAxes], cmd[wire.CmdForward] = 128, wire.MoveUnits
			all = append(all, cmd)
		}
		return all
	}
	for name, play := range map[string]func(c *cheat, tick int){
		"honest":  func(c *cheat, _ int) { c.send(many(c, 1)...) },
		"sped up": func(c *cheat, _ int) { c.poll(); c.sendAs(c.header.Ran+1, many(c, 100)...) },
		"repeated": func(c *cheat, _ int) {
			for range 8 {
				c.sendAs(c.next-20, many(c, 21)...)
			}
			c.next++
		},
		"withheld, then all at once": func(c *cheat, tick int) {
			if tick%stallLimit == 0 {
				c.send(many(c, stallLimit)...)
			}
		},
		"also from the future": func(c *cheat, _ int) {
			for _, ahead := range []uint32{100, 128, 512, 1 << 20, 1 << 31} {
				c.sendAs(c.next+ahead, many(c, 4)...)
			}
			c.send(many(c, 1)...)
		},
	} {
		r := newRig(t, newGame(60), match.Config{})
		c := newCheat(r)
		id := c.character().ID()
		for tick := range ticks {
			before := ecs.Get[components.Clock](r.entities(), id).Command
			play(c, tick)
			r.ticks(1)
			between(t, name+": commands in a tick", int(ecs.Get[components.Clock](r.entities(), id).Command-before), 0, 2)
		}
		between(t, name+": commands run", ecs.Get[Heat](r.entities(), id).N, ticks-stallLimit, ticks)
		between(t, name+": metres", c.character().Position().Z, 50, c.character().Attribute(ability.MoveSpeed)*ticks/60)
	}
}

func TestCommandCannotBeReplayed(t *testing.T) {
	r := newRig(t, newGame(60), match.Config{})
	c := newCheat(r)
	shot := c.command()
	shot[wire.CmdActivations] = gun
	first := c.next
	c.send(shot)
	c.play(600, func(*wire.Command) { c.sendAs(first, shot) })
	want(t, "shots from a replayed command", c.character().Attribute("Shots"), 1)
	want(t, "refusals", r.Stats().Refusals[ability.OnCooldown], 0)
}

func TestAbilityThatIsNotGrantedIsRefused(t *testing.T) {
	r := newRig(t, newGame(60), match.Config{})
	c := newCheat(r)
	// The second is granted, but only an event may start it. There is no 200th.
	for _, index := range []int32{smite, riposte, 200} {
		c.play(1, func(cmd *wire.Command) { cmd[wire.CmdActivations], cmd[wire.CmdPressed] = index, int32(Smite) })
	}
	c.play(10, func(*wire.Command) {})
	want(t, "activations", r.Stats().Activations, 0)
	want(t, "refusals", r.Stats().Refusals[ability.NotGranted], 2)
	want(t, "shots", c.character().Attribute("Shots"), 0)
}

func TestCommandsMoveOnlyTheSendersCharacter(t *testing.T) {
	r := newRig(t, newGame(60), match.Config{})
	victim := r.join("victim", transport.Link{})
	c := newCheat(r)
	// Both seats' commands are numbered alike, and a number is all that one names.
	c.play(60, func(cmd *wire.Command) {
		cmd[wire.CmdForward] = wire.MoveUnits
		c.sendAs(ecs.Get[components.Clock](r.entities(), victim.character().ID()).Command+5, *cmd)
	})
	between(t, "the cheat's metres", c.character().Position().Z, 4, 7)
	want(t, "the victim's place", victim.character().Position(), geom.Vec3{})
	victim.undisturbed()
}

func TestHonestClientKeepsItsAimWhenGivenNaN(t *testing.T) {
	r := newRig(t, newGame(60), match.Config{})
	p := r.join("ann", transport.Link{RTT: 50 * ms})
	p.in.Yaw = 1
	r.ticks(5)
	for _, bad := range []float32{float32(math.NaN()), float32(math.Inf(1))} {
		p.in = ability.Input{Yaw: bad, Pitch: bad, Forward: bad, Target: geom.Vec3{X: bad}, Pressed: Fire, Axes: [components.MaxAxes]float32{bad}}
		r.Advance(time.Second)
		want(t, fmt.Sprint("yaw, given ", bad), p.character().Input().Yaw, 1)
		between(t, "metres", p.character().Position().Len(), 0, 7)
	}
	p.undisturbed()
}

func TestShortBudgetCostsRepeatsAndSendsAndIsKept(t *testing.T) {
	sizes := map[int]int{}
	for _, capacity := range []int{0, 2000} {
		r := newRig(t, newGame(60), match.Config{})
		link := transport.Link{RTT: 250 * ms}
		p := r.join("ann", link)
		link.BytesPerSecond, p.brawling = capacity, true
		p.near.SetLink(link)
		r.Advance(2 * time.Second)
		p.near.Filter = func(_ transport.Delivery, data []byte) bool {
			sizes[capacity] += len(data)
			between(t, "a message's bytes", len(data), 1, p.near.Budget(r.rules.Duration(2)))
			return false
		}
		r.Advance(10 * time.Second)
		want(t, "stalls", r.Stats().Stalls, 0)
		want(t, "mispredictions", len(eventsOf[client.Misprediction](p)), 0)
	}
	between(t, "bytes sent on the narrow link", sizes[2000], 10_000, sizes[0]*9/10)
}

func TestWaitingCommandCannotBeRewrittenOrDisplaced(t *testing.T) {
	// A multiple of any buffer's length.
	for _, later := range []uint32{0, 4 * wire.CommandWindow} {
		r := newRig(t, newGame(60), match.Config{})
		c := newCheat(r)
		fire := c.command()
		fire[wire.CmdActivations] = gun
		number := c.next
		c.send(fire)
		c.sendAs(number+later, c.command())
		c.play(30, func(*wire.Command) {})
		want(t, "shots", c.character().Attribute("Shots"), 1)
	}
}

func TestCommandsThatWaitOutlastTheGrowthOfTheirBuffer(t *testing.T) {
	r := newRig(t, newGame(60), match.Config{})
	c := newCheat(r)
	for range 12 {
		run := make([]wire.Command, 8)
		for i := range run {
			run[i] = c.command()
			run[i][wire.CmdAxes] = 128
		}
		c.send(run...)
	}
	r.ticks(100)
	want(t, "the commands that ran with their axis", ecs.Get[Heat](r.entities(), c.character().ID()).N, 96)
}

func TestAResentWelcomeStartsNoStall(t *testing.T) {
	for seed := range uint64(100) {
		m, err := gametest.New(gametest.Config{Game: &afterblow.Game{}, Link: gametest.Link{RTT: 250 * ms, Loss: 0.05}, Seed: seed})
		if err != nil {
			t.Fatal(err)
		}
		if _, err = m.Join("ann"); err != nil {
			t.Fatal(err)
		}
		for player := range m.World().Players() {
			m.World().SpawnCharacter(systems.Spawn{Player: player})
		}
		m.Run(1500 * ms)
		want(t, fmt.Sprint("stalls with seed ", seed), m.Stats().Stalls, 0)
	}
}
