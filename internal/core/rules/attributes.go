package rules

// Attribute is a number that characters have.
type Attribute struct {
	Min, Max, Absorbs float32
	Limit             int // another attribute, or -1
	// Limits lists those whose Limit it is.
	Limits []int
	// Place is its index in components.Attributes. Attributes that no kind has both of may share one.
	Place int
}

// Values is one character's attributes.
type Values struct {
	Rules *Rules
	Kind  *Kind
	// Base and Bonus are by place.
	Base, Bonus []float32
}

// Value returns an attribute, with its bonus and within its limits.
func (v *Values) Value(i int) float32 {
	if !v.Kind.Has[i] {
		return v.Clamp(i, 0)
	}
	at := v.Rules.Attributes.All[i].Place
	return v.Clamp(i, v.Base[at]+v.Bonus[at])
}

// Clamp brings a value within an attribute's limits.
func (v *Values) Clamp(i int, value float32) float32 {
	def := &v.Rules.Attributes.All[i]
	if def.Limit >= 0 {
		value = min(value, v.Value(def.Limit))
	}
	return min(max(value, def.Min), def.Max)
}
