package arena

import (
	"slices"
	"time"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/cmd/demo/internal/level"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/systems"
)

// The phases of a match. After the warm-up, buying and rounds alternate.
const (
	WarmUp uint8 = iota
	Buying
	Round
)

// PhaseLength is indexed by phase.
var PhaseLength = [...]time.Duration{WarmUp: 20 * time.Second, Buying: 5 * time.Second, Round: 90 * time.Second}

// A team wins a round with KillsToWin, or by leading when time is up, and the
// match with RoundsToWin.
const (
	KillsToWin   = 20
	RoundsToWin  = 3
	RespawnAfter = 3 * time.Second
	restockAfter = 15 * time.Second
	// shieldPasses is the share of damage that gets through a shield.
	shieldPasses = 0.25
)

// referee is one match's rules on the server.
type referee struct {
	w        *systems.World
	harmless bool
	spawned  [3]int // by team
	fallen   []fallen
	medkits  [2]medkit
}

type fallen struct {
	character *systems.Character
	at        time.Duration
}

type medkit struct {
	entity ecs.ID
	due    time.Duration
}

func newReferee(w *systems.World, harmless bool) *referee {
	r := &referee{w: w, harmless: harmless}
	ecs.Set(w.Entities(), w.Match(), Score{})
	w.OnRoster(r.seat)
	w.OnDamage(r.damage)
	w.OnDeath(r.death)
	w.OnTrigger(r.pickUp)
	systems.OnMessage(w, r.buy)
	return r
}

func (r *referee) score() *Score { return ecs.Get[Score](r.w.Entities(), r.w.Match()) }

func (r *referee) seat(p *systems.Player, change systems.RosterChange) {
	if change != systems.Joined {
		return
	}
	if p.Team() != 1 && p.Team() != 2 {
		var size [256]int
		for c := range r.w.Characters() {
			size[c.Team()]++
		}
		if p.SetTeam(1); size[2] < size[1] {
			p.SetTeam(2)
		}
	}
	ecs.Set(r.w.Entities(), p.ID(), Tally{})
	at := r.spawn(p.Team())
	r.w.SpawnCharacter(systems.Spawn{Player: p, Position: at.Position, Yaw: at.Yaw})
}

func (r *referee) spawn(team uint8) level.Spawn {
	spawns := level.Spawns(int(team))
	r.spawned[team]++
	return spawns[(r.spawned[team]-1)%len(spawns)]
}

func (r *referee) respawn(c *systems.Character) {
	at := r.spawn(c.Team())
	c.Respawn(at.Position, at.Yaw)
}

func (r *referee) damage(d *systems.Damage) {
	d.Blocked = d.Blocked || r.harmless
	if d.TargetHas(Shielded) {
		d.Amount *= shieldPasses
	}
}

// tally returns a player's counts, or spare ones if the player has left.
func (r *referee) tally(c *systems.Character) *Tally {
	if t := ecs.Get[Tally](r.w.Entities(), c.Player().ID()); t != nil {
		return t
	}
	return new(Tally)
}

func (r *referee) death(d systems.Death) {
	r.fallen = append(r.fallen, fallen{d.Victim, r.w.Elapsed()})
	r.tally(d.Victim).Deaths++
	for _, c := range d.Assists {
		r.tally(c).Assists++
	}
	kill := Kill{Victim: d.Victim.Player().ID(), Cause: d.Cause, Hitbox: d.Hitbox}
	if d.Killer != nil {
		kill.Killer = d.Killer.Player().ID()
		r.tally(d.Killer).Kills++
		r.score().Kills[d.Killer.Team()]++
	}
	systems.Send(r.w, nil, kill)
}

func (r *referee) buy(p *systems.Player, b Buy) {
	if phase, _ := r.w.Phase(); phase == Buying && slices.Contains(Perks, b.Perk) {
		p.Character().ApplyEffect(b.Perk, 0)
	}
}

func (r *referee) pickUp(trigger ecs.ID, c *systems.Character, entered bool) {
	for i := range r.medkits {
		if kit := &r.medkits[i]; entered && kit.entity == trigger {
			c.AddAttribute(ability.Health, float32(ecs.Get[Medkit](r.w.Entities(), trigger).Health))
			r.w.Entities().Despawn(trigger)
			*kit = medkit{due: r.w.Elapsed() + restockAfter}
		}
	}
}

func (r *referee) tick() {
	if r.harmless {
		return
	}
	now := r.w.Elapsed()
	for len(r.fallen) > 0 && now-r.fallen[0].at >= RespawnAfter {
		r.respawn(r.fallen[0].character)
		r.fallen = slices.Delete(r.fallen, 0, 1)
	}
	for i := range r.medkits {
		if kit, e := &r.medkits[i], r.w.Entities(); kit.entity == 0 && now >= kit.due {
			kit.entity = e.Spawn()
			ecs.Set(e, kit.entity, components.Transform{Position: level.Pickups()[i].Add(geom.Vec3{Y: 0.6})})
			ecs.Set(e, kit.entity, components.Trigger{HalfSize: geom.Vec3{X: 0.4, Y: 0.4, Z: 0.4}})
			ecs.Set(e, kit.entity, Medkit{Health: 50})
		}
	}
	phase, elapsed := r.w.Phase()
	won := phase == Round && max(r.score().Kills[1], r.score().Kills[2]) >= KillsToWin
	if elapsed >= PhaseLength[phase] || won {
		r.nextPhase(phase)
	}
}

func (r *referee) nextPhase(ended uint8) {
	s := r.score()
	if r.w.SetCombat(ended == Buying); ended == Buying {
		if s.Kills = [3]uint8{}; max(s.Rounds[1], s.Rounds[2]) >= RoundsToWin {
			s.Rounds = [3]uint8{}
		}
		r.w.SetPhase(Round)
		return
	}
	switch {
	case ended == WarmUp:
		s.Kills = [3]uint8{}
		for _, t := range ecs.Each[Tally](r.w.Entities()) {
			*t = Tally{}
		}
	case s.Kills[1] > s.Kills[2]:
		s.Rounds[1]++
	case s.Kills[2] > s.Kills[1]:
		s.Rounds[2]++
	}
	r.w.SetPhase(Buying)
	r.fallen, r.spawned = r.fallen[:0], [3]int{}
	for c := range r.w.Characters() {
		r.respawn(c)
	}
}
