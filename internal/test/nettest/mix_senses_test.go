package nettest

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/systems"
)

// This is the mix's part in what characters sense: smoke, sounds, and whoever is nearest.

// mixEarshot is the range of a clatter, and mixCell the side of the cells by which it is heard.
const mixEarshot, mixCell = 30, 4

// smoke puts a cloud on a character, or fills both rooms, or clears the air.
func (m *mix) smoke(dice *rand.Rand, c *systems.Character) {
	if m.entities().Exists(m.fog) {
		m.entities().Despawn(m.fog)
	} else if dice.IntN(2) == 0 {
		m.fog = m.w.SpawnProp("fog", geom.Vec3{}, 0)
	} else {
		m.wave = append(m.wave, m.w.SpawnProp("cloud", c.Position().Add(geom.Vec3{Y: 1, Z: 4*dice.Float32() - 2}), 0))
	}
}

// fogged reports whether a place lies deep in smoke from every eye that a player may see by. Only a
// post's will do, unless it has been thrown: with all its ways to move, a scarecrow's may be anywhere in the room a round trip later.
func (m *mix) fogged(p *systems.Player, at geom.Vec3) bool {
	const depth = 22 // metres
	for mate := range m.w.Players() {
		if c := mate.Character(); c != nil && (mate == p || m.setup.sight.Shared && mate.Team() == p.Team()) && (c.Kind() != "post" || c.Velocity().Len() > 7 || c.Position().Sub(at).Len() < depth) {
			return false
		}
	}
	return room(at) != 0 && m.entities().Exists(m.fog)
}

// sound is a clatter.
type sound struct {
	tick uint32
	by   ecs.ID
	at   geom.Vec3
}

type hearing struct {
	by   *player
	tick uint32
}

// checkCues holds each sound that a player hears to its range, and to the grid if its source is hidden.
func (m *mix) checkCues(g *visitor, f *client.Frame) {
	for _, e := range f.Events {
		cue, is := e.(client.Cue)
		if !is || cue.Name != "clatter" {
			continue
		}
		m.heard[hearing{g.player, cue.Tick}] = true
		snap := func(v float32) float32 { return float32(math.Round(float64(v/mixCell)) * mixCell) }
		blurred := cue.Point == geom.Vec3{X: snap(cue.Point.X), Y: snap(cue.Point.Y), Z: snap(cue.Point.Z)}
		switch {
		case cue.Generation == 0 && !blurred:
			broken("a sound from out of sight tells only its cell", "player %d has %+v", g.id, cue)
		case cue.Generation == 0 && m.always(cue.Tick-1, cue.Tick+uint32(m.setup.sendEvery), func(t *truth) bool { ear, ok := t.ears[g.id]; return !ok || ear.at.Sub(cue.Point).Len() > mixEarshot+1 }):
			broken("no sound is heard beyond its range", "player %d at %v has %+v", g.id, m.truths[cue.Tick].ears[g.id].at, cue)
		case cue.Generation != 0:
			for _, s := range m.sounds {
				hidden := func(t *truth) bool { return t.hidden[[2]ecs.ID{g.id, s.by}] }
				if back := uint32(m.rules.Ticks(60*ms) + m.setup.sendEvery); s.tick == cue.Tick && s.at.Sub(cue.Point).Len() < 0.05 && m.always(s.tick-back, s.tick+uint32(m.setup.sendEvery), hidden) {
					broken("a sound from out of sight tells only its cell", "player %d has %+v", g.id, cue)
				}
			}
		}
	}
}

// ear is where a player listens from, and on which connection.
type ear struct {
	at  geom.Vec3
	own ecs.ID
	on  *player
}

// checkSounds requires that each was heard by all in its range, unless a link had no room for it.
func (m *mix) checkSounds() {
	for _, g := range m.visitorsThat(func(g *visitor) bool { return !g.spectates && g.Stats().EventsShed == 0 }) {
		for _, s := range m.sounds {
			before := m.truths[s.tick-1]
			owed := before != nil && m.always(s.tick-1, s.tick+uint32(m.setup.sendEvery)+1, func(t *truth) bool {
				ear := t.ears[g.id]
				return ear.on == g.player && ear.own != s.by && ear.at.Sub(s.at).Len() < mixEarshot-mixCell && t.shed == before.shed
			})
			if owed && !m.heard[hearing{g.player, s.tick}] {
				broken("a sound is heard by all in its range", "player %d at %v missed %+v", g.id, before.ears[g.id].at, s)
			}
		}
	}
}

// checkNearest requires that a query for the nearest finds the first of what the same query finds without.
func checkNearest(q ability.Query, find func(ability.Query) []ability.Hit) {
	all := slices.Clone(find(q))
	q.Nearest = true
	one := find(q)
	// A distance is rounded as the sphere's radius is.
	first := func(h ability.Hit) bool {
		return h.Target == one[0].Target && h.Body == one[0].Body && max(h.Distance-all[0].Distance, h.Distance-one[0].Distance, one[0].Distance-h.Distance) < 1e-4
	}
	if len(one) != min(len(all), 1) || len(one) == 1 && !slices.ContainsFunc(all, first) {
		broken("the nearest is the first of all", "%+v finds %+v, of %+v", q, one, all)
	}
}

func randomQuery(dice *rand.Rand, origin geom.Vec3) ability.Query {
	return ability.Query{
		Origin: origin, Radius: pick[float32](dice, 0.5, 3, 12, 40), Direction: geom.Direction(6*dice.Float32()-3, 0), Angle: pick[float32](dice, 0, 0, 0.7),
		Targets: pick(dice, 0, ability.Enemies, ability.Allies, ability.Bodies, ability.Enemies|ability.Self|ability.Bodies),
		Filter:  pick(dice, nil, nil, func(c ability.Candidate) bool { return c.ID()%2 == 0 }),
	}
}

// lookAround checks the nearest in a character's own view, on either side.
func lookAround(c ability.Context) {
	self := c.Self().(*systems.Character)
	dice := rand.New(rand.NewPCG(uint64(math.Float32bits(self.Position().X)), 2))
	checkNearest(randomQuery(dice, self.Eye()), func(q ability.Query) []ability.Hit { return self.Rewind().Find(q) })
}
