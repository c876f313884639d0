package ecs

import "reflect"

// Component declares one type of component to a game.
//
// One that is ServerOnly may be of any type. Any
// other is a struct of plain data: booleans, integers, float32, [ID], and
// arrays and structs of those, all exported; anything else is refused at
// start-up, by field name. A field's `net` tag takes comma-separated options:
//
//	step=1/256  a float is held to multiples of this (default 1/1024), within 2^31 steps of zero
//	coarse=4    everyone but the owner gets it with this many low bits rounded away
//	angle       a float in radians, interpolated the short way round
//	stepped     a float that is never interpolated, such as a level of zoom
//	blended     a float that always is
type Component struct {
	// Name appears in errors, corrections and recordings.
	Name       string
	Type       reflect.Type
	Sync       Sync
	Visibility Visibility
	// InHistory is set by Rewound.
	InHistory bool
}

// Sync is how a client's copy of a component follows the server's.
type Sync uint8

// The values of Sync, which the function of the same name describes.
const (
	SyncReplicated Sync = iota
	SyncInterpolated
	SyncPredicted
)

// Visibility is who is sent a value.
type Visibility uint8

// An entity's team and owner are those in its components.Identity.
const (
	Everyone Visibility = iota
	Team                // the owner, and players on the entity's team
	Owner
	ServerOnly
)

// Replicated declares a component that clients see change in steps, at the
// moment that they draw.
func Replicated[T any](name string) Component {
	return Component{Name: name, Type: reflect.TypeFor[T]()}
}

// Interpolated declares a component whose floats clients blend between two
// snapshots.
func Interpolated[T any](name string) Component {
	return Component{Name: name, Type: reflect.TypeFor[T](), Sync: SyncInterpolated}
}

// Predicted declares a component that a character's own client predicts and
// corrects. Every character has it, unless some afterblow.Kind lists it: then
// only the kinds that do. Only the owner sees it unless [Component.To] says
// otherwise. Others then get its floats interpolated, except from one whole
// number to another, which is taken for a count.
//
// Nothing else is predicted. Server code may put one on another entity, where
// it is interpolated, but a predicted system that changes it there is reported.
func Predicted[T any](name string) Component {
	return Component{Name: name, Type: reflect.TypeFor[T](), Sync: SyncPredicted, Visibility: Owner}
}

// Server declares a component that stays on the server, and so may be of any
// type: a path, a map, a behaviour tree. It is not sent or recorded, and a client
// may be built without it. If the type holds pointers, adding one allocates.
func Server[T any](name string) Component {
	return Component{Name: name, Type: reflect.TypeFor[T](), Visibility: ServerOnly}
}

// To returns the declaration with another visibility. It replaces that of
// [Server] too, which makes the component a replicated one.
func (c Component) To(v Visibility) Component {
	c.Visibility = v
	return c
}

// Rewound returns the declaration of a component that the server keeps in history, so that
// systems.Seen can read it as a player saw it. Everyone must be able to see it.
func (c Component) Rewound() Component {
	c.InHistory = true
	return c
}
