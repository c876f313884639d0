package arena

import (
	"math/rand/v2"
	"slices"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/cmd/demo/internal/level"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/nav"
	"github.com/afterblow/afterblow/systems"
)

// Horde is on the match's entity while the players, all on team 1, hold out against monsters.
// Set one, or remove it, and a new match begins.
type Horde struct {
	// Monsters is how many there are at a time, and how many kills end a wave.
	Monsters   uint16
	Wave, Left uint16
}

const (
	// Monster is their kind, Claw their attack, and MonsterTeam their team.
	Monster, Claw, MonsterTeam = "monster", "claw", 2
	// UsualMonsters is the default of --monsters, and MostMonsters its limit.
	UsualMonsters, MostMonsters = 60, 2000

	monsterHealth, healthPerWave = 18, 6
	// A monster stops at closeIn metres from its prey, strikes within clawReach, and comes from beyond outOfReach.
	closeIn, clawReach, outOfReach = 1.2, 1.7, 15
	corpseTime, choosePreyEvery    = 2 * time.Second, time.Second
	// spawnRate is in monsters a second.
	spawnRate = 240
)

var monsterMovement = afterblow.Movement{Solid: true}

// addMonster gives a game the kind, whatever its kit.
func addMonster(g *afterblow.Game, rig *anim.Rig) {
	var theirs []string
	for _, def := range g.Abilities {
		theirs = append(theirs, def.Name)
	}
	for i := range g.Kinds {
		if g.Kinds[i].Abilities == nil {
			g.Kinds[i].Abilities = theirs
		}
	}
	claw, blow := ability.Def{Name: Claw, Button: Light, Cooldown: ability.Cooldown{Time: 1500 * time.Millisecond}}, ability.Impact{Damage: 4}
	if i := slices.IndexFunc(rig.Montages(), func(m anim.MontageInfo) bool { return m.Name == "combo" }); i >= 0 {
		claw.Combo = &ability.Combo{Montage: "combo", Socket: "weapon", Targets: ability.Enemies, Steps: []ability.Step{{Section: rig.Montages()[i].Sections[0].Name, Impact: blow}}}
	} else {
		claw.Cast, claw.Do = 300*time.Millisecond, ability.Burst{Radius: 1, Ahead: 1, Targets: ability.Enemies, Impact: blow}
	}
	g.Abilities = append(g.Abilities, claw)
	g.Kinds = append(g.Kinds, afterblow.Kind{
		Name: Monster, Rig: rig, Abilities: []string{Claw}, Movement: monsterMovement,
		Attributes: ability.Amounts{ability.MoveSpeed: 4, ability.Health: monsterHealth},
	})
}

// horde is the monsters of one match.
type horde struct {
	w      *systems.World
	crowd  *nav.Crowd
	ground *level.Map
	random *rand.Rand
	// monsters choose their prey in turn, from next. fallen has the dead ones, oldest first.
	monsters, prey []*systems.Character
	next           int
	fallen         []fallen
}

func newHorde(w *systems.World, ways *nav.Meshes, ground *level.Map) *horde {
	h := &horde{w: w, ground: ground, random: rand.New(rand.NewPCG(1, 2))}
	h.crowd = nav.NewCrowd(w, ways, nav.CrowdOptions{
		Passes: func(body ecs.ID) bool { return w.Node(body) != nil && ground.Opens(w.Node(body).Name) },
		Think: func(c *systems.Character, s nav.Status, in *ability.Input) {
			if (s.State == nav.Arrived || s.State != nav.Idle && s.Remaining < clawReach && h.inReach(c)) && c.Refusal(Claw) == 0 {
				in.Pressed |= Light
			}
		},
	})
	return h
}

func (h *horde) inReach(c *systems.Character) bool {
	return slices.ContainsFunc(h.prey, func(p *systems.Character) bool { return p.Position().Sub(c.Position()).Len() < clawReach })
}

func (h *horde) state() *Horde { return ecs.Get[Horde](h.w.Entities(), h.w.Match()) }

func (h *horde) disband() {
	for _, c := range h.monsters {
		h.w.Entities().Despawn(c.ID())
	}
}

func (h *horde) died(c *systems.Character) {
	h.fallen = append(h.fallen, fallen{character: c, at: h.w.Elapsed()})
	if s := h.state(); s != nil {
		if s.Left--; s.Left == 0 {
			s.Wave, s.Left = s.Wave+1, s.Monsters
			h.w.SetPhase(Waves)
		}
	}
}

// lair returns a spot, if it can find one, that is well away from every player.
func (h *horde) lair() (spot geom.Vec3) {
	spots := h.ground.Spots()
	for range 20 {
		spot = spots[h.random.IntN(len(spots))]
		if !slices.ContainsFunc(h.prey, func(p *systems.Character) bool { return p.Position().Sub(spot).Len() < outOfReach }) {
			break
		}
	}
	return spot
}

func (h *horde) tick() {
	w, s := h.w, *h.state()
	h.prey = h.prey[:0]
	for p := range w.Players() {
		if c := p.Character(); c != nil && c.Alive() {
			h.prey = append(h.prey, c)
		}
	}
	toughen := func(c *systems.Character) { c.AddAttribute(ability.Health, float32(s.Wave-1)*healthPerWave) }
	for n := spawnRate/w.Ticks(time.Second) + 1; n > 0 && len(h.monsters) < int(s.Monsters); n-- {
		c := w.SpawnCharacter(systems.Spawn{Kind: Monster, Team: MonsterTeam, Position: h.lair()})
		h.monsters = append(h.monsters, c)
		h.fallen = slices.Grow(h.fallen, len(h.monsters)-len(h.fallen)) // they may all die at once
		toughen(c)
	}
	for len(h.fallen) > 0 && w.Elapsed()-h.fallen[0].at >= corpseTime {
		h.fallen[0].character.Respawn(h.lair(), 0)
		toughen(h.fallen[0].character)
		h.fallen = slices.Delete(h.fallen, 0, 1)
	}
	for range min(len(h.monsters)/w.Ticks(choosePreyEvery)+1, len(h.monsters)) {
		h.next = (h.next + 1) % len(h.monsters)
		h.hunt(h.monsters[h.next])
	}
	h.crowd.Update()
}

// hunt sends a monster after the nearest living player.
func (h *horde) hunt(c *systems.Character) {
	if h.ground.Fallen(c.Position()) && c.Alive() {
		c.Respawn(h.lair(), 0)
	}
	var nearest ecs.ID
	var least float32
	for _, p := range h.prey {
		if d := p.Position().Sub(c.Position()).Len(); nearest == 0 || d < least {
			nearest, least = p.ID(), d
		}
	}
	h.crowd.Chase(c, nearest, closeIn)
}
