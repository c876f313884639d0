package abilities

import "slices"

// slots says which element of a component holds a timer, an effect, or what was paid for an
// ability. Without keys that is the one at the thing's own index.
type slots struct {
	keys     []uint16
	declared int
}

func (m *Machine) timerSlots() slots  { return slots{m.cooldowns.Keys, len(m.rules.Timers)} }
func (m *Machine) effectSlots() slots { return slots{m.effects.Keys, len(m.rules.Effects.All)} }
func (m *Machine) paidSlots() slots   { return slots{m.Abilities.PaidKeys, len(m.rules.Abilities.All)} }

// len returns how many have ever been taken. They fill from the first.
func (s slots) len() int {
	if len(s.keys) == 0 {
		return s.declared
	}
	if n := slices.Index(s.keys, 0); n >= 0 {
		return n
	}
	return len(s.keys)
}

// holder returns the index of what is in a slot below len.
func (s slots) holder(at int) int {
	if len(s.keys) == 0 {
		return at
	}
	// On a client the key comes from the server.
	return min(int(s.keys[at]), s.declared) - 1
}

// find returns the slot of a thing, or -1.
func (s slots) find(i int) int {
	if len(s.keys) == 0 || i < 0 {
		return i
	}
	return slices.Index(s.keys, uint16(i+1))
}

// take gives a slot to a thing, and reports whether it held another.
func (s slots) take(at, i int) (fresh bool) {
	if fresh = len(s.keys) > 0 && s.keys[at] != uint16(i+1); fresh {
		s.keys[at] = uint16(i + 1)
	}
	return fresh
}
