package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"unsafe"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/store"
)

// part is the integers of one entity that some players get, and the rest do
// not. peers/states.js reads a list of them for each send.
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

// startPeer runs one of the scripts in peers, with more in its environment.
func startPeer(where place, script string, env ...string) (*child, error) {
	peers := filepath.Join("bench", "peers")
	if _, err := os.Stat(filepath.Join(peers, "node_modules", "@colyseus", "core")); err != nil {
		return nil, skipped("it needs the repository's root as its folder, and npm ci --prefix bench/peers")
	}
	cmd := exec.Command("node", filepath.Join(peers, script))
	cmd.Env = append(append(os.Environ(), "NODE_ENV=production"), env...)
	return startCommand(where, cmd)
}

func colyseusBytes() (figure, error) {
	node, err := startPeer(anyCore, "colyseus.js")
	if err != nil {
		return figure{}, err
	}
	defer node.stop()
	s := arenaScene(128, afterblow.Settings{})
	p, err := rehearse(s)
	if err != nil {
		return figure{}, err
	}
	var theirs struct {
		Bytes   float64
		Decoded bool
	}
	if err := node.ask(map[string]any{"Players": s.players, "Sends": p.states()}, &theirs); err != nil {
		return figure{}, err
	} else if !theirs.Decoded {
		return figure{}, errors.New("the peer's clients did not end with the states that it was given")
	}
	bytes := p.of.snapshotBytes()
	return noted(bytes/theirs.Bytes, "%.0f B a snapshot against %.0f B", bytes, theirs.Bytes), nil
}
