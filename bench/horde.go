package main

import (
	"errors"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/cmd/demo/workload"
)

// hordeTick is the whole tick of the demo's horde for each of its monsters, over the arena's for each of
// its players. The four bots' own cost counts against the monsters.
func hordeTick() (figure, error) {
	const monsters = 1000
	horde, err := record(scene{game: workload.Horde(monsters), players: 4, player: workload.Bot, warmUp: 15 * time.Second, length: 5 * time.Second})
	if err != nil {
		return figure{}, err
	}
	arena, err := record(arenaScene(128, afterblow.Settings{}))
	if err != nil {
		return figure{}, err
	}
	ratio, err := tickRatio(horde, arena, 3)
	allocations, other := horde.allocations()
	if err = errors.Join(err, other); err != nil {
		return figure{}, err
	}
	return noted(ratio.value*workload.Squad/monsters, "%s for ten players; allocations: %s", ratio.note, allocations.note), nil
}
