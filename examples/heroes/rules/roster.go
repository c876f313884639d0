package rules

import (
	"slices"
	"time"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/systems"
)

const respawnTime = 4 * time.Second

// Score is on each player. Its Kills include those of its turrets and its mines.
type Score struct{ Kills, Deaths uint16 }

// Kill is a line of the feed. It names players, and Killer may be zero.
type Kill struct {
	Killer, Victim ecs.ID
	Cause, Hitbox  string
	// Seconds is how long the victim stays down.
	Seconds uint8
}

// Pick is a player's choice of hero. One who is down gets that hero as it comes back.
type Pick struct{ Hero string }

// roster fills the teams evenly, one of each hero, and brings the dead back.
func roster(w *systems.World) func() {
	picked := map[*systems.Player]string{}
	w.OnRoster(func(p *systems.Player, change systems.RosterChange) {
		if change == systems.Left {
			delete(picked, p)
		}
		if change != systems.Joined {
			return
		}
		var size [Defenders + 1]int
		for c := range w.Characters() {
			size[c.Team()]++
		}
		team := Attackers
		if size[Defenders] < size[Attackers] {
			team = Defenders
		}
		p.SetTeam(team)
		ecs.Set(w.Entities(), p.ID(), Score{})
		respawn(w, w.SpawnCharacter(systems.Spawn{Player: p, Kind: Heroes[size[team]%len(Heroes)]}))
	})
	systems.OnMessage(w, func(p *systems.Player, pick Pick) {
		if slices.Contains(Heroes, pick.Hero) {
			picked[p] = pick.Hero
		}
	})
	w.OnDeath(func(d systems.Death) {
		if d.Victim == nil {
			return
		}
		kill := Kill{Cause: d.Cause, Hitbox: d.Hitbox, Seconds: uint8(respawnTime.Seconds())}
		if d.Owner != nil {
			if kill.Killer = d.Owner.ID(); d.Owner.Team() != d.Victim.Team() {
				ecs.Get[Score](w.Entities(), kill.Killer).Kills++
			}
		}
		if p := d.Victim.Player(); p != nil {
			kill.Victim = p.ID()
			ecs.Get[Score](w.Entities(), kill.Victim).Deaths++
			systems.Send(w, nil, kill)
		}
	})
	return func() {
		for c := range w.Characters() {
			life := ecs.Get[components.Life](w.Entities(), c.ID())
			if life.Dead && time.Duration(history.Since(w.Tick(), life.DiedTick))*w.TickTime() >= respawnTime {
				respawn(w, c)
			}
		}
		for p := range w.Players() {
			if hero, ok := picked[p]; ok && p.Character().Alive() {
				if delete(picked, p); hero != p.Character().Kind() {
					respawn(w, w.SpawnCharacter(systems.Spawn{Player: p, Kind: hero}))
				}
			}
		}
	}
}

func respawn(w *systems.World, c *systems.Character) {
	for _, spawn := range w.LevelDef().Spawns {
		if spawn.Team == c.Team() && spawn.Name == c.Kind() {
			c.Respawn(spawn.Position, spawn.Yaw)
		}
	}
}
