package game

import (
	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/nav"
	"github.com/afterblow/afterblow/systems"
)

// Hosted returns the game with its rules, which only a server needs.
func Hosted() (*afterblow.Game, error) {
	g, err := New()
	if err != nil {
		return nil, err
	}
	meshes, err := nav.Load(g, nav.Options{Kinds: []string{"monster"}})
	g.Systems = []systems.System{{Name: "rules", Before: ecs.Input, Server: func(w *systems.World) func() {
		crowd := nav.NewCrowd(w, meshes, nav.CrowdOptions{Think: strike})
		homes := map[string]geom.Vec3{"hero": {Z: -6}, "monster": {Z: 6}}
		w.OnRoster(func(p *systems.Player, change systems.RosterChange) {
			if change == systems.Joined {
				p.SetTeam(1)
				hero := w.SpawnCharacter(systems.Spawn{Kind: "hero", Player: p, Position: homes["hero"]})
				monster := w.SpawnCharacter(systems.Spawn{Kind: "monster", Team: 2, Position: homes["monster"]})
				ecs.Set(w.Entities(), monster.ID(), ecs.Parent{ID: p.ID()}) // so it goes when the player does
				crowd.Chase(monster, hero.ID(), 1.2)
			}
		})
		return func() {
			for c := range w.Characters() {
				if !c.Alive() || c.Position().Y < -10 {
					c.Respawn(homes[c.Kind()], 0)
				}
			}
			crowd.Update()
		}
	}}}
	return g, err
}

// strike has a monster swing once it has reached its target.
func strike(_ *systems.Character, s nav.Status, in *ability.Input) {
	if s.State == nav.Arrived {
		in.Pressed = Swing
	}
}
