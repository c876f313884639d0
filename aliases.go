package afterblow

import (
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/systems"
)

// The names in this file are those of other packages that every game needs, so that a first game
// imports this one alone. Each is the same thing under either name.

// What a character can do. Package ability has the other actions, and effects, projectiles and combos.
type (
	Ability   = ability.Def
	Button    = ability.Button
	Input     = ability.Input
	Cooldown  = ability.Cooldown
	Modifiers = ability.Modifiers
	Shot      = ability.Shot
	Impact    = ability.Impact
	Heal      = ability.Heal
)

// The attribute and the tag that every character has.
const (
	Health = ability.Health
	Dead   = ability.Dead
)

// A game's rules. Package systems has the other hooks, and package ecs the queries.
type (
	System       = systems.System
	World        = systems.World
	Character    = systems.Character
	Player       = systems.Player
	RosterChange = systems.RosterChange
	Spawn        = systems.Spawn
	Death        = systems.Death
	Component    = ecs.Component
	ID           = ecs.ID
	Vec3         = geom.Vec3
)

// Joined is the change that a new player makes to the roster.
const Joined = systems.Joined

// Replicated is [ecs.Replicated]: it declares a component that clients are sent.
func Replicated[T any](name string) Component { return ecs.Replicated[T](name) }

// Get is [ecs.Get]: it returns an entity's component, or nil.
func Get[T any](w *ecs.World, id ID) *T { return ecs.Get[T](w, id) }

// Set is [ecs.Set]: it adds a component to an entity, or overwrites it.
func Set[T any](w *ecs.World, id ID, value T) { ecs.Set(w, id, value) }
