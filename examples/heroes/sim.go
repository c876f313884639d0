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
	"github.com/afterblow/afterblow/gametest/agreement"
	"github.com/afterblow/afterblow/systems"
)

// report is what sim prints.
type report struct {
	agreement.Counts
	// Shots counts those that both sides fired. One that a player fires before it has
	// heard of its own death is Unjudged.
	Shots int `json:"shots"`
	// ShotsAgreed met the same characters and hitboxes, or none, on both sides.
	ShotsAgreed   int `json:"shots_agreed"`
	ShotsUnjudged int `json:"shots_unjudged"`
	Kills         int `json:"kills"`
	// Uses counts the times that the server ran each ability.
	Uses map[string]int `json:"uses"`
}

// shot names one.
type shot struct {
	source     ecs.ID
	generation components.Generation
	index      int
}

// tally has whom each shot struck, by its shooter's own test and by the server's.
type tally struct{ drawn, judged map[shot][]agreement.Hit }

func (t *tally) test(g *afterblow.Game) agreement.ShotTest {
	return func(fired client.Impact, drawn *agreement.Screen) []agreement.Hit {
		hits := struck(g, fired, drawn)
		t.drawn[shot{fired.Source, fired.Generation, fired.Index}] = hits
		return hits
	}
}

func (t *tally) judge(j *systems.Judgement) {
	if j.Kind != systems.ShotAttack {
		return
	}
	s := shot{j.Attacker, j.Generation, j.Index}
	hits := t.judged[s]
	if j.Hit.Target != 0 {
		hits = append(hits, agreement.Hit{Target: j.Hit.Target, Hitbox: j.Hit.Hitbox})
	}
	t.judged[s] = hits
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

func simulate(length time.Duration, config gametest.Config) (*report, error) {
	g, audit := rules.New(), new(agreement.Audit)
	r, t := &report{Uses: counted(g)}, tally{map[shot][]agreement.Hit{}, map[shot][]agreement.Hit{}}
	g.Systems = append(g.Systems, audit.System(), systems.System{Name: "tally", Server: func(w *systems.World) func() {
		w.OnJudge(t.judge)
		return nil
	}})
	config.Game = g
	m, err := gametest.New(config)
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
		b, witness := bot.New(config.Seed<<8+uint64(i)), audit.Witness(t.test(g))
		p.OnFrame = func(f *client.Frame) {
			if witness.Frame(f); m.Elapsed() < end {
				p.Input = b.Play(f)
			} else {
				p.Input.Held = 0
			}
		}
	}
	m.Run(length + 3*config.Link.RTT + 2*time.Second) // until the last verdicts are in
	r.Counts = audit.Counts()
	for s, drawn := range t.drawn {
		judged, ok := t.judged[s]
		if !ok {
			r.ShotsUnjudged++
			continue
		}
		if r.Shots++; slices.Equal(drawn, judged) {
			r.ShotsAgreed++
		}
	}
	for score := range ecs.NewQuery[struct{ *rules.Score }](m.World().Entities()).All() {
		r.Kills += int(score.Kills)
	}
	if mistakes := m.Mistakes(); len(mistakes) > 0 {
		return nil, errors.New(mistakes[0])
	}
	return r, nil
}
