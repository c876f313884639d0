//go:build js

package main

import (
	"fmt"
	"slices"

	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/examples/brawl/rules"
)

// hud is the page's text: the scores, the banner and the state of the link.
type hud struct {
	status, net label
	scores      []score
	// corrections is expected to grow only when someone else shoves this
	// player, and stalled when the page or the link has stood still.
	corrections, stalled int
}

type score struct {
	name, colour string
	fish         uint8
}

func newHUD() *hud { return &hud{status: newLabel("status"), net: newLabel("net")} }

func (h *hud) update(f *client.Frame, stats client.Stats) {
	var scores []score
	for _, p := range f.Players {
		if catch := ecs.Get[rules.Catch](f.Entities, p.ID); catch != nil {
			scores = append(scores, score{p.Name, colour(f, p.ID), catch.Fish})
		}
	}
	slices.SortStableFunc(scores, func(a, b score) int { return int(b.fish) - int(a.fish) })
	if !slices.Equal(scores, h.scores) {
		h.scores = scores
		showScores(scores)
	}

	switch {
	case f.Phase == rules.Won && len(scores) > 0 && scores[0].fish == rules.FishToWin:
		h.status.set(scores[0].name + " wins!")
	case f.Self != nil && !f.Self.Alive():
		h.status.set("Splash!")
	default:
		h.status.set("")
	}

	for _, event := range f.Events {
		if wrong, ok := event.(client.Misprediction); ok {
			window.Get("console").Call("debug", wrong.String())
			if wrong.Stalled {
				h.stalled++
			} else {
				h.corrections++
			}
		}
	}
	h.net.set(fmt.Sprintf("ping: %d ms\ncorrections: %d\nafter stalls: %d", stats.RTT.Milliseconds(), h.corrections, h.stalled))
}

func showScores(scores []score) {
	list := element("scores")
	list.Call("replaceChildren")
	for _, s := range scores {
		row, name, fish := document.Call("createElement", "li"), document.Call("createElement", "bdi"), document.Call("createElement", "b")
		row.Get("style").Set("borderColor", s.colour)
		name.Set("textContent", s.name)
		fish.Set("textContent", fmt.Sprintf("%d / %d", s.fish, rules.FishToWin))
		row.Call("append", name, fish)
		list.Call("append", row)
	}
}
