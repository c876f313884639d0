package agreement

import (
	"slices"
	"sort"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/systems"
)

// step is one step of a combo as the server ran it.
type step struct {
	act
	section         string
	plays           uint8
	ticks, commands span
}

// ownStep is one as its owner was first shown it. changed is true if it was later shown as another.
type ownStep struct {
	section string
	made    span
	plays   uint8
	changed bool
}

// playCount follows a character's count of montages played. The commands of one frame, or of one tick, are
// seen only at their end, so that is the only trace of a step that is cut short among them.
type playCount struct {
	count uint8
	rises []rise
}

type rise struct {
	commands span
	from, to uint8
}

func (r *playCount) follow(world *ecs.World, id ecs.ID, commands span) {
	was := r.count
	if r.count = ecs.Get[components.Animation](world, id).State.Plays; r.count != was {
		r.rises = append(r.rises, rise{commands, was, r.count})
	}
}

// passed reports whether a play was made among some commands, and none of those was the last of its frame or tick.
func (r *playCount) passed(plays uint8, commands span) bool {
	return slices.ContainsFunc(r.rises, func(k rise) bool {
		return plays-k.from-1 < k.to-k.from && history.Since(commands.first, k.commands.first) >= 0 && history.Since(k.commands.last, commands.last) > 0
	})
}

// sighting is a step of another's combo, when it was first drawn.
type sighting struct {
	tick      uint32
	plays     uint8
	teleports uint8
	section   string
}

// cast is the characters that a frame had.
type cast struct {
	tick uint32
	ids  []ecs.ID
}

func stepOf(world *ecs.World, c *systems.Character) (act, string, bool) {
	now, ok := c.Combo()
	if !ok {
		return act{}, "", false
	}
	return act{c.ID(), ecs.Get[components.Combo](world, c.ID()).Generation, now.Length}, now.Section, true
}

func (k *career) followCombo(w *systems.World, c *systems.Character, command uint32) {
	id, section, ok := stepOf(w.Entities(), c)
	if !ok {
		return
	}
	if len(k.steps) == 0 || k.steps[len(k.steps)-1].act != id {
		k.steps = append(k.steps, step{id, section, k.plays.count, span{first: w.Tick()}, span{first: command}})
	}
	s := &k.steps[len(k.steps)-1]
	s.ticks.last, s.commands.last = w.Tick(), command
}

func (k *career) commandsOf(id act) (span, bool) {
	if i := slices.IndexFunc(k.steps, func(s step) bool { return s.act == id }); i >= 0 {
		return k.steps[i].commands, true
	}
	return span{}, false
}

func (w *Witness) watchCombos(f *client.Frame) {
	w.plays.follow(f.Entities, w.self, w.made)
	if id, section, ok := stepOf(f.Entities, f.Self); ok {
		s, known := w.steps[id]
		if !known {
			s = ownStep{section: section, made: w.made, plays: w.plays.count}
		}
		s.changed = s.changed || s.section != section
		w.steps[id] = s
	}
	now := cast{tick: f.Moment.Tick}
	for i := range f.Characters {
		c := &f.Characters[i]
		if now.ids = append(now.ids, c.ID); c.ID == w.self || c.Montage == "" ||
			!slices.ContainsFunc(f.Game.Abilities, func(d ability.Def) bool { return d.Combo != nil && d.Combo.Montage == c.Montage }) {
			continue
		}
		// A respawn starts the count of plays again, so teleports tell those apart.
		s := sighting{
			drawnAt(f, c).Tick, ecs.Get[components.Animation](f.Entities, c.ID).State.Plays, ecs.Get[components.Transform](f.Entities, c.ID).Teleports, c.Section,
		}
		seen := w.sightings[c.ID]
		if n := len(seen) - 1; n < 0 || seen[n].plays != s.plays || seen[n].section != s.section || seen[n].teleports != s.teleports {
			w.sightings[c.ID] = append(seen, s)
		}
	}
	if n := len(w.casts) - 1; n >= 0 && slices.Equal(w.casts[n].ids, now.ids) {
		now.ids = w.casts[n].ids
	}
	w.casts = append(w.casts, now)
}

// lacked reports whether any frame within some ticks was without a character.
func (w *Witness) lacked(id ecs.ID, ticks span) bool {
	i := sort.Search(len(w.casts), func(i int) bool { return history.Since(w.casts[i].tick, ticks.first) >= 0 })
	for ; i < len(w.casts) && history.Since(ticks.last, w.casts[i].tick) >= 0; i++ {
		if !slices.Contains(w.casts[i].ids, id) {
			return true
		}
	}
	return false
}

// countCombos counts one character's steps on which anyone differs: those that only one of
// the owner and the server ran, those that someone drew with another section or that never
// happened, and long ones that someone missed. A death or a respawn excuses only the owner.
func (a *Audit) countCombos(c *Counts, owner *Witness, late []news) {
	k := a.careers[owner.self]
	count := func(excused bool) {
		if c.ComboMismatches++; !excused {
			c.ComboMismatchesAlive++
		}
	}
	misdrawn := make([]bool, len(k.steps))
	for _, w := range a.witnesses {
		if w != owner {
			for range a.compareSightings(w, owner.self, misdrawn) {
				count(false)
			}
		}
	}
	for i, s := range k.steps {
		if own, shown := owner.steps[s.act]; misdrawn[i] || own.changed || own.section != s.section && (shown || !owner.plays.passed(s.plays, s.commands)) {
			count(!misdrawn[i] && unaware(late, span{s.commands.first, s.commands.first}))
		}
	}
	for id, own := range owner.steps {
		if _, ran := k.commandsOf(id); !ran && !k.plays.passed(own.plays, span{own.made.last, own.made.last}) {
			count(unaware(late, own.made))
		}
	}
}

// compareSightings marks the steps of a character that a witness drew wrongly or missed, and
// returns how many it drew that never happened.
func (a *Audit) compareSightings(w *Witness, id ecs.ID, misdrawn []bool) (invented int) {
	steps := a.careers[id].steps
	seen := make([]bool, len(steps))
	for _, sight := range w.sightings[id] {
		i := len(steps) - 1
		for i >= 0 && (history.Since(steps[i].ticks.first, sight.tick) > 0 || steps[i].plays != sight.plays) {
			i--
		}
		if i < 0 || history.Since(sight.tick, steps[i].ticks.last) > a.tickRate {
			invented++
			continue
		}
		seen[i], misdrawn[i] = true, misdrawn[i] || sight.section != steps[i].section
	}
	for i, s := range steps {
		if !seen[i] && history.Since(s.ticks.last, s.ticks.first) > a.tickRate/2 && !w.lacked(id, s.ticks) {
			misdrawn[i] = true
		}
	}
	return invented
}
