package arena

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/cmd/demo/internal/level"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/nav"
	"github.com/afterblow/afterblow/systems"
)

const (
	// RespawnAfter is how long the dead wait.
	RespawnAfter = 3 * time.Second
	// A kill-cam is asked for once the victim has fallen, and is over before the respawn.
	killCamAfter, killCamLength = 400 * time.Millisecond, 2200 * time.Millisecond
	restockAfter                = 15 * time.Second
	// shieldPasses is the share of damage that gets through a shield.
	shieldPasses = 0.25
)

// BotSubject begins the subject of a bot's ticket.
const BotSubject = "bot "

// IsBot goes by the player's ticket.
func IsBot(p *systems.Player) bool { return strings.HasPrefix(p.Subject(), BotSubject) }

// referee is one match's rules on the server.
type referee struct {
	w         *systems.World
	abilities []ability.Def
	guns      bool
	options   Options
	level     string
	spawned   [3]int // by team
	fallen    []fallen
	medkits   [2]medkit
	// returning are those whom a new round has yet to take back to their spawns, and fresh is true if it begins a match.
	returning []*systems.Character
	fresh     bool
	ground    *level.Map
	// horde is nil unless the match is one.
	horde *horde
	ways  func() (*nav.Meshes, error)
}

type fallen struct {
	character *systems.Character
	at        time.Duration
	// killer is set until the kill-cam has been shown.
	killer *systems.Character
}

type medkit struct {
	entity ecs.ID
	due    time.Duration
}

func newReferee(w *systems.World, g *afterblow.Game, ways func() (*nav.Meshes, error), o Options) *referee {
	r := &referee{w: w, abilities: g.Abilities, guns: hasGuns(g), options: o, level: w.LevelDef().Name, ground: level.Of(w.LevelDef()), ways: ways}
	ecs.Set(w.Entities(), w.Match(), Score{})
	if o.Switchable {
		_, _ = ways() // chooseMode reports any error
	}
	if o.Monsters > 0 {
		ecs.Set(w.Entities(), w.Match(), Horde{Monsters: uint16(o.Monsters)})
		r.newMatch()
	}
	if o.Sight {
		ecs.Set(w.Entities(), w.Match(), Sight{})
	}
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
	if r.horde != nil {
		p.SetTeam(1)
	} else if p.Team() != 1 && p.Team() != 2 {
		p.SetTeam(r.smallerTeam())
	}
	ecs.Set(r.w.Entities(), p.ID(), Tally{})
	at := r.spawn(p.Team())
	r.w.SpawnCharacter(systems.Spawn{Player: p, Position: at.Position, Yaw: at.Yaw})
}

// smallerTeam settles a tie by which has fewer people.
func (r *referee) smallerTeam() uint8 {
	var size, people [256]int
	for c := range r.w.Characters() {
		if size[c.Team()]++; c.Player() != nil && !IsBot(c.Player()) {
			people[c.Team()]++
		}
	}
	if cmp.Or(size[2]-size[1], people[2]-people[1]) < 0 {
		return 2
	}
	return 1
}

func (r *referee) spawn(team uint8) level.Spawn {
	spawns := r.ground.Spawns(int(team))
	r.spawned[team]++
	return spawns[(r.spawned[team]-1)%len(spawns)]
}

func (r *referee) respawn(c *systems.Character) {
	at := r.spawn(c.Team())
	if c.Respawn(at.Position, at.Yaw); r.guns && c.Player() != nil && c.Equipped(Hand) != Rifle {
		c.Equip(Hand, Rifle)
	}
}

func (r *referee) damage(d *systems.Damage) {
	if r.options.Harmless {
		d.Blocked, d.Guarded, d.Parried, d.GuardBroken = true, false, false, false
	}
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
	if d.Killer != nil && d.Killer.Player() == nil {
		d.Killer = nil
	}
	for _, c := range d.Assists {
		if c.Player() != nil {
			r.tally(c).Assists++
		}
	}
	if d.Victim.Player() == nil {
		if r.horde.died(d.Victim); d.Killer != nil {
			r.tally(d.Killer).Kills++
		}
		return
	}
	r.fallen = append(r.fallen, fallen{d.Victim, r.w.Elapsed(), d.Killer})
	r.tally(d.Victim).Deaths++
	kill := Kill{Victim: d.Victim.Player().ID(), Cause: d.Cause, Hitbox: d.Hitbox}
	if d.Killer != nil {
		kill.Killer = d.Killer.Player().ID()
		r.tally(d.Killer).Kills++
		r.score().Kills[d.Killer.Team()]++
	}
	systems.Send(r.w, nil, kill)
}

func (r *referee) buy(p *systems.Player, b Buy) {
	if !slices.Contains(Perks, b.Perk) {
		systems.Send(r.w, p, NoSale{"There is no such perk"})
	} else if phase, _ := r.w.Phase(); phase != Buying {
		systems.Send(r.w, p, NoSale{"Perks are on sale only in the buy phase"})
	} else if stacks, _ := p.Character().Effect(b.Perk); stacks > 0 {
		systems.Send(r.w, p, NoSale{"You have that perk already"})
	} else {
		p.Character().ApplyEffect(b.Perk, 0)
	}
}

func (r *referee) pickUp(trigger ecs.ID, c *systems.Character, entered bool) {
	for i := range r.medkits {
		if kit := &r.medkits[i]; entered && kit.entity == trigger && c.Player() != nil {
			c.AddAttribute(ability.Health, float32(ecs.Get[Medkit](r.w.Entities(), trigger).Health))
			r.w.Entities().Despawn(trigger)
			*kit = medkit{due: r.w.Elapsed() + restockAfter}
		}
	}
}

func (r *referee) tick() {
	if r.horde != nil && r.horde.state() != nil && r.w.LevelDef().Name == r.level {
		r.horde.tick()
	}
	for p := range r.w.Players() {
		if c := p.Character(); c != nil && c.Alive() && r.ground.Fallen(c.Position()) {
			r.respawn(c)
		}
	}
	if r.options.Harmless {
		return
	}
	now := r.w.Elapsed()
	for i := range r.fallen {
		if f := &r.fallen[i]; r.options.KillCam && f.killer != nil && now-f.at >= killCamAfter {
			if p := f.character.Player(); p != nil && !IsBot(p) {
				p.Replay(f.killer, killCamLength)
			}
			f.killer = nil
		}
	}
	for len(r.fallen) > 0 && now-r.fallen[0].at >= RespawnAfter {
		r.respawn(r.fallen[0].character)
		r.fallen = slices.Delete(r.fallen, 0, 1)
	}
	for i := range r.medkits {
		if kit, e := &r.medkits[i], r.w.Entities(); kit.entity == 0 && now >= kit.due {
			kit.entity = e.Spawn()
			ecs.Set(e, kit.entity, components.Transform{Position: r.ground.Pickups()[i].Add(geom.Vec3{Y: 0.6})})
			ecs.Set(e, kit.entity, components.Trigger{HalfSize: geom.Vec3{X: 0.4, Y: 0.4, Z: 0.4}})
			ecs.Set(e, kit.entity, Medkit{Health: 50})
		}
	}
	r.keepTime()
	r.bringBack()
}
