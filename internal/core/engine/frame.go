package engine

import (
	"math"
	"strings"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
)

// Seen is the inside of a frame.View.
type Seen struct {
	from, to, newest  uint32 // snapshots
	fraction, subTick uint8
	drawn             bool
}

// See returns the view some share of the way between two snapshots, rounded down as a command sends it.
func See(from, to, newest uint32, share float64) Seen {
	return Seen{from: from, to: to, newest: newest, fraction: uint8(min(math.Floor(share*wire.FractionUnits), wire.FractionUnits-1)), drawn: true}
}

// View returns the moment at which the others were drawn.
func (s Seen) View() View {
	return View{From: s.from, To: s.to, Fraction: float32(float32(s.fraction) / wire.FractionUnits)}
}

// Between returns it with the own character some share of the way between its last two commands.
func (s Seen) Between(share float64) Seen {
	s.subTick = uint8(share * wire.FractionUnits)
	return s
}

// SubTick returns the share that Between was given, as a command sends it.
func (s Seen) SubTick() float32 { return float32(s.subTick) / wire.FractionUnits }

// Claim writes it into a command. The newest snapshot is said to be at most so many ahead.
func (s Seen) Claim(cmd *wire.Command, ahead uint32) {
	cmd[wire.CmdViewFrom], cmd[wire.CmdViewSpan] = int32(s.from), int32(s.to-s.from)
	cmd[wire.CmdViewFraction], cmd[wire.CmdSubTick] = int32(s.fraction), int32(s.subTick)
	cmd[wire.CmdViewNewest] = int32(min(s.newest-s.from, ahead))
}

// Traits is the tags and the attributes of a frame's character. A copy stays good after the frame.
type Traits struct {
	Rules *rules.Rules
	// sums has each base plus its bonus, by place.
	sums [rules.MaxAttributes]float32
	// Recorded takes the place of the rest in a recording, which has no Rules.
	Recorded interface {
		Has(tag string) bool
		TagNames() []string
		Attribute(name string) float32
	}
}

// Keep copies a character's attributes.
func (t *Traits) Keep(a *components.Attributes) {
	for i := range min(len(a.Base), len(a.Bonus)) {
		t.sums[i] = a.Base[i] + a.Bonus[i]
	}
}

// Has reports whether a character has a tag, or one under it.
func (t *Traits) Has(tags components.TagSet, tag string) bool {
	if t.Recorded != nil {
		return t.Recorded.Has(tag)
	}
	i, ok := t.Rules.Tags.Index[tag]
	return ok && tags.Has(i)
}

// Under returns the first of a character's tags that has a prefix, or "".
func (t *Traits) Under(tags components.TagSet, prefix string) string {
	var names []string
	if t.Recorded != nil {
		names = t.Recorded.TagNames()
	} else {
		names = t.Rules.Tags.Names
	}
	for _, name := range names {
		if strings.HasPrefix(name, prefix) && t.Has(tags, name) {
			return name
		}
	}
	return ""
}

// Attribute returns one of a character of some kind.
func (t *Traits) Attribute(kind *rules.Kind, name string) float32 {
	if t.Recorded != nil {
		return t.Recorded.Attribute(name)
	}
	var none [rules.MaxAttributes]float32
	values := rules.Values{Rules: t.Rules, Kind: kind, Base: t.sums[:], Bonus: none[:]}
	return values.Value(t.Rules.Attributes.Must(name))
}
