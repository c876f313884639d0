package systems_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/anim/mannequin"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/systems"
)

func TestNearFindsWhatLookingAtEveryEntityFinds(t *testing.T) {
	random, found := rand.New(rand.NewPCG(3, 4)), 0
	anywhere := func() geom.Vec3 {
		return geom.Vec3{X: 60*random.Float32() - 30, Y: 3 * random.Float32(), Z: 60*random.Float32() - 30}
	}
	search := func(w *systems.World) {
		at, half := anywhere(), geom.Vec3{X: 1, Y: 0.2, Z: 1}.Scale(8*random.Float32())
		box, want := geom.Box{Min: at.Sub(half), Max: at.Add(half)}, []ecs.ID{0}
		for found := range ecs.NewQuery[having[components.Transform]](w.Entities()).ByID() {
			id, e := found.ID, found.Has
			body := geom.Box{Min: e.Position, Max: e.Position}
			if w.Character(id) != nil {
				body = geom.Box{Min: e.Position.Sub(geom.Vec3{X: 0.35, Z: 0.35}), Max: e.Position.Add(geom.Vec3{X: 0.35, Y: 1.8, Z: 0.35})}
			}
			if body.Overlaps(box) {
				want = append(want, id)
			}
		}
		same(t, "near", w.Near(box, []ecs.ID{0}), want...)
		found += len(want) - 1
	}
	stir := func(w *systems.World) {
		e := w.Entities()
		for found := range ecs.NewQuery[having[components.Transform]](e).ByID() {
			id, at := found.ID, found.Has
			if random.IntN(10) == 0 {
				at.Position = anywhere()
			} else if c := w.Character(id); c != nil {
				c.Drive(ability.Input{Forward: 1, Yaw: float32(id)})
			}
		}
		for range 3 {
			w.SpawnCharacter(systems.Spawn{Position: anywhere()})
			ecs.Set(e, e.Spawn(), components.Transform{Position: anywhere()})
		}
	}
	m, err := gametest.New(gametest.Config{Game: &afterblow.Game{Systems: []systems.System{
		{Name: "stir", Server: func(w *systems.World) func() { return func() { search(w); stir(w) } }},
		{Name: "search", Server: func(w *systems.World) func() {
			return func() {
				for range 20 {
					search(w)
				}
				for _, id := range w.Near(geom.Box{Max: geom.Vec3{X: 10, Y: 3, Z: 10}}, nil) {
					w.Entities().Despawn(id)
				}
				for range 20 {
					search(w)
				}
			}
		}},
	}}})
	if err != nil {
		t.Fatal(err)
	}
	for range 20 {
		m.Run(20 * ms)
		search(m.World())
		stir(m.World())
		search(m.World())
	}
	if found < 2000 {
		t.Errorf("only %d were found", found)
	}
}

func TestSolidMonstersMeetWhomTheyWouldIfEachLookedAtAll(t *testing.T) {
	var ends [2][]geom.Vec3
	for i := range ends {
		m, err := gametest.New(gametest.Config{Game: &afterblow.Game{TickRate: 30, Kinds: []afterblow.Kind{
			{Name: "slim", Movement: afterblow.Movement{Solid: true}},
			{Name: "stout", Movement: afterblow.Movement{Solid: true, Radius: 0.6}},
		}}})
		if err != nil {
			t.Fatal(err)
		}
		w, random := m.World(), rand.New(rand.NewPCG(5, 6))
		systems.SetUnpruned(w, i == 1)
		for n := range 40 {
			w.SpawnCharacter(systems.Spawn{Kind: []string{"slim", "stout"}[n%2], Position: geom.Vec3{X: 9 * random.Float32(), Z: 9 * random.Float32()}})
		}
		for range 10 {
			for c := range w.Characters() {
				yaw, _ := geom.Vec3{X: 4, Z: 4}.Sub(c.Position()).Angles()
				c.Drive(ability.Input{Forward: 1, Yaw: yaw + random.Float32()})
			}
			m.Run(300 * ms)
		}
		for c := range w.Characters() {
			ends[i] = append(ends[i], c.Position())
		}
	}
	same(t, "where they end", ends[0], ends[1]...)
}

func TestATurretFindsWhatItWouldIfItLookedAtAll(t *testing.T) {
	m, err := gametest.New(gametest.Config{Game: &afterblow.Game{Kinds: []afterblow.Kind{{Name: "dummy", Rig: dummy}, {Name: "mannequin", Rig: mannequin.Rig()}, {Name: "bare"}}}})
	if err != nil {
		t.Fatal(err)
	}
	w, random := m.World(), rand.New(rand.NewPCG(7, 8))
	anywhere := func(side float32) geom.Vec3 {
		return geom.Vec3{X: side * (random.Float32() - 0.5), Z: side * (random.Float32() - 0.5)}
	}
	for n := range 150 {
		c := w.SpawnCharacter(systems.Spawn{Kind: []string{"dummy", "mannequin", "bare"}[n%3], Team: uint8(1 + n%2), Position: anywhere(30).Scale(random.Float32())})
		if c.Drive(ability.Input{Forward: float32(n % 5 / 3), Yaw: float32(n % 7)}); n%10 == 0 {
			m.Run(30 * ms)
		}
	}
	m.Run(100 * ms)
	turret, met, poses := w.Entities().Spawn(), 0, [2]uint64{}
	ecs.Set(w.Entities(), turret, components.Identity{Team: 1})
	for n := range 1500 {
		q := ability.Query{Origin: anywhere(50).Add(geom.Vec3{Y: 0.4}), Radius: 20 * random.Float32(), Targets: ability.Enemies, Nearest: n%3 == 0}
		if q.Direction = anywhere(6).Sub(q.Origin).Flat(); n%3 == 2 {
			q.Range, q.Radius, q.Pierce = []float32{10, 40, float32(math.Inf(1))}[n/3%3], float32(n%2)/2, n%4
		}
		if n%100 == 0 {
			w.Entities().Despawn(slices.Collect(w.Characters())[n/100].ID())
			m.Run(time.Duration(n%200) * ms)
		}
		var hits [2][]ability.Hit
		for i := range hits {
			systems.SetUnpruned(w, i == 1)
			before := m.Stats().PoseEvaluations
			hits[i] = slices.DeleteFunc(slices.Clone(w.Find(turret, q)), func(h ability.Hit) bool { return h.Target == 0 })
			poses[i] += m.Stats().PoseEvaluations - before
		}
		if met += len(hits[0]); !slices.Equal(hits[0], hits[1]) {
			t.Fatalf("%+v met %+v, and among all %+v", q, hits[0], hits[1])
		}
	}
	if met < 3000 || poses[0] > poses[1]/10 {
		t.Errorf("%d were met, with %v poses", met, poses)
	}
}

func TestSolidPlayersInAThrongMeetWhomTheyWouldIfEachLookedAtAll(t *testing.T) {
	var paths [2][]geom.Vec3
	bumps := 0
	for i := range paths {
		m, err := gametest.New(gametest.Config{
			Game: &afterblow.Game{TickRate: 64, Kinds: []afterblow.Kind{{Name: "runner", Movement: afterblow.Movement{Solid: true}}}},
			Link: gametest.Link{RTT: 150 * ms, Jitter: 30 * ms, Loss: 0.1}, NoCongestion: true, FPS: 30, Settings: afterblow.Settings{MaxPlayers: 70},
		})
		if err != nil {
			t.Fatal(err)
		}
		w, random := m.World(), rand.New(rand.NewPCG(9, 10))
		systems.SetUnpruned(w, i == 1)
		spot := func() geom.Vec3 { return geom.Vec3{X: 28 * random.Float32(), Z: 28 * random.Float32()} }
		var players []*gametest.Player
		for n := range 70 {
			p, err := m.Join(fmt.Sprint(n))
			if err != nil {
				t.Fatal(err)
			}
			players = append(players, p)
		}
		for p := range w.Players() {
			w.SpawnCharacter(systems.Spawn{Player: p, Position: spot()})
		}
		for range 30 {
			for _, p := range players {
				if c := p.Character(); random.IntN(40) == 0 {
					c.Teleport(spot(), 0)
				} else if random.IntN(4) == 0 {
					p.Input.Forward = float32(min(random.IntN(4), 1))
					p.Input.Yaw, _ = spot().Sub(c.Position()).Angles()
				}
				if paths[i] = append(paths[i], p.Character().Position()); ecs.Get[components.Motion](w.Entities(), p.Character().ID()).Overlap.With != 0 {
					bumps++
				}
			}
			m.Run(100 * ms)
		}
	}
	if !slices.Equal(paths[0], paths[1]) || bumps < 20 {
		t.Errorf("after %d overlaps, their paths are the same: %t", bumps, slices.Equal(paths[0], paths[1]))
	}
}
