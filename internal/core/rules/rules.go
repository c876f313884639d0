// Package rules is a game's declaration after start-up has checked it and
// turned its names into indices. It is only read, and shared between matches.
package rules

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"time"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/base/spell"
	"github.com/afterblow/afterblow/internal/base/walk"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/store"
)

// The indices of the built-in components. The game's own follow.
const (
	Transform = iota
	Animation
	Tags
	Attributes
	Identity
	Motion
	Modifiers
	Cooldowns
	Abilities
	Effects
	Combo
	Clock
	Life
	PlayerState
	MatchState
	Projectile
	Trigger
	PoseHistory
	Body
	Base
	Node
	Blasts
	Parent = store.ParentComponent
)

// Commanded is what only a character's controller has a use for.
var Commanded = store.MaskOf(Motion, Modifiers, Cooldowns, Abilities, Effects, Combo, Clock, Blasts, Life)

// The indices of the built-in attributes, and of the modifiers that the
// framework reads.
const (
	Health = iota
	MoveSpeed
	CooldownFlat
	CooldownPercent

	MoveSpeedModifier    = 0
	CooldownRateModifier = 1
)

// Rules is one game, with one revision of its numbers.
type Rules struct {
	Name, Version       string
	Hash                [32]byte
	TickRate, SendEvery int
	// Tick and Seconds are the length of a tick.
	Tick    anim.Time
	Seconds float32

	// Levels has at least one. Nodes is by components.Node.Number, less one, and
	// Props has the numbers of those that belong to no level.
	Levels Table[Level]
	Nodes  []NodeDef
	Props  Table[uint16]
	// Zones is indexed as Nodes is, or is empty if no node has one. ZoneEffects are the endless effects that they give.
	Zones       []Zone
	ZoneEffects []int
	// Items is the index of the component of that name, or zero in a game with no items.
	Items int

	// Types has that of each component's memory, which is a store.Sized one if it has slices.
	Types  []reflect.Type
	Schema *wire.Schema
	// Predicted is the mask of the components that an owner predicts, on any kind.
	Predicted store.Mask
	// Rewound is that of the game's own that are kept in history.
	Rewound store.Mask

	Axes   []ability.Axis
	Limits wire.CommandLimits

	Tags         Table[struct{}]
	Modifiers    Table[struct{}]
	Attributes   Table[Attribute]
	Abilities    Table[Ability]
	Effects      Table[Effect]
	Projectiles  Table[ability.Projectile]
	Kinds        Table[Kind]
	Messages     []Message
	MessageNames []string // by index of Messages
	Timers       []Timer
	// SlotButtons is the game's ability.Slots.
	SlotButtons Table[ability.Button]
	// Products has each modifier's place in components.Modifiers, or -1 for one that
	// is worked out when it is asked for. Stored is how many have one.
	Products []int
	Stored   int
	// Slots is how many activations can run at once in this game.
	Slots int
	// Listens is true if an event can start or complete any ability.
	Listens bool
	// Triggered are the abilities that have a Trigger, and ByButton those on each button.
	Triggered AbilitySet
	ByButton  [32]AbilitySet
	// Sustains is true if any ability has a Sustain.
	Sustains bool

	Dead, Invulnerable TagList
	// OpenHealth is true if everyone may see it.
	OpenHealth                   bool
	FriendlyFire                 bool
	ProtectionAsSeen             bool
	TradeTicks                   int
	Tolerance                    anim.Time
	ViewDistance, DetailDistance float32
	Sight                        Sight
	KillCamTicks                 int
	// Moves is what Sight must allow for. Only servers work it out.
	Moves func() *Moves

	Tunable bool
	revisions
}

// Sight is an afterblow.Sight.
type Sight struct {
	On, Shared bool
	Margin     float32
	Bearings   int
	SoundGrid  float32
}

// Ticks returns how many ticks cover d. It ignores a microsecond over, so that a
// duration such as time.Second/60 counts as the one tick that it stands for.
func (r *Rules) Ticks(d time.Duration) int {
	d, rate := max(d, time.Microsecond)-time.Microsecond, time.Duration(r.TickRate)
	// The seconds are taken apart, or the product would overflow.
	return int(min(d/time.Second*rate+(d%time.Second*rate+time.Second-1)/time.Second, math.MaxInt32))
}

// Duration returns the length of some ticks.
func (r *Rules) Duration(ticks int) time.Duration {
	return time.Duration(ticks) * time.Second / time.Duration(r.TickRate)
}

// TickOf returns the tick of a snapshot. The product wraps as ticks do.
func (r *Rules) TickOf(snapshot uint32) uint32 { return snapshot * uint32(r.SendEvery) }

// Table is a list of named things.
type Table[T any] struct {
	What  string // "ability", for errors
	Names []string
	All   []T
	Index map[string]int
}

// Add appends a thing and returns its index.
func (t *Table[T]) Add(name string, v T) int {
	if t.Index == nil {
		t.Index = map[string]int{}
	}
	t.Index[name] = len(t.All)
	t.Names, t.All = append(t.Names, name), append(t.All, v)
	return len(t.All) - 1
}

// Must returns the index of a name that a game's code gave at run time.
func (t *Table[T]) Must(name string) int {
	i, ok := t.Index[name]
	if !ok {
		panic(fmt.Sprintf("afterblow: the game declares no %s %q%s", t.What, name, spell.Hint(name, t.Names)))
	}
	return i
}

// Amount is a quantity of an attribute.
type Amount struct {
	Attribute int
	Value     float32
}

// Factor multiplies one modifier key, and each category above it.
type Factor struct {
	Keys  []int
	Value float32
}

// Timer is the cooldown of an ability or of a group.
type Timer struct {
	Charges       int
	Rate          int // a modifier's place
	SurvivesDeath bool
}

// Ability is an ability.Def with its names resolved.
type Ability struct {
	ability.Def
	Index                                 int
	Instant                               bool
	CastTicks, TimeoutTicks, ChannelTicks int
	PulseTime                             anim.Time
	Timer                                 int // or -1
	CooldownTime                          anim.Time
	Costs                                 []Amount
	Factors                               []Factor
	// Blocking includes Interrupting.
	Required, Blocking, Owned, Cancelled, Interrupting TagList
	Defence                                            Defence
	// Carries is a new item's attributes, Held its tags while it is in hand, and Prop its node's number.
	Carries []Amount
	Held    TagList
	Prop    uint16
}

// NewItem returns the state of a new item.
func (a *Ability) NewItem() components.Item {
	item := components.Item{Ability: uint16(a.Index)}
	for i, carried := range a.Carries {
		item.Values.Of[i] = carried.Value
	}
	return item
}

// Defence is an ability.Guard with its names resolved.
type Defence struct {
	// Cos is that of its Arc.
	Cos, Cost  float32
	ParryTicks int
	Stamina    int // an attribute, or -1
	// Broken and Stagger are effects.
	Broken, Stagger []uint16
}

// Effect is an ability.Effect with its names resolved.
type Effect struct {
	ability.Effect
	Ticks                        int
	PeriodTime                   anim.Time
	Adds, Bonuses                []Amount
	Factors                      []Factor
	Granted, Blocking, Dispelled TagList
}

// Kind is a sort of character.
type Kind struct {
	Rig *anim.Rig
	// These are what it spawns with.
	Granted  AbilitySet
	Equipped [components.MaxSlots]uint16
	Initial  []float32 // by Attribute.Place
	// Attributes lists those that it has, and Has says the same by index.
	Attributes []int
	Has        []bool
	// Predicted is the predicted components that it spawns with.
	Predicted store.Mask
	// Montages and Chains are indexed by ability. They hold -1 and nil where
	// the ability has none, or this kind's rig lacks it.
	Montages []int
	Chains   []*Chain
	// Sustained is too, in a game that has any.
	Sustained []Sustained
	// Bounds holds every hitbox at any yaw, so its centre is on the Y axis.
	Bounds geom.Sphere

	// Layer is one bit, and Passes has those of the layers that it walks through.
	Layer, Passes uint64
	PassesAllies  bool

	Still, Solid                  bool
	Jump, Crouch                  ability.Button
	Standing, Crouching           walk.Body
	CrouchSpeed, JumpSpeed        float32
	ClimbSpeed, SwimSpeed, Mantle float32
	Lean, Twist                   float32
	LeanLeft, LeanRight           ability.Button
	GroundGain, AirGain, Gravity  float32 // metres a second, per tick
}

// Body returns the collision shape for a stance.
func (k *Kind) Body(s components.Stance) walk.Body {
	if s == components.Crouching {
		return k.Crouching
	}
	return k.Standing
}

// Eye returns the height of the eye in a stance.
func (k *Kind) Eye(s components.Stance) float32 { return float32(0.9 * k.Body(s).Height) }

// Animated reports whether poses can be evaluated.
func (k *Kind) Animated() bool { return k.Rig != nil && k.Rig.HasClips() }

// Section returns the one that a state is playing, if its rig has that.
func (k *Kind) Section(s *anim.State) (anim.SectionInfo, bool) {
	if k.Rig != nil && s.Montage > 0 && int(s.Montage) <= len(k.Rig.Montages()) {
		if sections := k.Rig.Montages()[s.Montage-1].Sections; int(s.Section) < len(sections) {
			return sections[s.Section], true
		}
	}
	return anim.SectionInfo{}, false
}

// NextSection goes on from the one that is playing, or stops the montage.
func (k *Kind) NextSection(s *anim.State) {
	next := anim.State{Montage: s.Montage, Section: s.Section + 1}
	if _, ok := k.Section(&next); ok && next.Section > 0 {
		k.Rig.Play(s, int(next.Montage-1), int(next.Section))
	} else {
		k.Rig.Stop(s)
	}
}

// Sustained is an ability.Sustain on one rig.
type Sustained struct {
	Section int
	At      anim.Time
}

// Chain is a combo on one rig.
type Chain struct {
	Socket  int
	Buttons ability.Button // all that it listens to, but the ability's own
	Links   []Link
}

// Link is a step of a Chain. Times are in its section.
type Link struct {
	Section             int
	Impact              *ability.Impact
	Strikes             bool
	Length, Hit, HitEnd anim.Time
	Listen, Open, Close anim.Time
	Cancel              anim.Time
	CancelledBy         []int // abilities
	Next                []Branch
	// Buttons are those of the branches that lead to it. Own is true if the ability's own does.
	Buttons ability.Button
	Own     bool
}

// Held returns the buttons that lead to it, given the ability's own.
func (l *Link) Held(own ability.Button) ability.Button {
	if l.Own {
		return l.Buttons | own
	}
	return l.Buttons
}

// Branch leads to another link.
type Branch struct {
	Button   ability.Button // zero for the ability's own
	Link     int
	NeedsHit bool
}

// Message is one of the game's own.
type Message struct {
	Type     reflect.Type
	ToServer bool
}

// MessageIndex returns the index of a message's type, and panics if the game
// did not declare it for that direction.
func (r *Rules) MessageIndex(t reflect.Type, toServer bool) int {
	for i, m := range r.Messages {
		if m == (Message{t, toServer}) {
			return i
		}
	}
	panic(fmt.Sprintf("afterblow: the game declares no message %v in this direction", t))
}

// HitboxName names an event's hitbox on a character of some kind.
func (r *Rules) HitboxName(kind uint8, hitbox uint16) string {
	if int(kind) < len(r.Kinds.All) && hitbox > 0 {
		if rig := r.Kinds.All[kind].Rig; rig != nil && int(hitbox) <= len(rig.Hitboxes()) {
			return rig.Hitboxes()[hitbox-1].Name
		}
	}
	return "body"
}

// Components returns the built-in declarations, in the order of their indices.
func Components() []ecs.Component {
	return []ecs.Component{
		ecs.Predicted[components.Transform]("transform").To(ecs.Everyone),
		ecs.Predicted[components.Animation]("animation").To(ecs.Everyone),
		ecs.Predicted[components.Tags]("tags").To(ecs.Everyone),
		ecs.Predicted[components.Attributes]("attributes").To(ecs.Everyone),
		ecs.Replicated[components.Identity]("identity"),
		ecs.Predicted[components.Motion]("motion"),
		ecs.Predicted[components.Modifiers]("modifiers"),
		ecs.Predicted[components.Cooldowns]("cooldowns"),
		ecs.Predicted[components.Abilities]("abilities"),
		ecs.Predicted[components.Effects]("effects"),
		ecs.Predicted[components.Combo]("combo"),
		ecs.Predicted[components.Clock]("clock"),
		ecs.Predicted[components.Life]("life"),
		ecs.Replicated[components.PlayerState]("player"),
		ecs.Replicated[components.MatchState]("match"),
		ecs.Replicated[components.Projectile]("projectile"),
		ecs.Replicated[components.Trigger]("trigger"),
		ecs.Replicated[components.PoseHistory]("history").To(ecs.ServerOnly),
		ecs.Replicated[components.Body]("afterblow.body"),
		ecs.Predicted[components.Base]("afterblow.base").To(ecs.Everyone),
		ecs.Replicated[components.Node]("afterblow.node"),
		ecs.Predicted[components.Blasts]("afterblow.blasts"),
		ecs.Replicated[ecs.Parent]("afterblow.parent"),
	}
}

// HitboxNumber is the reverse of HitboxName.
func (r *Rules) HitboxNumber(kind uint8, name string) uint16 {
	if int(kind) >= len(r.Kinds.All) || r.Kinds.All[kind].Rig == nil {
		return 0
	}
	return uint16(1 + slices.IndexFunc(r.Kinds.All[kind].Rig.Hitboxes(), func(s anim.Shape) bool { return s.Name == name }))
}

// Blocks reports whether a solid character of this kind and one of another stop each other.
func (k *Kind) Blocks(other *Kind, team, othersTeam uint8) bool {
	allies := team != 0 && team == othersTeam && (k.PassesAllies || other.PassesAllies)
	return other.Solid && k.Passes&other.Layer|other.Passes&k.Layer == 0 && !allies
}
