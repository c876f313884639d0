package rules

import "github.com/afterblow/afterblow/components"

// Attribute is a number that characters have.
type Attribute struct {
	Min, Max, Absorbs float32
	Limit             int // another attribute, or -1
	// Limits lists those whose Limit it is.
	Limits []int
	// Place counts through components.Attributes, then those of components.Overflow.
	// Attributes that no kind has both of may share one.
	Place int
}

// Values is one character's attributes.
type Values struct {
	Rules *Rules
	Kind  *Kind
	First *components.Attributes
	More  *components.Overflow // nil in a game that needs none
}

// At returns the arrays that hold an attribute, which the kind must have, and its index in them.
func (v Values) At(i int) (*components.Attributes, int) {
	const page = components.MaxAttributes
	place := v.Rules.Attributes.All[i].Place
	if place < page {
		return v.First, place
	}
	return &v.More.Attributes[place/page-1], place % page
}

// Initial returns what the kind spawns with of an attribute that it has.
func (v Values) Initial(i int) float32 {
	const page = components.MaxAttributes
	place := v.Rules.Attributes.All[i].Place
	if place < page {
		return v.Kind.Initial.Base[place]
	}
	return v.Kind.InitialMore[place/page-1].Base[place%page]
}

// Value returns an attribute, with its bonus and within its limits.
func (v Values) Value(i int) float32 {
	if !v.Kind.Has[i] {
		return v.Clamp(i, 0)
	}
	a, at := v.At(i)
	return v.Clamp(i, a.Base[at]+a.Bonus[at])
}

// Clamp brings a value within an attribute's limits.
func (v Values) Clamp(i int, value float32) float32 {
	def := &v.Rules.Attributes.All[i]
	if def.Limit >= 0 {
		value = min(value, v.Value(def.Limit))
	}
	return min(max(value, def.Min), def.Max)
}
