package main

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/cmd/demo/workload"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/systems"
)

// gunfightScene has ten players in the open, who never let go of the trigger.
func gunfightScene(mode systems.RewindMode, every int) scene {
	s := arenaScene(128, afterblow.Settings{Rewind: mode, Every: every})
	s.game, s.player = workload.Gunfight(), workload.Gunner
	return s
}

func evaluations(s scene) (figure, error) {
	r, err := record(s)
	if err != nil {
		return figure{}, err
	}
	rate := float64(r.after.Shots-r.before.Shots) / s.length.Seconds() / float64(s.players)
	if rate < 9.5 {
		return figure{}, fmt.Errorf("the players fired only %.1f shots a second", rate)
	}
	return noted(r.evaluated(), "at %.1f shots a second each", rate), nil
}

// evaluated returns the pose evaluations for each character and tick.
func (r *recording) evaluated() float64 {
	return float64(r.after.PoseEvaluations-r.before.PoseEvaluations) / float64(r.ticks()*r.players)
}

// rewindPrune stops a fight among 100 now and then, and times the shot that
// each player is aiming, from the lookup of its view to the hit.
func rewindPrune() (figure, error) {
	s := gunfightScene(systems.OnDemand, 0)
	s.monsters, s.arenas, s.length = 100-s.players, 1, 8*time.Second
	p, err := rehearse(s)
	if err != nil {
		return figure{}, err
	}
	const repeats = 20
	var hits [2][]ability.Hit
	volley := func(unpruned bool, hits *[]ability.Hit) float64 {
		p.State().Unpruned = unpruned
		return timed(func() {
			for range repeats {
				*hits = (*hits)[:0]
				for c := range p.World().Characters() {
					if c.Player() != nil {
						*hits = append(*hits, c.Rewind().Find(ability.Query{Origin: c.Eye(), Direction: c.Input().Aim(), Range: 100})...)
					}
				}
			}
		}) / float64(repeats*s.players)
	}
	var costs pairs
	for !p.over() {
		if p.step(); p.ticks%16 == 0 {
			costs.add(volley(true, &hits[0]), volley(false, &hits[1]))
			if !slices.Equal(hits[0], hits[1]) {
				return figure{}, errors.New("pruning changed a hit")
			}
		}
	}
	return noted(median(costs.ratios), "%.1f µs over %.1f µs", median(costs.over)/1e3, median(costs.under)/1e3), nil
}

func rewindTable() ([][]string, error) {
	cells := [][]string{{"Mode", "Evaluations per character and tick", "Animation, µs", "Rewind, µs", "Tick, µs", "Tick p99, µs"}}
	modes := []afterblow.Settings{{Rewind: systems.OnDemand}, {Every: 1}, {Every: 2}, {Every: 4}, {Every: 8}, {Every: 25}, {Rewind: systems.Capsule}}
	var scenes []scene
	for _, m := range modes {
		scenes = append(scenes, gunfightScene(m.Rewind, m.Every))
	}
	all, err := profiles(scenes)
	for _, p := range all {
		cells = append(cells, []string{
			modeName(p.settings), fmt.Sprintf("%.3f", p.evaluated()),
			tenths(mean(p.stages[ecs.Animation])), tenths(mean(p.stages[ecs.Rewind])), tenths(mean(p.whole)), tenths(quantile(p.whole, 0.99)),
		})
	}
	return cells, err
}

func modeName(s afterblow.Settings) string {
	if s.Rewind == systems.EveryNth || s.Rewind == 0 && s.Every > 0 {
		return fmt.Sprintf("Every Nth, N = %d", s.Every)
	}
	return map[systems.RewindMode]string{systems.OnDemand: "On demand", systems.Capsule: "Capsule"}[s.Rewind]
}
