package systems_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/anim/mannequin"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/level"
	"github.com/afterblow/afterblow/systems"
)

type warmth struct {
	Degrees float32 `net:"step=1/16"`
}

// idlers is a match of monsters who mostly stand, and are disturbed at random from every place in the schedule.
type idlers struct {
	*gametest.Match
	random *rand.Rand
	all    []*systems.Character
}

func (m *idlers) spot() geom.Vec3 {
	return geom.Vec3{X: 30 * m.random.Float32(), Z: 30 * m.random.Float32()}
}

func (m *idlers) spawn() *systems.Character {
	return m.World().SpawnCharacter(systems.Spawn{Kind: []string{"mannequin", "solid", "solid", "bare", "fixed"}[m.random.IntN(5)], Position: m.spot(), Yaw: m.random.Float32()})
}

// disturb does what predicted code may do too, once in so many calls.
func (m *idlers) disturb(c *systems.Character, rarity int) {
	e, amount := m.World().Entities(), m.random.Float32()
	switch m.random.IntN(12 * rarity) {
	case 0:
		c.Push(geom.Vec3{X: amount}, 50*ms)
	case 1:
		c.Impulse(geom.Vec3{Y: amount})
	case 2:
		ecs.Get[components.Transform](e, c.ID()).Position.Y += amount / 100
	case 3:
		ecs.Get[components.Transform](e, c.ID()).Stance = components.Crouching
	case 4:
		ecs.Get[components.Motion](e, c.ID()).Velocity.Z = amount
	case 5:
		ecs.Get[components.Animation](e, c.ID()).State.Params[5] = amount
	case 6:
		ecs.Get[components.Animation](e, c.ID()).State.Phase += 999
	case 7:
		c.ApplyEffect("burn", 0)
	case 8:
		c.AddAttribute("Mana", amount/1000)
	case 9:
		c.Flag(1)
	case 10:
		if heat := ecs.Get[warmth](e, c.ID()); heat != nil {
			heat.Degrees += amount
		}
	}
}

// meddle does what only a server may.
func (m *idlers) meddle() {
	i := m.random.IntN(len(m.all))
	c, e := m.all[i], m.World().Entities()
	switch m.disturb(c, 3); m.random.IntN(40) {
	case 0:
		c.Drive(ability.Input{Forward: 1, Yaw: m.random.Float32()})
	case 1:
		c.Drive(ability.Input{Pressed: A})
	case 2:
		c.Drive(ability.Input{Pitch: m.random.Float32()})
	case 3:
		c.Teleport(m.spot(), 1)
	case 4, 16, 17:
		c.Teleport(m.all[m.random.IntN(len(m.all))].Position().Add(geom.Vec3{X: 0.2}), 1)
	case 5:
		e.Despawn(c.ID())
		m.all[i] = m.spawn()
	case 6:
		c.AddAttribute("Health", -1000)
	case 7:
		c.Respawn(m.spot(), 0)
	case 8:
		ecs.Set(e, c.ID(), warmth{})
	case 9, 10, 11, 12, 13, 14, 15:
		c.Drive(ability.Input{Yaw: float32(i)})
	}
}

func newIdlers(t *testing.T, seed uint64, unpruned bool) *idlers {
	m := &idlers{random: rand.New(rand.NewPCG(seed, 1))}
	g := &afterblow.Game{
		TickRate: 60, Components: []ecs.Component{ecs.Predicted[warmth]("warmth")}, Attributes: []ability.Attribute{{Name: "Mana", Max: 10}},
		Kinds: []afterblow.Kind{
			{Name: "mannequin", Rig: mannequin.Rig(), Movement: afterblow.Movement{Twist: 1}}, {Name: "solid", Rig: dummy, Movement: afterblow.Movement{Solid: true}},
			{Name: "bare"}, {Name: "fixed", Rig: dummy, Movement: afterblow.Movement{Off: true}},
		},
		Effects: []ability.Effect{{Name: "burn", Duration: 100 * ms, Period: 50 * ms, Damage: 0.3}},
		Abilities: []ability.Def{{Name: "shove", Button: A, Do: ability.Func(func(ability.Context) {
			m.all[m.random.IntN(len(m.all))].Push(geom.Vec3{Z: 1}, 50*ms)
		})}},
		Systems: []systems.System{{Name: "meddle", Server: func(w *systems.World) func() {
			w.OnRoster(func(p *systems.Player, _ systems.RosterChange) { w.SpawnCharacter(systems.Spawn{Player: p}) })
			return func() {
				if len(m.all) > 0 {
					m.meddle()
				}
				for _, id := range w.Near(geom.Box{Min: geom.Vec3{X: -1, Y: 1.1, Z: -1}, Max: geom.Vec3{X: 99, Y: 1.1, Z: 99}}, nil) {
					if ecs.Get[components.Body](w.Entities(), id) != nil {
						ecs.Get[components.Transform](w.Entities(), id).Position.X += 0.05
					}
				}
			}
		}}},
	}
	for i := 0; i < 3 && seed&1 != 0; i++ {
		g.Systems = append(g.Systems, systems.System{Name: fmt.Sprint("disturb", i), After: []ecs.Stage{ecs.Input, ecs.Ability, ecs.Animation}[i],
			Predicted: func(w *systems.World) func(*systems.Character) {
				return func(c *systems.Character) {
					if c.Player() == nil && w == m.World() {
						m.disturb(c, 300)
					}
				}
			}})
	}
	if seed&2 != 0 {
		g.Levels = []level.Def{{Name: "yard", Nodes: []level.Node{
			{Name: "plough", Position: geom.Vec3{Y: 1.1, Z: 8}, Body: &components.Body{HalfSize: geom.Vec3{X: 0.5, Y: 1, Z: 4}}},
			{Name: "fire", Position: geom.Vec3{Y: 1.1, Z: 20}, Trigger: &components.Trigger{HalfSize: geom.Vec3{X: 0.5, Y: 1, Z: 4}}, Zone: &level.Zone{Effect: "burn"}},
		}}}
	}
	var err error
	if m.Match, err = gametest.New(gametest.Config{Game: g}); err == nil {
		_, err = m.Join("watcher")
	}
	if err != nil {
		t.Fatal(err)
	}
	systems.SetUnpruned(m.World(), unpruned)
	for range 20 + 5*(seed&4) { // or enough for a crowd
		m.all = append(m.all, m.spawn())
	}
	return m
}

func (m *idlers) state(c *systems.Character) string {
	e, id := m.World().Entities(), c.ID()
	return fmt.Sprint(ecs.Get[components.Transform](e, id), ecs.Get[components.Motion](e, id), ecs.Get[components.Animation](e, id), ecs.Get[components.Clock](e, id),
		ecs.Get[components.Base](e, id), ecs.Get[warmth](e, id), systems.Attributes(c), c.Input(), ecs.Get[components.PoseHistory](e, id).Records.At(m.World().Tick()))
}

func TestAMonsterThatIsPassedOverHasTheBitsOfOneThatIsNot(t *testing.T) {
	for seed := range uint64(6) {
		skipping, working := newIdlers(t, seed, false), newIdlers(t, seed, true)
		still := 0
		for tick := range 400 {
			skipping.Run(ticks(1))
			working.Run(ticks(1))
			for i, c := range skipping.all {
				if got, want := skipping.state(c), working.state(working.all[i]); got != want {
					t.Fatalf("seed %d, tick %d: monster %d is\n%s, and with every system run it is\n%s", seed, tick, i, got, want)
				}
				if systems.IsStill(c) {
					still++
				}
			}
		}
		if share := float64(still) / 400 / float64(len(skipping.all)); share < 0.3 {
			t.Errorf("seed %d: only %.2f of the monsters were still", seed, share)
		}
	}
}
