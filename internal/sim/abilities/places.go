package abilities

import (
	"slices"

	"github.com/afterblow/afterblow/internal/core/rules"
)

// places says where in one of its arrays a character keeps a timer, an effect, or
// what it paid for an ability. In a small game that is at the thing's own index. In a
// large one, things take turns in a few places.
type places struct {
	// keys has, in a large game, the index plus one of what each place holds.
	keys     *[rules.Keyed]uint16
	declared int
}

func (m *Machine) timerPlaces() places {
	if n := len(m.rules.Timers); n <= rules.Direct {
		return places{nil, n}
	}
	return places{&m.Overflow.TimerKeys, len(m.rules.Timers)}
}

func (m *Machine) effectPlaces() places {
	if n := len(m.rules.Effects.All); n <= rules.Direct {
		return places{nil, n}
	}
	return places{&m.Overflow.EffectKeys, len(m.rules.Effects.All)}
}

func (m *Machine) paidPlaces() places {
	if n := len(m.rules.Abilities.All); n <= rules.Direct {
		return places{nil, n}
	}
	return places{&m.Overflow.PaidKeys, len(m.rules.Abilities.All)}
}

// len returns how many places have ever been taken. They fill from the first.
func (p places) len() int {
	if p.keys == nil {
		return p.declared
	}
	if n := slices.Index(p.keys[:], 0); n >= 0 {
		return n
	}
	return len(p.keys)
}

// holder returns the index of what is in a place below len.
func (p places) holder(at int) int {
	if p.keys == nil {
		return at
	}
	// On a client the key comes from the server.
	return min(int(p.keys[at]), p.declared) - 1
}

// find returns the place of a thing, or -1.
func (p places) find(i int) int {
	if p.keys == nil || i < 0 {
		return i
	}
	return slices.Index(p.keys[:], uint16(i+1))
}

// take gives a place to a thing, and reports whether it held another.
func (p places) take(at, i int) (fresh bool) {
	if fresh = p.keys != nil && p.keys[at] != uint16(i+1); fresh {
		p.keys[at] = uint16(i + 1)
	}
	return fresh
}
