package level

import (
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
)

// Zone gives a tag, an effect or both to the characters inside a node's Trigger. A character
// meets a zone on its own command, where its player saw the zone, so the player predicts it.
type Zone struct {
	// Tag is on a character for exactly as long as the character is inside.
	Tag string
	// Effect names one of the game's. An endless effect lasts as the Tag does. An effect with a
	// duration is applied whenever a character inside lacks it, and runs out by itself.
	// A zone takes away only what a zone gave.
	Effect string
	// For says whom the zone affects, by the node's Team.
	For Side
}

// Side is a set of teams, as seen from a node's Team.
type Side uint8

// Nobody is the ally of a node that has no team.
const (
	Everyone Side = iota
	Allies
	Enemies
)

// The tags of the zones that the built-in movement modes look for.
const (
	// Ladder is an upright box that is thin towards its wall.
	Ladder = "Zone.Ladder"
	// Water is a box whose top is the surface.
	Water = "Zone.Water"
	// Ledge lets a character mantle onto anything up to the top of the box.
	Ledge = "Zone.Ledge"
)

// Place is a zone that a character is inside.
type Place struct {
	ID ecs.ID
	// Pose and HalfSize are its box, as the character's player saw it.
	geom.Pose
	HalfSize geom.Vec3
}

// Top returns the height of the top of an upright zone.
func (p *Place) Top() float32 { return p.Position.Y + p.HalfSize.Y }
