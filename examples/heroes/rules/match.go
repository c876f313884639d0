package rules

import (
	"slices"
	"time"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/systems"
)

const (
	respawnTime  = 4 * time.Second
	roundTime    = 3 * time.Minute
	payloadSpeed = 1.5 // metres a second
)

// Score is on each player, and counts its kills, its turrets' and its mines'.
type Score struct{ Kills uint16 }

// Pick is a player's choice of hero.
type Pick struct{ Hero string }

// roster fills the teams evenly, one of each hero, and brings the dead back.
func roster(w *systems.World) func() {
	w.OnRoster(func(p *systems.Player, change systems.RosterChange) {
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
		if slices.Contains(Heroes, pick.Hero) && p.Character().Alive() {
			respawn(w, w.SpawnCharacter(systems.Spawn{Player: p, Kind: pick.Hero}))
		}
	})
	w.OnDeath(func(d systems.Death) {
		if d.Victim != nil && d.Owner != nil && d.Owner.Team() != d.Victim.Team() {
			ecs.Get[Score](w.Entities(), d.Owner.ID()).Kills++
		}
	})
	return func() {
		for c := range w.Characters() {
			life := ecs.Get[components.Life](w.Entities(), c.ID())
			if life.Dead && time.Duration(history.Since(w.Tick(), life.DiedTick))*w.TickTime() >= respawnTime {
				respawn(w, c)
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

// payload rolls while attackers alone are beside it. A round ends as it arrives, or as time runs out.
func payload(w *systems.World) func() {
	var beside []*systems.Character
	w.OnTrigger(func(id ecs.ID, c *systems.Character, entered bool) {
		if !entered && id == w.Named("escort") {
			beside = slices.DeleteFunc(beside, func(other *systems.Character) bool { return other == c })
		} else if entered && id == w.Named("escort") {
			beside = append(beside, c)
		}
	})
	return func() {
		cart := ecs.Get[components.Transform](w.Entities(), w.Named("payload"))
		if len(beside) > 0 && !slices.ContainsFunc(beside, func(c *systems.Character) bool { return c.Team() == Defenders }) {
			cart.Position.Z += payloadSpeed * float32(w.TickTime().Seconds())
		}
		if round, elapsed := w.Phase(); cart.Position.Z >= w.LevelDef().Node("goal").Position.Z || elapsed >= roundTime {
			w.SetPhase(round + 1)
			w.SetLevel("street")
			beside = beside[:0]
			for c := range w.Characters() {
				respawn(w, c)
			}
		}
	}
}
