package agreement

import (
	"cmp"
	"slices"
	"time"

	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/systems"
)

// Screen is what one frame drew.
type Screen struct {
	Level       string
	Characters  []client.Character
	Bodies      []client.Body
	Projectiles []client.Projectile

	view    client.View
	command uint32
}

// ShotTest is a game's own test of a shot, against the screen that it was aimed on. It
// returns whom the shot struck, nearest first. It should take only the Ray, and what names
// the shot, from the framework's prediction.
type ShotTest func(shot client.Impact, drawn *Screen) []Hit

// Witness notes what one client showed its player.
type Witness struct {
	test ShotTest
	self ecs.ID
	// made is the commands that the latest frame made, or else the last one before it.
	made span
	// screens are those that a command may yet name, oldest first.
	screens []Screen

	attacks     map[attack]seenAttack
	corrections []correction
	refusals    []client.Refusal
	steps       map[act]ownStep
	plays       playCount
	sightings   map[ecs.ID][]sighting
	casts       []cast
	// lag is the most that a character was drawn behind its frame.
	lag      time.Duration
	stagings []staging
}

// seenAttack is what an attack hit, and the commands among which it was made.
type seenAttack struct {
	hits []seenHit
	made span
}

// seenHit is a hit, and the commands among which it was made.
type seenHit struct {
	Hit
	made span
}

// Witness returns one for another player. With a nil test, a shot hits whom its client predicted.
func (a *Audit) Witness(test ShotTest) *Witness {
	w := &Witness{test: test, attacks: map[attack]seenAttack{}, steps: map[act]ownStep{}, sightings: map[ecs.ID][]sighting{}}
	a.witnesses = append(a.witnesses, w)
	return w
}

// Frame notes a frame. It must be given each one, in order.
func (w *Witness) Frame(f *client.Frame) {
	if f.Self == nil {
		return
	}
	w.self = f.Self.ID()
	before := w.made.last
	if command := ecs.Get[components.Clock](f.Entities, w.self).Command; command == before {
		w.made.first = command
	} else {
		w.made = span{before + 1, command}
	}
	w.watchCombos(f)
	for _, e := range f.Events {
		switch e := e.(type) {
		case client.Impact:
			w.impact(e)
		case client.Misprediction:
			if !e.Rerun {
				w.corrections = append(w.corrections, correction{e.Tick, span{e.Command, before}, changesLife(e)})
			}
		case client.Refusal:
			if !e.Local {
				w.refusals = append(w.refusals, e)
			}
		}
	}
	for i := range f.Characters {
		w.lag = max(w.lag, f.Characters[i].Lag)
	}
	w.keepScreen(f)
	w.watchRiders(f)
}

func (w *Witness) impact(e client.Impact) {
	id := attack{act{e.Source, e.Generation, e.Index}, e.Kind}
	seen, known := w.attacks[id]
	switch {
	case !e.Predicted, e.Source != w.self:
	case e.Kind == systems.SwingAttack && e.Target != 0:
		w.attacks[id] = seenAttack{append(seen.hits, seenHit{Hit{e.Target, e.Hitbox}, w.made}), span{cmp.Or(w.steps[id.act].made, w.made).first, w.made.last}}
	case e.Kind == systems.ShotAttack && w.test == nil:
		if e.Target != 0 {
			seen.hits = append(seen.hits, seenHit{Hit{e.Target, e.Hitbox}, w.made})
		}
		w.attacks[id] = seenAttack{seen.hits, w.made}
	case e.Kind == systems.ShotAttack && !known:
		if i := slices.IndexFunc(w.screens, func(s Screen) bool { return s.view == e.View }); i >= 0 {
			for _, h := range w.test(e, &w.screens[i]) {
				seen.hits = append(seen.hits, seenHit{h, w.made})
			}
		}
		w.attacks[id] = seenAttack{seen.hits, w.made}
	}
}

func (w *Witness) keepScreen(f *client.Frame) {
	// A press waits for one command at most, and its frame may be handed back a frame late.
	const frames, commands = 4, 2
	var s Screen
	if len(w.screens) > frames && history.Since(w.made.last, w.screens[0].command) > commands {
		s = w.screens[0]
		w.screens = slices.Delete(w.screens, 0, 1)
	}
	w.screens = append(w.screens, Screen{
		f.Level, append(s.Characters[:0], f.Characters...), append(s.Bodies[:0], f.Bodies...), append(s.Projectiles[:0], f.Projectiles...),
		f.View, w.made.last,
	})
}
