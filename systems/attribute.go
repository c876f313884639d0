package systems

// Attribute returns the value of an attribute, with the bonuses of effects.
func (c *Character) Attribute(name string) float32 { return c.value(c.w.rules.Attributes.Must(name)) }

// AddAttribute changes an attribute, within its limits. Health taken this way
// passes no hook, but can still kill.
func (c *Character) AddAttribute(name string, amount float32) {
	c.add(c.w.rules.Attributes.Must(name), amount)
}

func (c *Character) value(attribute int) float32 { return c.w.rules.Value(c.attributes, attribute) }

// add moves the base by as much as the value can move, so that nothing is
// stored up beyond a limit and a bonus can be spent.
func (c *Character) add(attribute int, amount float32) {
	if amount == amount { // not NaN
		c.attributes.Base[attribute] = c.w.rules.Clamp(c.attributes, attribute, c.value(attribute)+amount) - c.attributes.Bonus[attribute]
	}
}
