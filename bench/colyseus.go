package main

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"unsafe"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/store"
	"github.com/afterblow/afterblow/systems"
)

// part is the integers of one entity that some players get, and the rest do
// not. peers/colyseus.js reads a list of them for each send.
type part struct {
	Entity uint32
	// Shape is the same for parts that have the same columns.
	Shape int
	// Viewers are indices of players, or nil for everyone.
	Viewers []int
	Row     []int32
}

// states returns what the players are to have after each send.
func (p replay) states() (sends [][]part) {
	core, shapes := p.State(), map[*wire.Layout]int{}
	for !p.over() {
		if p.step(); p.ticks%uint64(core.Rules.SendEvery) != 0 {
			continue
		}
		var parts []part
		for e := range core.Store.All() {
			for audience := range ecs.ServerOnly {
				layout := core.Layouts.Get(e.Mask, audience)
				one := part{Entity: e.ID, Viewers: p.viewers(e, audience), Row: p.added(e, layout, audience)}
				if len(one.Row) == 0 || audience != ecs.Everyone && one.Viewers == nil {
					continue
				}
				if shapes[layout] == 0 {
					shapes[layout] = len(shapes) + 1
				}
				one.Shape = shapes[layout]
				parts = append(parts, one)
			}
		}
		sends = append(sends, parts)
	}
	return sends
}

func (p replay) viewers(e *store.Handle, audience ecs.Visibility) (viewers []int) {
	whose := (*components.Identity)(p.State().Store.Get(e, rules.Identity))
	for i, player := range slices.Collect(p.World().Players()) {
		if whose != nil && (audience == ecs.Owner && whose.Player == player.ID() || audience == ecs.Team && whose.Team == player.Team()) {
			viewers = append(viewers, i)
		}
	}
	return viewers
}

// added returns the columns that an audience gets and no wider one does.
func (p replay) added(e *store.Handle, layout *wire.Layout, audience ecs.Visibility) (added []int32) {
	core, row := p.State(), make([]int32, len(layout.Columns))
	var at store.Pointers
	core.Store.Locate(e, layout.Mask, &at)
	if past := (*components.PoseHistory)(core.Store.Get(e, rules.PoseHistory)); past != nil && audience != ecs.Owner {
		record := past.Records.At(core.Tick)
		at[rules.Transform], at[rules.Animation] = unsafe.Pointer(&record.Transform), unsafe.Pointer(&record.Animation)
	}
	layout.Pack(&at, row)
	for i, c := range layout.Columns {
		if c.Visibility == audience || audience == ecs.Owner && c.Coarse > 0 {
			added = append(added, row[i])
		}
	}
	return added
}

// colyseus returns the figures for bytes and for time.
var colyseus = sync.OnceValues(func() (figures [2]figure, err error) {
	peers := filepath.Join("bench", "peers")
	if _, err := os.Stat(filepath.Join(peers, "node_modules")); err != nil {
		return figures, skipped("it needs the repository's root as its folder, and npm ci --prefix bench/peers")
	}
	// The peer has no events to encode, so ours are dropped.
	var p replay
	s := arenaScene(128, afterblow.Settings{})
	s.game.Systems = append(s.game.Systems, systems.System{Name: "quiet", Before: ecs.Replication, Server: func(w *systems.World) func() {
		return func() {
			if p.host != nil && p.World() == w {
				p.Output().Events = p.Output().Events[:0]
			}
		}
	}})
	if p, err = rehearse(s); err != nil {
		return figures, err
	}
	node, err := start(anyCore, "node", filepath.Join(peers, "colyseus.js"))
	if err != nil {
		return figures, err
	}
	defer node.stop()
	var decoded bool
	if err := node.ask(map[string]any{"Players": s.players, "Sends": p.states()}, &decoded); err != nil {
		return figures, err
	} else if !decoded {
		return figures, errors.New("the peer's clients did not end with the states that it was given")
	}
	r, sends := p.of, float64(p.of.ticks()/p.of.rules.SendEvery)
	var theirs struct{ Bytes, Nanoseconds float64 }
	var times pairs
	for range 15 {
		if err := node.ask("run", &theirs); err != nil {
			return figures, err
		}
		if p, err = r.replay(); err != nil {
			return figures, err
		}
		runtime.GC()
		before := p.Stats().StageTime
		cpu := timed(p.finish)
		times.add(cpu*share(before, p.Stats().StageTime, ecs.Replication)/sends, theirs.Nanoseconds)
	}
	bytes := r.snapshotBytes()
	return [2]figure{
		noted(bytes/theirs.Bytes, "%.0f B a snapshot against %.0f B", bytes, theirs.Bytes),
		noted(median(times.ratios), "%.1f µs a send to ten players against %.1f µs", median(times.over)/1e3, median(times.under)/1e3),
	}, nil
})

func againstColyseus(which int) func() (figure, error) {
	return func() (figure, error) {
		figures, err := colyseus()
		return figures[which], err
	}
}
