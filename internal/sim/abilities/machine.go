// Package abilities is the state machine of one character's abilities, cooldowns, effects,
// attributes, tags and combos. It changes only that character's components, and tells its
// Host of whatever reaches further.
package abilities

import (
	"unsafe"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/base/hook"
	"github.com/afterblow/afterblow/internal/base/prefetch"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/store"
)

// Host is the character that a Machine belongs to.
type Host interface {
	// Run runs an action, which may be nil, and which may call back into the Machine.
	Run(action ability.Action, a *rules.Ability, act components.Activation, eventTag string)
	// Refuse tells the character's player. over is the tag or attribute at fault.
	Refuse(a *rules.Ability, g components.Generation, reason ability.Reason, over string)
	// Pulse deals, some times over, one period's damage and healing of the effect in a slot.
	Pulse(e *rules.Effect, times float32, slot int)
	// Completed is told of an activation that has run to its end.
	Completed(a *rules.Ability, g components.Generation, target geom.Vec3)
	// Trading reports whether a dead character's command was made before its player could have known.
	Trading() bool
}

// Match is what the machines of one world share.
type Match struct {
	Rules    *rules.Rules
	Server   bool
	Caller   *hook.Caller
	Counters *engine.Counters
	store    *store.World
	// unknown has the names that the game's code has asked about in vain.
	unknown map[string]bool
	tagSets rules.TagSets
	// bits is room for working out a set of tags.
	bits []uint64
}

// NewMatch returns that of a world whose store has been made.
func NewMatch(core *engine.State) *Match {
	ecs.NewQuery[parts](core.Entities()) // for store.Pin
	return &Match{
		Rules: core.Rules, Server: core.Server, Caller: core.Caller(), Counters: &core.Counters, store: core.Store,
		bits: make([]uint64, (len(core.Rules.Tags.All)+63)/64),
	}
}

// Machine is one character's. It must not be copied once it is bound.
type Machine struct {
	parts
	// rules and kind have the numbers that its commands run under.
	rules *rules.Rules
	kind  *rules.Kind
	// command and input are the host's command in progress, or last run.
	command *wire.Command
	input   *ability.Input
	// branching is the buttons that a combo has taken in this command: a press that chose a
	// branch, or one that is only held and would choose one.
	branching ability.Button
	// choosing is true where the buttons decide what starts, and not the command. started has
	// a bit for each of its presses that has started an ability.
	choosing  bool
	started   uint8
	kindIndex uint8
	// touched is set by whatever may write an attribute.
	touched bool
	// tagSet is Tags.Bits, as they were last seen.
	tagSet components.TagSet
	match  *Match
	host   Host
	row    store.Row
}

type parts struct {
	Attributes *components.Attributes
	Tags       *components.Tags
	Modifiers  *components.Modifiers
	Abilities  *components.Abilities
	Combo      *components.Combo
	cooldowns  *components.Cooldowns
	effects    *components.Effects
	animation  *components.Animation
	clock      *components.Clock
	life       *components.Life
}

// Bind ties the machine to an entity that has a character's components.
func (m *Machine) Bind(match *Match, host Host, h *store.Handle, kind uint8, command *wire.Command, input *ability.Input) {
	m.match, m.host, m.kindIndex, m.command, m.input = match, host, kind, command, input
	store.Pin(match.store, &m.row, &m.parts, h)
	m.useRevision()
}

func (m *Machine) gone() bool { return m.row.Handle() == nil }

// Begin starts the command with some number. With choosing, its buttons decide what starts.
func (m *Machine) Begin(number uint32, choosing bool) {
	m.clock.Command, m.clock.Triggered, m.branching, m.started = number, 0, 0, 0
	if m.choosing = choosing; choosing {
		m.command[wire.CmdActivations], m.command[wire.CmdActivationsHigh] = 0, 0
	}
}

// Reset begins a life, with the initial attributes and with only what survives a death.
func (m *Machine) Reset() {
	m.match.store.Clear(rules.Attributes, unsafe.Pointer(m.Attributes))
	copy(m.Attributes.Base, m.kind.Initial)
	m.touched = true
	m.renewItems()
	m.EndAll()
	for at := range m.timerSlots().len() {
		if !m.timerAt(at).SurvivesDeath {
			m.cooldowns.Timers[at] = components.Cooldown{}
		}
	}
	clear(m.Abilities.Paid)
}

// EndAll ends what a death ends.
func (m *Machine) EndAll() {
	for slot := range m.Abilities.Running {
		m.vacate(slot, true)
	}
	for at, e := range m.lasting() {
		if !e.SurvivesDeath {
			m.effects.Slots[at] = components.Effect{}
		}
	}
	m.derive()
}

// Force gives the character an ability, in every slot too, and starts it whatever the gate would say.
func (m *Machine) Force(a *rules.Ability) {
	m.Abilities.Granted[a.Index/64] |= 1 << (a.Index % 64)
	for slot := range m.equipped() {
		m.Abilities.Equipped[slot] = uint16(a.Index + 1)
	}
	m.activate(a, m.Generation(0), verdict{}, ability.Event{})
}

// ForceDo runs an ability's Do as if it had just completed, some ticks after its start.
func (m *Machine) ForceDo(a *rules.Ability, ticks int) {
	m.host.Run(a.Do, a, components.Activation{
		Generation: m.Generation(0), Started: m.clock.Command - uint32(ticks), Pulses: 1,
		Forward: m.input.Forward, Strafe: m.input.Strafe, Pitch: m.input.Pitch, Target: m.input.Target,
	}, "")
}

// Prefetch asks for what every command touches.
func (m *Machine) Prefetch() {
	prefetch.Value(m.Attributes)
	prefetch.Value(m.Tags)
	prefetch.Value(&m.Combo.Generation)
	prefetch.Value(&m.Modifiers.Products[0])
	prefetch.Slice(m.Abilities.Running[:m.rules.Slots])
}

// Quiet reports whether a command with no button in it would find nothing to do: no ability is
// running, and no effect lasts.
func (m *Machine) Quiet() bool {
	for slot := range m.rules.Slots {
		if m.Abilities.Running[slot].Generation != 0 {
			return false
		}
	}
	for range m.lasting() {
		return false
	}
	return true
}
