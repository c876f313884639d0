package systems_test

import (
	"fmt"
	"math/rand/v2"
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
	"github.com/afterblow/afterblow/systems"
	"github.com/afterblow/afterblow/transport"
)

func sameOnBothSides[T any](d *duel) {
	d.t.Helper()
	id := d.server().ID()
	equal(d.t, "the client's component", fmt.Sprint(*ecs.Get[T](d.player.Frame().Entities, id)), fmt.Sprint(*ecs.Get[T](d.World().Entities(), id)))
}

func TestStateConvergesAndNothingIsLeftBehind(t *testing.T) {
	cast := heal(400 * ms)
	cast.Button, cast.Cooldown, cast.Start = B, ability.Cooldown{Time: 700 * ms, Charges: 2}, ability.Cue("cast")
	g := game(swordplay(nil), cast,
		ability.Def{
			Name: "bow", Button: C, Hold: true, Cost: ability.Amounts{"Mana": 1}, Owns: []string{"State.Drawing"}, Cancels: []string{"State.Casting"},
			While: ability.Modifiers{"Modifier.CooldownRate.Bow": 0.5}, Do: ability.All{count, ability.Cue("arrow")},
		},
		ability.Def{Name: "buff", Button: D, Repeat: true, Cooldown: ability.Cooldown{Time: 330 * ms}, Do: ability.All{ability.Apply("rate"), ability.Cue("buff")}, BlockedBy: []string{"State"}},
	)
	g.Effects = append(g.Effects, rated(1.7, 500*ms), ability.Effect{
		Name: "curse", Duration: time.Second, Period: 200 * ms, Damage: 9, MaxStacks: 3, Grants: []string{"State.Cursed"},
		Bonus: ability.Amounts{ability.MoveSpeed: -1}, Modifiers: ability.Modifiers{"Modifier.MoveSpeed.Curse": 0.8},
	})
	var corrections, cancelled int
	for seed := range uint64(40) {
		random := rand.New(rand.NewPCG(seed, 1))
		upTo := func(d time.Duration) time.Duration { return time.Duration(random.Int64N(int64(d))) }
		d := newDuel(t, g, gametest.Config{Seed: seed, FPS: 10 + random.IntN(130), Settings: afterblow.Settings{Datagrams: seed%2 == 0}})
		d.monster(geom.Vec3{Z: 1})
		for range 120 {
			d.player.Input = ability.Input{Forward: random.Float32(), Yaw: random.Float32() * 6, Held: ability.Button(random.IntN(64) & random.IntN(64))}
			switch c := d.server(); random.IntN(16) {
			case 0, 1:
				c.ApplyEffect(g.Effects[random.IntN(len(g.Effects))].Name, 0)
			case 2:
				c.Push(geom.Vec3{X: 5, Y: 3}, 100*ms)
			case 3:
				d.player.SetLink(transport.Link{RTT: upTo(400 * ms), Jitter: upTo(80 * ms), Loss: random.Float64() * 0.4, Duplicate: 0.1})
			case 4:
				if !c.Alive() {
					c.Respawn(geom.Vec3{}, 0)
				} else if random.IntN(3) == 0 {
					d.player.Freeze(upTo(time.Second))
				}
			}
			d.Run(upTo(200 * ms))
		}
		d.player.Input = ability.Input{}
		d.player.SetLink(rtt(50 * ms))
		d.Run(6 * time.Second)
		if c := d.server(); !c.Alive() {
			c.Respawn(geom.Vec3{}, 0)
			d.Run(time.Second)
		}

		sameOnBothSides[components.Transform](d)
		sameOnBothSides[components.Motion](d)
		sameOnBothSides[components.Attributes](d)
		sameOnBothSides[components.Cooldowns](d)
		sameOnBothSides[components.Abilities](d)
		for _, c := range []*systems.Character{d.client(), d.server()} {
			same(t, "tags", ecs.Get[components.Tags](c.Entities(), c.ID()).Bits, 0)
			same(t, "effects", ecs.Get[components.Effects](c.Entities(), c.ID()).Slots, make([]components.Effect, len(g.Effects))...)
			equal(t, "the combo", *ecs.Get[components.Combo](c.Entities(), c.ID()), components.Combo{})
			same(t, "modifiers", []float32{c.Modifier("Modifier.MoveSpeed"), c.Modifier("Modifier.CooldownRate")}, 1, 1)
		}
		cues := map[client.Cue][]client.CueState{}
		for _, cue := range eventsOf[client.Cue](d) {
			key := client.Cue{Generation: cue.Generation, Index: cue.Index, Name: cue.Name}
			if cues[key] = append(cues[key], cue.State); cue.State == client.CueCancelled {
				cancelled++
			}
		}
		for cue, states := range cues {
			if len(states) != 2 || states[0] != client.CueStarted || states[1] == client.CueStarted {
				t.Errorf("cue %+v went through %v", cue, states)
			}
		}
		for _, wrong := range d.Mispredictions() {
			if corrections++; wrong.Rerun {
				t.Error(wrong)
			}
		}
		if t.Failed() {
			t.Fatal("seed", seed)
		}
	}
	if corrections < 100 || cancelled < 10 {
		t.Errorf("only %d corrections and %d cancelled cues: the faults are too gentle", corrections, cancelled)
	}
}

func TestPruningNeverChangesAResult(t *testing.T) {
	for name, mode := range modes {
		random := rand.New(rand.NewPCG(7, uint64(mode)))
		spot := func() geom.Vec3 {
			return geom.Vec3{X: random.Float32()*12 - 6, Y: random.Float32() * 2, Z: random.Float32()*12 - 6}
		}
		d := newDuel(t, game(swordplay(nil)), rewinding(mode, transport.Link{RTT: 120 * ms, Jitter: 30 * ms, Loss: 0.1}))
		w := d.World()
		var crowd [12]*systems.Character
		d.afterTick = func(int, *systems.Character) {
			switch i := random.IntN(len(crowd)); {
			case crowd[i] == nil:
				crowd[i] = w.SpawnCharacter(systems.Spawn{Position: spot()})
			case random.IntN(10) == 0:
				w.Entities().Despawn(crowd[i].ID())
				crowd[i] = nil
			case random.IntN(2) == 0:
				crowd[i].Teleport(spot(), 0)
			default:
				crowd[i].Drive(ability.Input{Forward: 1, Yaw: random.Float32() * 6, Held: ability.Button(random.IntN(64))})
			}
		}
		hits := 0
		d.afterCommand = func(_ int, c *systems.Character, server bool) {
			for i := 0; server && i < 10; i++ {
				from, to, radius := spot(), spot(), random.Float32()*0.4
				var results [2][]ability.Hit
				for i := range results {
					systems.SetUnpruned(w, i == 1)
					along := slices.Clone(c.Rewind().Find(ability.Query{Origin: from, Direction: to.Sub(from), Radius: radius, Range: 10, Pierce: 3}))
					results[i] = append(along, c.Rewind().Find(ability.Query{Origin: to, Radius: radius + 0.1})...)
				}
				same(t, name, results[0], results[1]...)
				hits += len(results[0]) - 1
			}
		}
		d.Run(10 * time.Second)
		if hits < 500 {
			t.Errorf("%s: only %d hits", name, hits)
		}
	}
}
