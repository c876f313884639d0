package main

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/examples/heroes/bot"
	"github.com/afterblow/afterblow/examples/heroes/rules"
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/systems"
	"github.com/afterblow/afterblow/transport"
)

// report is what sim prints.
type report struct {
	// Shots counts those that both sides fired. One that a player fires before it has
	// heard of its own death, or that it is staggered, is Unjudged.
	Shots            int `json:"shots"`
	ShotsSeenHitting int `json:"shots_seen_hitting"`
	// ShotsAgreed met the same characters and hitboxes, at the same points, on both sides.
	ShotsAgreed   int `json:"shots_agreed"`
	ShotsUnjudged int `json:"shots_unjudged"`
	Kills         int `json:"kills"`
	// Uses counts the times that the server ran each ability.
	Uses map[string]int `json:"uses"`
}

// shot names one, and met is something that it met.
type (
	shot struct {
		source     ecs.ID
		generation components.Generation
		index      int
	}
	met struct {
		target ecs.ID
		point  geom.Vec3
		hitbox string
	}
)

// tally has what each shot met, as its shooter drew it and as it was told.
type tally struct{ drawn, judged map[shot][]met }

func (t *tally) watch(f *client.Frame) {
	for _, e := range f.Events {
		if i, ok := e.(client.Impact); ok && i.Kind == systems.ShotAttack && f.Self != nil && i.Source == f.Self.ID() {
			side, s := t.judged, shot{i.Source, i.Generation, i.Index}
			if i.Predicted {
				side = t.drawn
			}
			side[s] = append(side[s], met{i.Target, i.Point, i.Hitbox})
		}
	}
}

// counted makes each ability of a game count its uses on the server.
func counted(g *afterblow.Game) map[string]int {
	uses := map[string]int{}
	g.Abilities = slices.Clone(g.Abilities)
	for i, def := range g.Abilities {
		uses[def.Name] = 0
		g.Abilities[i].Start = ability.Func(func(c ability.Context) {
			if c.Self().(*systems.Character).Player() != nil {
				uses[def.Name]++
			}
			if def.Start != nil {
				def.Start.Do(c)
			}
		})
	}
	return uses
}

func simulate(length time.Duration, link transport.Link, seed uint64) (*report, error) {
	g := rules.New()
	r, t := &report{Uses: counted(g)}, tally{map[shot][]met{}, map[shot][]met{}}
	m, err := gametest.New(gametest.Config{Game: g, Link: link, Seed: seed, Settings: afterblow.Settings{Rewind: systems.OnDemand}})
	if err != nil {
		return nil, err
	}
	players := make([]*gametest.Player, 2*len(rules.Heroes))
	for i := range players {
		if players[i], err = m.Join(fmt.Sprint("Bot ", i+1)); err != nil {
			return nil, err
		}
	}
	end := m.Elapsed() + length
	for i, p := range players {
		b := bot.New(seed<<8 + uint64(i))
		p.OnFrame = func(f *client.Frame) {
			if t.watch(f); m.Elapsed() < end {
				p.Input = b.Play(f)
			} else {
				p.Input.Held = 0
			}
		}
	}
	m.Run(length + 3*link.RTT + 2*time.Second) // until the last verdicts are in
	for s, drawn := range t.drawn {
		judged, ok := t.judged[s]
		if !ok {
			r.ShotsUnjudged++
			continue
		}
		if r.Shots++; slices.Equal(drawn, judged) {
			r.ShotsAgreed++
		}
		if slices.ContainsFunc(drawn, func(m met) bool { return m.target != 0 }) {
			r.ShotsSeenHitting++
		}
	}
	for _, score := range ecs.Each[rules.Score](m.World().Entities()) {
		r.Kills += int(score.Kills)
	}
	if mistakes := m.Mistakes(); len(mistakes) > 0 {
		return nil, errors.New(mistakes[0])
	}
	return r, nil
}
