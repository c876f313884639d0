package main

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/cmd/demo/workload"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/systems"
)

// rosterScene is a match among every fifth hero of fifty, in a game that declares all
// of them or only those. Each hero is a copy of the arena's fighter, with abilities,
// effects, tags, modifiers, attributes and a projectile of its own.
func rosterScene(all bool, length time.Duration) scene {
	const heroes, stride = 50, 5
	g, fighter := workload.Arena(0), workload.Arena(0)
	g.Kinds, g.Abilities, g.Effects, g.Projectiles = nil, nil, nil, nil
	for n := range heroes {
		if all || n%stride == stride-1 {
			hero(fmt.Sprint("Hero", n)).add(g, fighter)
		}
	}
	g.Systems = append(g.Systems, systems.System{Name: "pick", Server: func(w *systems.World) func() {
		picked := -1
		w.OnRoster(func(p *systems.Player, change systems.RosterChange) {
			if change == systems.Joined {
				picked += stride
				w.SpawnCharacter(systems.Spawn{Player: p, Kind: fmt.Sprint("Hero", picked), Position: p.Character().Position()})
			}
		})
		return nil
	}})
	return scene{game: g, players: workload.Squad, player: workload.Soldier, warmUp: 5 * time.Second, length: length}
}

// hero is a name, which it adds to each of the fighter's.
type hero string

func (h hero) name(s string) string { return s + "." + string(h) }

func (h hero) names(list []string) (own []string) {
	for _, s := range list {
		own = append(own, h.name(s))
	}
	return own
}

func (h hero) modifiers(m ability.Modifiers) ability.Modifiers {
	own := ability.Modifiers{}
	for key, factor := range m {
		own[h.name(key)] = factor
	}
	return own
}

func (h hero) impact(i ability.Impact) ability.Impact {
	i.Effects = h.names(i.Effects)
	return i
}

func (h hero) action(a ability.Action) ability.Action {
	switch a := a.(type) {
	case ability.All:
		var own ability.All
		for _, each := range a {
			own = append(own, h.action(each))
		}
		return own
	case ability.Apply:
		return ability.Apply(h.name(string(a)))
	case ability.Launch:
		return ability.Launch(h.name(string(a)))
	}
	return a
}

func (h hero) add(g, fighter *afterblow.Game) {
	energy, rage := h.name("Energy"), h.name("Rage")
	g.Attributes = append(g.Attributes,
		ability.Attribute{Name: energy, Max: 1000, Visibility: ecs.Owner, PerKind: true}, ability.Attribute{Name: rage, Max: 1000, PerKind: true})
	k := fighter.Kinds[0]
	k.Name, k.Attributes, k.Abilities = string(h), ability.Amounts{energy: 1000, rage: 0}, nil
	k.Slots = maps.Clone(k.Slots)
	for slot, held := range k.Slots {
		k.Slots[slot] = h.name(held)
	}
	for _, a := range fighter.Abilities {
		if !slices.Contains(fighter.Kinds[0].Abilities, a.Name) {
			continue
		}
		a.Name, a.Owns, a.While, a.Start, a.Do = h.name(a.Name), h.names(a.Owns), h.modifiers(a.While), h.action(a.Start), h.action(a.Do)
		if a.Cooldown.Time >= time.Second {
			cost := ability.Amounts{energy: 10, rage: -5}
			maps.Copy(cost, a.Cost)
			a.Cost = cost
		}
		if a.Guard != nil {
			a.Guard = new(*a.Guard)
			a.Guard.Broken, a.Guard.Stagger = h.names(a.Guard.Broken), h.names(a.Guard.Stagger)
		}
		if a.Combo != nil {
			a.Combo = new(*a.Combo)
			a.Combo.Steps = slices.Clone(a.Combo.Steps)
			for i := range a.Combo.Steps {
				step := &a.Combo.Steps[i]
				step.Impact, step.CancelledBy = h.impact(step.Impact), h.names(step.CancelledBy)
			}
		}
		g.Abilities, k.Abilities = append(g.Abilities, a), append(k.Abilities, a.Name)
	}
	for _, e := range fighter.Effects {
		e.Name, e.Grants, e.Modifiers = h.name(e.Name), h.names(e.Grants), h.modifiers(e.Modifiers)
		g.Effects = append(g.Effects, e)
	}
	for _, p := range fighter.Projectiles {
		p.Name, p.Impact, p.Splash = h.name(p.Name), h.impact(p.Impact), h.impact(p.Splash)
		g.Projectiles = append(g.Projectiles, p)
	}
	g.Kinds = append(g.Kinds, k)
}

// rosters plays the match in both games, and checks that it was the same match.
func rosters(length time.Duration) (fifty, ten *recording, err error) {
	if fifty, err = record(rosterScene(true, length)); err != nil {
		return nil, nil, err
	}
	if ten, err = record(rosterScene(false, length)); err != nil {
		return nil, nil, err
	}
	if a, b := fifty.after, ten.after; a.Activations != b.Activations || a.Shots != b.Shots || a.Mistakes > 0 {
		err = fmt.Errorf("the matches had %d and %d activations, %d and %d shots, and %d mistakes", a.Activations, b.Activations, a.Shots, b.Shots, a.Mistakes)
	}
	return fifty, ten, err
}

func rosterBytes(length time.Duration) (figure, error) {
	fifty, ten, err := rosters(length)
	if err != nil {
		return figure{}, err
	}
	over, err := fifty.heap()
	if err != nil {
		return figure{}, err
	}
	under, err := ten.heap()
	a, b := fifty.snapshotBytes(), ten.snapshotBytes()
	return noted(a/b, "%.0f B over %.0f B; the matches take %.2f and %.2f MB", a, b, over.value, under.value), err
}

func rosterTick() (figure, error) {
	fifty, ten, err := rosters(20 * time.Second)
	if err != nil {
		return figure{}, err
	}
	return tickRatio(fifty, ten, 31)
}
