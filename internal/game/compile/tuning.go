package compile

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
)

// A Tunable game has a shape, which the handshake checks, and numbers, which the server
// sends. Both sides make a revision's rules in one way, from their own game and the numbers.

// Tuning is one set of a game's numbers.
type Tuning struct {
	Game  *afterblow.Game
	Rules *rules.Rules
	// Numbers has a float's bits, or an integer.
	Numbers []int64
	// starts has, in the game's own, the first number of each entry and then their count.
	starts []int
}

func (l leaf) bits() int64 {
	switch {
	case l.Kind() == reflect.Float32:
		return int64(int32(math.Float32bits(float32(l.Float()))))
	case l.CanFloat():
		return int64(math.Float64bits(l.Float()))
	case l.CanInt():
		return l.Int()
	}
	return int64(l.Uint())
}

func (l leaf) set(bits int64) {
	switch {
	case l.Kind() == reflect.Float32:
		l.SetFloat(float64(math.Float32frombits(uint32(bits))))
	case l.CanFloat():
		l.SetFloat(math.Float64frombits(uint64(bits)))
	case l.CanInt():
		l.SetInt(bits)
	default:
		l.SetUint(uint64(bits))
	}
}

// numbers parts a Tunable game into its numbers and its shape, which is a line for each fact.
func (c *compiler) numbers() {
	if !c.Tunable {
		return
	}
	c.tuning = &Tuning{Rules: c.Rules}
	mark := func() bool {
		c.tuning.starts = append(c.tuning.starts, len(c.tuning.Numbers))
		return false
	}
	c.tuning.Game = leaves(c.game, mark, func(l leaf) {
		if l.number {
			c.tuning.Numbers, c.shape = append(c.tuning.Numbers, l.bits()), append(c.shape, string(l.path))
		} else if !l.IsZero() {
			c.shape = append(c.shape, fmt.Sprintf("%s: %v", l.path, l.Value))
		}
	})
	mark()
	c.shape = append(c.shape, sorts(c.Rules)...)
	c.require(len(wire.EncodeTuning(0, nil, c.tuning.Numbers)) <= wire.MaxTuningBytes, "it is Tunable, and its numbers take over %d kB", wire.MaxTuningBytes>>10)
}

// sorts lists the facts that follow from numbers, but decide what state a character has.
func sorts(r *rules.Rules) (facts []string) {
	for _, a := range r.Abilities.All {
		if a.Instant {
			facts = append(facts, "abilities."+a.Name+" is instant")
		}
		if a.Timer >= 0 {
			facts = append(facts, "abilities."+a.Name+" has a cooldown")
		}
	}
	for _, e := range r.Effects.All {
		switch e.Duration {
		case 0:
			facts = append(facts, "effects."+e.Name+" is instant")
		case ability.Endless:
			facts = append(facts, "effects."+e.Name+" is endless")
		}
	}
	for _, p := range r.Projectiles.All {
		if engine.Foreseen(p) {
			facts = append(facts, "projectiles."+p.Name+" pushes its shooter predictably")
		}
	}
	for i, k := range r.Kinds.All {
		facts = append(facts, fmt.Sprintf("kinds.%s has the abilities %x", r.Kinds.Names[i], k.Granted))
	}
	return facts
}

// Retuned returns the numbers of another declaration of the game, if it has the same shape.
func (g *Game) Retuned(other *afterblow.Game) (*Tuning, error) {
	if g.Tuning == nil {
		return nil, errors.New("afterblow: the game cannot be retuned: set Game.Tunable, or read it from a kit")
	}
	next, err := New(other)
	if err != nil {
		return nil, err
	}
	if next.Hash != g.Hash {
		return nil, fmt.Errorf("afterblow: that is more than a change of numbers, and needs a restart: %s", difference(g.shape, next.shape))
	}
	t, err := g.Tuned(next.Tuning.Numbers)
	if err == nil && g.Sight.On {
		t.Rules.Moves() // now, so that no tick has to
	}
	return t, err
}

// difference names the first fact that only one shape has.
func difference(was, is []string) string {
	only := func(these, not []string) (string, bool) {
		not = slices.Sorted(slices.Values(not))
		i := slices.IndexFunc(these, func(fact string) bool { _, both := slices.BinarySearch(not, fact); return !both })
		if i < 0 {
			return "", false
		}
		return these[i], true
	}
	if fact, ok := only(is, was); ok {
		path, _, _ := strings.Cut(fact, ": ")
		if slices.ContainsFunc(was, func(old string) bool { return strings.HasPrefix(old, path+": ") }) {
			return fmt.Sprintf("%q has changed", path)
		}
		return fmt.Sprintf("%q is new", fact)
	}
	if fact, ok := only(was, is); ok && is != nil {
		return fmt.Sprintf("%q is gone", fact)
	}
	if is != nil && !slices.Equal(was, is) {
		return "its entries are in another order"
	}
	return "its slots, or something outside its kit, differ"
}

// Tuned returns the game, which is Tunable, with other numbers. On a client they come
// from the server, so they pass every check that a declaration does.
func (g *Game) Tuned(numbers []int64) (*Tuning, error) {
	if slices.Equal(numbers, g.Tuning.Numbers) {
		return g.Tuning, nil
	}
	rest, starts := numbers, g.Tuning.starts
	unchanged := func() bool {
		from, to := starts[0], starts[1]
		rest, starts = numbers[from:to], starts[1:]
		return slices.Equal(rest, g.Tuning.Numbers[from:to])
	}
	t := &Tuning{Numbers: numbers, Game: leaves(g.Tuning.Game, unchanged, func(l leaf) {
		if l.number {
			l.set(rest[0])
			rest = rest[1:]
		}
	})}
	c := newCompiler(t.Game)
	// Whatever kit appends to starts empty. The rest is shared with the game.
	blank := *c.Rules
	*c.Rules = *g.Rules
	c.SlotButtons, c.Attributes, c.Effects, c.Projectiles = blank.SlotButtons, blank.Attributes, blank.Effects, blank.Projectiles
	c.Abilities, c.Kinds, c.Timers, c.Products, c.Stored, c.Slots = blank.Abilities, blank.Kinds, nil, nil, 0, 0
	if c.kit(); c.err == nil && !slices.Equal(sorts(c.Rules), sorts(g.Rules)) {
		c.err = errors.New("afterblow: the numbers change the game's shape")
	}
	if c.err != nil {
		return nil, c.err
	}
	for i := range c.Kinds.All {
		c.Kinds.All[i].Predicted = g.Kinds.All[i].Predicted
	}
	t.Rules = c.Rules
	rehearse(t.Rules, g.Schedule)
	return t, nil
}

// Named visits each number by its path, with a time in seconds.
func (t *Tuning) Named(each func(path string, value float64)) {
	leaves(t.Game, func() bool { return false }, func(l leaf) {
		switch {
		case !l.number:
		case l.CanFloat() && l.Float() == ability.Zero, l.Type() == reflect.TypeFor[time.Duration]() && l.Int() == int64(ability.ZeroTime):
			each(string(l.path), 0)
		case l.Type() == reflect.TypeFor[time.Duration]():
			each(string(l.path), cmp.Or(min(float64(l.Int()), 0), time.Duration(l.Int()).Seconds()))
		case l.Kind() == reflect.Float32: // as it was written: 0.1, not 0.10000000149
			written, _ := strconv.ParseFloat(strconv.FormatFloat(l.Float(), 'g', -1, 32), 64)
			each(string(l.path), written)
		case l.CanFloat():
			each(string(l.path), l.Float())
		default:
			each(string(l.path), float64(l.bits()))
		}
	})
}
