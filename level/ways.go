package level

import "github.com/afterblow/afterblow/geom"

// Area names the ground within a box, so that pathfinding can prefer or avoid it. Where
// two overlap, the later counts.
type Area struct {
	// Name may be shared by many, as "mud" or "road" is.
	Name               string
	Position, HalfSize geom.Vec3
	Yaw                float32
	// Cost is how many metres of ordinary ground a metre of it counts as. Unset, it is one.
	Cost float32
}

// Link is a way between two places on the ground, for pathfinding.
type Link struct {
	Name     string
	Kind     LinkKind
	From, To geom.Vec3
	// OneWay forbids going from To to From.
	OneWay bool
	// Body names the node that carries those who take a Lift.
	Body string
	// Cost is how many metres of walking it counts as, on top of its length.
	Cost float32
}

// LinkKind says how a link is crossed.
type LinkKind uint8

const (
	// Walk goes straight from one end to the other, as over a plank that is too narrow to be found.
	Walk LinkKind = iota
	// Drop steps off an edge. It is always one way.
	Drop
	// Jump is only for those that can.
	Jump
	// Lift waits for a body, rides it, and steps off. The body may move sideways too.
	Lift
	// Climb goes up or down a Ladder. Package nav makes one for each ladder by itself.
	Climb
)

// LinkKinds has the name of each kind.
var LinkKinds = [...]string{Walk: "walk", Drop: "drop", Jump: "jump", Lift: "lift", Climb: "climb"}
