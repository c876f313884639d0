package nettest

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/systems"
)

// huddle is some solid characters who are brought together, and then left alone.
type huddle struct {
	players, monsters int
	// placed puts them on one spot. Otherwise the players run at it, among the monsters.
	placed bool
	// walled puts a wall just beside the spot.
	walled bool
}

// part returns how long they overlap once no key is held, how far any goes, and how far any goes after three seconds.
func (h huddle) part(t *testing.T, link gametest.Link, seed uint64) (overlap time.Duration, farthest, late float32, corrections int) {
	game := &afterblow.Game{TickRate: []int{60, 128, 30}[seed%3], Kinds: []afterblow.Kind{{Name: "solid", Movement: afterblow.Movement{Solid: true}}}}
	if h.walled {
		game.Level = must(geom.NewMesh([]geom.Vec3{
			{X: -0.4, Z: -50}, {X: -0.4, Z: 50}, {X: 50, Z: 50}, {X: 50, Z: -50}, {X: -0.4, Y: 3, Z: -50}, {X: -0.4, Y: 3, Z: 50},
		}, []uint32{0, 1, 2, 0, 2, 3, 0, 4, 5, 0, 5, 1}))
	}
	// At 30 Hz and 300 ms, views are older than the default cap.
	settings := afterblow.Settings{RewindCap: time.Second}
	m := must(gametest.New(gametest.Config{Game: game, Settings: settings, Link: link, Seed: seed, FPS: 60, OnMistake: t.Error}))
	w, random := m.World(), rand.New(rand.NewPCG(seed, 1))
	spot := func(within float32) geom.Vec3 {
		at := geom.Vec3{X: within * (2*random.Float32() - 1), Z: within * (2*random.Float32() - 1)}
		if h.walled {
			at.X = max(at.X, -at.X)
		}
		return at
	}
	var players []*gametest.Player
	var all []*systems.Character
	for i := range h.players {
		players = append(players, must(m.Join(fmt.Sprint(i))))
	}
	for p := range w.Players() {
		all = append(all, w.SpawnCharacter(systems.Spawn{Player: p, Position: spot(4)}))
	}
	for range h.monsters {
		all = append(all, w.SpawnCharacter(systems.Spawn{Position: spot(1)}))
	}
	m.Run(time.Second)
	if h.placed {
		for _, c := range all {
			c.Teleport(spot(0.1*float32(seed%4)), 0)
		}
	} else {
		m.RunUntil(time.Duration(500+random.IntN(1500))*time.Millisecond, func() bool {
			for _, p := range players {
				p.Input.Forward = 1
				p.Input.Yaw, _ = p.Frame().Eye.Scale(-1).Angles()
			}
			return false
		})
		for _, p := range players {
			p.Input.Forward = 0
		}
	}
	m.Run(link.RTT) // until the server and the players both know
	before := len(m.Mispredictions())
	var from, settled []geom.Vec3
	for _, c := range all {
		from = append(from, c.Position())
	}
	const step = 50 * time.Millisecond
	for at := step; at <= 4*time.Second; at += step {
		m.Run(step)
		for i, c := range all {
			farthest = max(farthest, c.Position().Sub(from[i]).Len())
			if at == 3*time.Second {
				settled = append(settled, c.Position())
			} else if at > 3*time.Second {
				late = max(late, c.Position().Sub(settled[i]).Len())
			}
			for _, other := range all[:i] {
				if c.Position().Sub(other.Position()).Len() < 0.6 { // of 0.7
					overlap = at
				}
			}
		}
	}
	for _, wrong := range m.Mispredictions()[before:] {
		if !strings.Contains(wrong.String(), "transform.Teleports") {
			corrections++
		}
	}
	return overlap, farthest, late, corrections
}

func TestSolidCharactersWhoOverlapPartAndComeToRest(t *testing.T) {
	for h, longest := range map[huddle]time.Duration{
		{players: 2}:                             1300 * ms,
		{players: 2, placed: true}:               time.Second,
		{players: 2, placed: true, walled: true}: 1500 * ms,
		{players: 1, monsters: 1, placed: true}:  time.Second,
		{players: 4, monsters: 4}:                time.Second,
		{monsters: 8, placed: true}:              time.Second,
		{players: 8}:                             2 * time.Second,
		{players: 8, placed: true}:               2700 * ms,
	} {
		for _, trip := range []time.Duration{30 * ms, 150 * ms, 300 * ms} {
			for seed := range uint64(4) {
				overlap, farthest, late, corrections := h.part(t, gametest.Link{RTT: trip, Jitter: trip / 10, Loss: 0.05}, seed)
				if overlap > longest || farthest > 2.2 || late > 0.05 || corrections > 0 {
					t.Errorf("%+v at %v, seed %d: they overlap for %v and go up to %.2f m, %.2f of it after 3 s, with %d corrections", h, trip, seed, overlap, farthest, late, corrections)
				}
			}
		}
	}
}
