package compile

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/internal/base/spell"
	"github.com/afterblow/afterblow/internal/core/rules"
)

// Tags and modifiers are named with no declaration, so a misspelt one only fails to
// match. A game may mean to hold such a name: hence warnings.

// use is a name, and the part of the declaration that holds it.
type use struct{ where, name string }

type uses struct {
	given, asked, scaled, rates, hitboxes, sockets, events []use
	// drained are the attributes that blows wear down, and raised those that something adds to.
	drained, raised []use
	// applied are the effects that some part names.
	applied []use
}

func (c *compiler) note(list *[]use, names ...string) {
	for _, name := range names {
		// Those of one part lie together, at the end.
		u, i := use{c.where, name}, len(*list)
		for i > 0 && (*list)[i-1].where == u.where && (*list)[i-1] != u {
			i--
		}
		if i == 0 || (*list)[i-1] != u {
			*list = append(*list, u)
		}
	}
}

func (c *compiler) warn(u use, format string, args ...any) {
	c.warnings = append(c.warnings, Mistake{u.where, fmt.Sprintf(format, args...), args})
}

// refuse reports a mistake that a stored kit may hold. That must still load, so in a
// Tunable game it is a warning.
func (c *compiler) refuse(u use, format string, args ...any) {
	if c.where = u.where; c.Tunable {
		c.warn(u, format, args...)
	} else {
		c.require(false, format, args...)
	}
}

// withParents returns a dotted name, and each above it.
func withParents(name string) (line []string) {
	for ; name != ""; name = name[:max(strings.LastIndexByte(name, '.'), 0)] {
		line = append(line, name)
	}
	return line
}

func covered(list []use) (names []string) {
	for _, u := range list {
		names = append(names, withParents(u.name)...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (c *compiler) spelling() {
	given := covered(c.uses.given)
	for _, u := range c.uses.asked {
		if u.name != ability.Invulnerable && !slices.Contains(given, u.name) {
			c.warn(u, "it names the tag %q, which nothing grants%s", u.name, spell.Hint(u.name, given))
		}
	}
	// The game's code may read any tag or modifier, so only near misses can be told.
	read := []string{ability.Dead, ability.Invulnerable}
	for _, u := range c.uses.asked {
		if slices.Contains(given, u.name) {
			read = append(read, u.name)
		}
	}
	c.slips("tag", "State.", c.uses.given, read)

	scaled := covered(c.uses.scaled)
	read = []string{ability.MoveSpeedModifier, ability.CooldownRateModifier, ability.FireRateModifier}
	for _, u := range c.uses.rates {
		if slices.Contains(scaled, u.name) {
			read = append(read, u.name)
		} else if !slices.Contains(read, u.name) {
			c.warn(u, "its Rate is the modifier %q, which nothing changes%s", u.name, spell.Hint(u.name, slices.Concat(read, scaled)))
		}
	}
	c.slips("modifier", "Modifier.", c.uses.scaled, read)
	c.eventNames()
	c.shapeNames("hitbox", c.uses.hitboxes, (*anim.Rig).Hitboxes, "body")
	c.shapeNames("socket", c.uses.sockets, (*anim.Rig).Sockets)
}

// slips warns of the names that just miss one that is read, or lack only its usual prefix.
func (c *compiler) slips(what, prefix string, list []use, read []string) {
	slices.Sort(read)
	read = slices.Compact(read)
	for _, u := range list {
		for _, name := range withParents(u.name) {
			if slices.Contains(read, name) {
				break
			}
			meant, ok := spell.Slip(name, read)
			if slices.Contains(read, prefix+name) {
				meant, ok = prefix+u.name, true
			}
			if ok {
				c.warn(u, "nothing in the declaration reads its %s %q; the nearest is %q", what, u.name, meant)
				break
			}
		}
	}
}

// eventNames warns of each Trigger or Await that just misses a notify. Any other, the game's code may emit.
func (c *compiler) eventNames() {
	var notifies []use
	for i, k := range c.Kinds.All {
		if k.Rig != nil && (i == 0 || k.Rig != c.Kinds.All[i-1].Rig) {
			for _, name := range k.Rig.Notifies() {
				notifies = append(notifies, use{name: name})
			}
		}
	}
	known := covered(notifies)
	for _, u := range c.uses.events {
		if meant, ok := spell.Slip(u.name, known); ok && !slices.Contains(known, u.name) {
			c.warn(u, "it waits for the event %q, which is no rig's notify; the nearest is %q", u.name, meant)
		}
	}
}

// emptyMeters warns of a Poise or a Stamina that no character has any of, unless the game's code gives it.
func (c *compiler) emptyMeters() {
	idle := map[string]bool{} // the effects that nothing applies
	for _, name := range c.Effects.Names {
		idle[fmt.Sprintf("effect %q", name)] = true
	}
	for _, u := range c.uses.applied {
		delete(idle, fmt.Sprintf("effect %q", u.name))
	}
	seen := covered(slices.DeleteFunc(c.uses.raised, func(u use) bool { return idle[u.where] }))
	for _, u := range c.uses.drained {
		i := c.Attributes.Index[u.name]
		a := &c.Attributes.All[i]
		if !slices.Contains(seen, u.name) && !slices.ContainsFunc(c.Kinds.All, func(k rules.Kind) bool { return k.Has[i] && k.Initial[a.Place] > a.Min }) {
			c.warn(use{where: fmt.Sprintf("attribute %q", u.name)}, "it starts empty, and neither an action nor an effect that the declaration applies adds to it, so it withstands no blow: give it an Initial")
		}
		seen = append(seen, u.name)
	}
}

// replacements warns of each system that runs on the server alone, in the place of one that clients run too.
func (c *compiler) replacements() {
	builtIn, _ := new(afterblow.Game).Schedule()
	onClients := maps.Collect(builtIn.All())
	for _, s := range c.game.Systems {
		if s.Server != nil && onClients[s.Replaces] {
			c.warn(use{where: fmt.Sprintf("system %q", s.Name)},
				"it is a Server system, but Replaces %q, which clients run too: they now run neither, and will be corrected. Make it Shared or Predicted, as the original is", s.Replaces)
		}
	}
}

// brief warns of a time that is so long for what it is that it was likely meant in milliseconds.
func (c *compiler) brief(field string, d, most time.Duration) {
	if d > most && d <= longest && d%time.Second == 0 {
		c.warn(use{where: c.where}, "its %s lasts %[2]vs: was %[2]vms meant?", field, d.Seconds())
	}
}

// moment is the longest that a parry, a push or a hit-stop is likely to last.
const moment = 10 * time.Second

// shapeNames refuses the hitboxes, or the sockets, that no rig has.
func (c *compiler) shapeNames(what string, list []use, of func(*anim.Rig) []anim.Shape, known ...string) {
	for _, k := range c.Kinds.All {
		if k.Rig != nil {
			for _, shape := range of(k.Rig) {
				known = append(known, shape.Name)
			}
		}
	}
	slices.Sort(known)
	for _, u := range list {
		if !slices.Contains(known, u.name) {
			c.refuse(u, "it names the %s %q, which no kind has%s", what, u.name, spell.Hint(u.name, known))
		}
	}
}
