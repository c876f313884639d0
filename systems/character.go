package systems

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/store"
)

// Character is an entity that runs commands. A change made by predicted code,
// to the character that it is handed, happens on both sides at once. Any other
// change belongs on the server, and reaches the owner as a correction.
type Character struct {
	w      *World
	id     ecs.ID
	kind   *rules.Kind
	player *Player
	gone   bool

	// The components, bound again whenever the store moves them.
	transform  *components.Transform
	animation  *components.Animation
	motion     *components.Motion
	identity   *components.Identity
	attributes *components.Attributes
	tags       *components.Tags
	modifiers  *components.Modifiers
	cooldowns  *components.Cooldowns
	abilities  *components.Abilities
	effects    *components.Effects
	combo      *components.Combo
	clock      *components.Clock
	life       *components.Life

	// The command in progress, or last run.
	command  wire.Command
	input    ability.Input
	view     engine.View
	sight    engine.Sight // nil for a monster, which sees the present
	choosing bool
	swung    bool
	started  components.Transform
	flags    anim.Flags
	notifies []anim.Notify

	// The server's own.
	driven    ability.Input
	past      *history.Ring[components.PoseRecord]
	poses     []geom.Capsule // backs the records' hitboxes
	nextPose  int
	stagger   int
	published rules.TagSet
	wounds    []wound

	pointers store.Pointers
}

// Spawn says what character to make, and where.
type Spawn struct {
	// Kind is the game's first by default.
	Kind string
	// Player controls it, in place of any character that it had. Without one
	// it is a monster, which does what Character.Drive says.
	Player *Player
	// Team is a monster's. A player's character is on the player's team.
	Team     uint8
	Position geom.Vec3
	Yaw      float32
}

// SpawnCharacter makes a character, on the server. Despawn it like any entity.
func (w *World) SpawnCharacter(s Spawn) *Character {
	kind := w.rules.Kinds.Must(cmp.Or(s.Kind, w.rules.Kinds.Names[0]))
	if s.Player != nil && s.Player.character != nil {
		w.Entities().Despawn(s.Player.character.id)
	}
	id := ecs.ID(w.core.Store.Spawn(w.rules.Predicted | 1<<rules.Identity | 1<<rules.PoseHistory))
	*engine.Component[components.Identity](w.core, id, rules.Identity) = components.Identity{Team: s.Team, Kind: uint8(kind)}
	c := w.adopt(id)
	c.past, c.stagger = history.NewRing[components.PoseRecord](w.core.HistoryTicks), w.spawned
	c.wounds = make([]wound, 0, 16)
	w.spawned++
	engine.Component[components.PoseHistory](w.core, id, rules.PoseHistory).Records = c.past
	c.abilities.Granted, c.driven.Yaw = c.kind.Granted, s.Yaw
	if p := s.Player; p != nil {
		c.player, c.sight, c.identity.Player, c.clock.Command = p, p.seat, p.id, p.seat.Ran()
		p.character = c
		p.publish()
	}
	c.Respawn(s.Position, s.Yaw)
	c.record()
	return c
}

// Character returns a character, or nil if the entity is gone or is not one.
func (w *World) Character(id ecs.ID) *Character {
	if i, ok := w.search(id); ok && !w.characters[i].gone {
		return w.characters[i]
	}
	return nil
}

func (w *World) search(id ecs.ID) (int, bool) {
	return slices.BinarySearchFunc(w.characters, id, func(c *Character, id ecs.ID) int { return cmp.Compare(c.id, id) })
}

// adopt makes the handle of an entity that has a character's components.
func (w *World) adopt(id ecs.ID) *Character {
	c := &Character{w: w, id: id}
	c.bind()
	c.kind = &w.rules.Kinds.All[c.identity.Kind]
	if !w.core.Server {
		w.characters = w.characters[:0]
	}
	i, _ := w.search(id)
	w.characters = slices.Insert(w.characters, i, c)
	return c
}

func (c *Character) bind() {
	mask := c.w.rules.Predicted | 1<<rules.Identity
	e := c.w.core.Store.Find(uint32(c.id))
	if e.Mask&mask != mask {
		panic(fmt.Sprintf("afterblow: character %d lost a built-in or predicted component", c.id))
	}
	p := &c.pointers
	c.w.core.Store.Locate(e, mask, p)
	c.transform, c.animation = (*components.Transform)(p[rules.Transform]), (*components.Animation)(p[rules.Animation])
	c.motion, c.identity = (*components.Motion)(p[rules.Motion]), (*components.Identity)(p[rules.Identity])
	c.attributes, c.tags = (*components.Attributes)(p[rules.Attributes]), (*components.Tags)(p[rules.Tags])
	c.modifiers, c.cooldowns = (*components.Modifiers)(p[rules.Modifiers]), (*components.Cooldowns)(p[rules.Cooldowns])
	c.abilities, c.effects = (*components.Abilities)(p[rules.Abilities]), (*components.Effects)(p[rules.Effects])
	c.combo, c.clock, c.life = (*components.Combo)(p[rules.Combo]), (*components.Clock)(p[rules.Clock]), (*components.Life)(p[rules.Life])
}

// forget gives a despawning character its own copy of its components, so that
// a handle that the game still holds cannot reach another entity's.
func (w *World) forget(id ecs.ID) {
	c := w.Character(id)
	if c == nil {
		return
	}
	c.gone = true
	c.transform, c.animation, c.motion, c.identity = new(*c.transform), new(*c.animation), new(*c.motion), new(*c.identity)
	c.attributes, c.tags, c.modifiers, c.cooldowns = new(*c.attributes), new(*c.tags), new(*c.modifiers), new(*c.cooldowns)
	c.abilities, c.effects, c.combo, c.clock, c.life = new(*c.abilities), new(*c.effects), new(*c.combo), new(*c.clock), new(*c.life)
	if p := c.player; p != nil {
		p.character = nil
		p.publish()
	}
}

// ID returns the character's entity.
func (c *Character) ID() ecs.ID { return c.id }

// Entities returns the world that the character is in, for package ecs.
func (c *Character) Entities() *ecs.World { return c.w.Entities() }

// Kind returns the name of the character's kind.
func (c *Character) Kind() string { return c.w.rules.Kinds.Names[c.identity.Kind] }

// Player returns who controls the character. It is nil for a monster, and on
// a client.
func (c *Character) Player() *Player { return c.player }

// Team returns the character's team. Zero is none.
func (c *Character) Team() uint8 { return c.identity.Team }

// Alive is false from a death to the respawn, and once the character is despawned.
func (c *Character) Alive() bool { return !c.life.Dead && !c.gone }

// Position returns where the feet are.
func (c *Character) Position() geom.Vec3 { return c.transform.Position }

// Velocity returns what the last move left of it, in metres a second.
func (c *Character) Velocity() geom.Vec3 { return c.motion.Velocity }

// Eye returns where shots start.
func (c *Character) Eye() geom.Vec3 {
	return c.transform.Position.Add(geom.Vec3{Y: c.kind.Eye(c.transform.Stance)})
}

// Teleport moves the character at once, and stops it. Nothing is drawn or hit
// between the two places. The yaw is a wish, which a player's client is told of.
func (c *Character) Teleport(position geom.Vec3, yaw float32) {
	yaw = geom.WrapAngle(yaw)
	c.transform.Position, c.transform.Yaw = position, yaw
	c.transform.Teleports++
	*c.motion = components.Motion{Pitch: c.motion.Pitch, Facing: yaw}
}

// Respawn brings the character, dead or not, to a place with its initial
// attributes. Casts and combos end, as do the cooldowns and effects that do
// not survive death. Granted abilities and the game's own components stay.
func (c *Character) Respawn(position geom.Vec3, yaw float32) {
	*c.life = components.Life{}
	c.endEverything()
	for i, timer := range c.w.rules.Timers {
		if !timer.SurvivesDeath {
			c.cooldowns.Timers[i] = components.Cooldown{}
		}
	}
	c.abilities.Paid = [components.MaxAbilities]components.Generation{}
	c.attributes.Base = c.kind.Initial.Base
	c.transform.Stance, *c.animation, c.wounds = components.Standing, components.Animation{}, c.wounds[:0]
	c.Teleport(position, yaw)
}

// endEverything ends what a death ends.
func (c *Character) endEverything() {
	for slot := range c.abilities.Running {
		c.vacate(slot, true)
	}
	for i := range c.w.rules.Effects.All {
		if !c.w.rules.Effects.All[i].SurvivesDeath {
			c.effects.Slots[i] = components.Effect{}
		}
	}
	c.derive()
}
