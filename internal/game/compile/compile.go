// Package compile checks a Game and turns it into rules.
package compile

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/internal/base/spell"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/game/rehearsal"
	"github.com/afterblow/afterblow/systems"
)

// Game is a checked game, which any number of matches and clients may share.
type Game struct {
	*rules.Rules
	Schedule *systems.Schedule
	// Warnings are of what is allowed, but looks like a slip, such as a misspelt tag.
	Warnings []string
	// Tuning is the game's own numbers, or nil unless it is Tunable.
	Tuning *Tuning
	shape  []string
}

// SystemTimes names a state's times, which are in the order of the schedule.
func (g *Game) SystemTimes(times []time.Duration) (named afterblow.SystemTimes) {
	for name := range g.Schedule.All() {
		named = append(named, afterblow.SystemTime{Name: name})
	}
	for i, d := range times {
		named[i].Time = d
	}
	return named
}

// compiler collects mistakes, so that each step can go on without checks.
type compiler struct {
	*rules.Rules
	game       *afterblow.Game
	attributes []ability.Attribute
	places     [][]int // the attributes at each
	schedule   *systems.Schedule
	uses       uses
	// linked has the combos whose steps have been checked, on some rig.
	linked map[*rules.Ability]bool
	partWalk
	warnings []Mistake
	tuning   *Tuning
	shape    []string
	where    string // what is being compiled
	err      error  // the first mistake
	mistakes []Mistake
	// overfull is true once a table is past its limit, which later steps rely on.
	overfull bool
}

// Rules checks a game as New does, and returns its numbers alone.
func Rules(g *afterblow.Game) (*rules.Rules, error) {
	if g == nil {
		return nil, errors.New("afterblow: no Game was given")
	}
	c := newCompiler(g)
	c.compile()
	return c.Rules, c.err
}

// New compiles a game. An error names what is wrong, and where.
func New(g *afterblow.Game) (*Game, error) {
	if g == nil {
		return nil, errors.New("afterblow: no Game was given")
	}
	c := newCompiler(g)
	if c.compile(); c.err != nil {
		return nil, c.err
	}
	rehearse(c.Rules, c.schedule)
	var warnings []string
	for _, w := range c.warnings {
		warnings = append(warnings, w.Where+": "+w.Text)
	}
	return &Game{c.Rules, c.schedule, warnings, c.tuning, c.shape}, nil
}

// rehearse has the rules measure their moves when those are first asked for.
func rehearse(r *rules.Rules, s *systems.Schedule) {
	own := false
	for name, predicted := range s.All() {
		own = own || predicted && !strings.HasPrefix(name, "afterblow.")
	}
	r.Moves = sync.OnceValue(func() *rules.Moves { return rehearsal.Measure(s, r, own) })
}

// Mistake is one thing that is wrong with a game.
type Mistake struct {
	// Where is such as `ability "rifle"`, and may go on with ` on kind "knight"`.
	Where, Text string
	// Values are those that the text quotes. A kit finds the line by them, so a check should quote the one that is wrong.
	Values []any
}

// maxMistakes bounds those that are kept, and the search for the names that they meant.
const maxMistakes = 1000

// Check returns every mistake in a game's attributes, abilities, effects, projectiles and
// kinds, or else the first of any other sort. It also returns the Warnings.
func Check(g *afterblow.Game) (mistakes, warnings []Mistake) {
	c := newCompiler(g)
	c.compile()
	return c.mistakes, c.warnings
}

func newCompiler(g *afterblow.Game) *compiler {
	c := &compiler{game: g, Rules: &rules.Rules{
		Name: g.Name, Version: g.Version, TickRate: cmp.Or(g.TickRate, 128), SendEvery: cmp.Or(g.SendEvery, 2),
		FriendlyFire: g.Combat.FriendlyFire, ProtectionAsSeen: g.Combat.ProtectionAsSeen, ViewDistance: g.ViewDistance, Tunable: g.Tunable,
		DetailDistance: cmp.Or(g.DetailDistance, 20),
		Tolerance:      anim.TimeOf(cmp.Or(g.Combat.CooldownTolerance, 100*time.Millisecond)), Sight: rules.Sight(g.Sight),
	}}
	c.Attributes.What, c.Abilities.What, c.Effects.What = "attribute", "ability", "effect"
	c.Projectiles.What, c.Kinds.What, c.Tags.What, c.Modifiers.What = "projectile", "kind", "tag", "modifier"
	c.SlotButtons.What, c.linked = "slot", map[*rules.Ability]bool{}
	c.partWalk = partWalk{map[reflect.Type]bool{}, map[reference]bool{}}
	return c
}

func (c *compiler) compile() {
	for _, step := range []func(){
		c.timing, c.levels, c.axes, c.builtInNames, c.kit, c.schema, c.messages, c.systems, c.spelling, c.emptyMeters, c.numbers, c.hash,
	} {
		c.where = "Game"
		if step(); c.err != nil {
			return
		}
	}
}

// kit compiles all that a kit file can declare, and goes on past a mistake.
func (c *compiler) kit() {
	for _, step := range []func(){c.slots, c.compileAttributes, c.placeAttributes, c.effects, c.zones, c.projectiles, c.abilities, c.lyingItems, c.placeModifiers, c.kinds} {
		if c.where = "Game"; !c.overfull {
			step()
		}
	}
}

func (c *compiler) require(ok bool, format string, args ...any) bool {
	if !ok && len(c.mistakes) < maxMistakes {
		err := fmt.Errorf(format, args...)
		if c.mistakes = append(c.mistakes, Mistake{c.where, err.Error(), args}); c.err == nil {
			c.err = fmt.Errorf("afterblow: %s: %w", c.where, err)
		}
	}
	return ok
}

// fits requires that a table has room.
func (c *compiler) fits(ok bool, format string, args ...any) {
	c.overfull = c.overfull || !c.require(ok, format, args...)
}

// declare starts on a named thing, and adds it to its table.
func declare[T any](c *compiler, t *rules.Table[T], name string, limit int, v T) *T {
	c.where = fmt.Sprintf("%s %q", t.What, name)
	_, taken := t.Index[name]
	c.require(name != "", "it needs a Name")
	c.require(!taken, "it is declared twice")
	c.fits(len(t.All) < limit, "a game may declare at most %d", limit)
	return &t.All[t.Add(name, v)]
}

// find resolves a name that the thing being compiled refers to.
func find[T any](c *compiler, t *rules.Table[T], name string) int {
	i, ok := t.Index[name]
	if t.What == c.Effects.What {
		c.note(&c.uses.applied, name)
	}
	c.require(ok, "it names the %s %q, which the game does not declare%s", t.What, name, hint(!ok && len(c.mistakes) < maxMistakes/10, name, t.Names))
	return i
}

// hint spares the search for a name that is right.
func hint(wrong bool, name string, known []string) string {
	if !wrong {
		return ""
	}
	return spell.Hint(name, known)
}

// nearest is hint for a name that must be one of a few, however unlike them it is.
func nearest[T any](name string, known []T, nameOf func(T) string) string {
	var names []string
	for _, each := range known {
		names = append(names, nameOf(each))
	}
	if len(names) == 0 || slices.Contains(names, name) {
		return ""
	}
	return fmt.Sprintf("; the nearest is %q", spell.Nearest(name, names))
}

// longest keeps a duration within anim.Time.
const longest = 30 * time.Minute

func (c *compiler) durations(fields string, ds ...time.Duration) {
	for _, d := range ds {
		c.require(d >= 0 && d <= longest, "%s must lie from 0 to 30m0s, not %v", fields, d)
	}
}

func (c *compiler) positive(fields string, vs ...float32) {
	for _, v := range vs {
		c.require(v >= 0 && v <= 1e6, "%s must lie from 0 to a million, not %v", fields, v)
	}
}

func (c *compiler) timing() {
	if !c.require(c.TickRate >= 10 && c.TickRate <= 256, "TickRate must lie from 10 to 256, not %d", c.TickRate) {
		return
	}
	c.require(c.SendEvery >= 1 && c.SendEvery*5 <= c.TickRate, "SendEvery must be at least 1 and give 5 sends a second, not %d", c.SendEvery)
	c.durations("TradeWindow and CooldownTolerance", c.game.Combat.TradeWindow, c.game.Combat.CooldownTolerance)
	c.positive("ViewDistance and Sight.Margin", c.ViewDistance, c.Sight.Margin)
	c.positive("DetailDistance and Sight.SoundGrid", c.DetailDistance, c.Sight.SoundGrid)
	c.Sight.SoundGrid = cmp.Or(c.Sight.SoundGrid, 4)
	c.require(c.Sight.Bearings >= 0 && c.Sight.Bearings <= 64, "Sight.Bearings must lie from 0 to 64, not %d", c.Sight.Bearings)
	c.require(c.game.KillCam >= 0 && c.game.KillCam <= 30*time.Second, "KillCam must lie from 0 to 30s, not %v", c.game.KillCam)
	c.Tick, c.Seconds = anim.TimeOf(c.Duration(1)), 1/float32(c.TickRate)
	c.TradeTicks, c.KillCamTicks = c.Ticks(c.game.Combat.TradeWindow), c.Ticks(c.game.KillCam)
}

func (c *compiler) axes() {
	c.Limits = wire.NewCommandLimits()
	names := rules.Table[struct{}]{What: "axis"}
	for i, a := range c.game.Axes {
		declare(c, &names, a.Name, components.MaxAxes, struct{}{})
		if a.Min == 0 && a.Max == 0 {
			a.Min, a.Max = -1, 1
		}
		a.Step = cmp.Or(a.Step, 1.0/128)
		c.require(a.Min < a.Max && a.Step > 0 && max(-a.Min, a.Max)/a.Step < 1<<23,
			"it needs Min below Max, and a Step that reaches both in 8 million steps")
		if c.err != nil {
			return
		}
		c.Axes = append(c.Axes, a)
		c.Limits.Min[wire.CmdAxes+i] = min(wire.Quantise(a.Min/a.Step), 0)
		c.Limits.Max[wire.CmdAxes+i] = max(wire.Quantise(a.Max/a.Step), 0)
	}
}

func (c *compiler) messages() {
	names := rules.Table[struct{}]{What: "message"}
	for _, m := range c.game.Messages {
		declare(c, &names, m.Name, 1<<16-1, struct{}{})
		err := wire.CheckMessage(m.Type)
		c.require(err == nil, "%w", err)
		message := rules.Message{Type: m.Type, ToServer: m.ToServer}
		for _, earlier := range c.Messages {
			c.require(earlier != message, "its type is already declared in that direction")
		}
		c.Messages, c.MessageNames = append(c.Messages, message), append(c.MessageNames, m.Name)
	}
}

func (c *compiler) systems() {
	if c.schedule, c.err = c.game.Schedule(); c.err != nil {
		c.mistakes = append(c.mistakes, Mistake{Where: c.where, Text: c.err.Error()})
	} else {
		c.replacements()
	}
}
