package anim

import (
	"time"

	"github.com/afterblow/afterblow/geom"
)

// Limits on a Def. Build and Load refuse anything past them.
const (
	MaxJoints     = 8192
	MaxClips      = 4096
	MaxLayers     = 6
	MaxClipLength = 10 * time.Minute
	// MaxTableBytes caps a rig's resampled clips and baked paths together.
	MaxTableBytes = 256 << 20
)

// Def is the editable description of a character, which Build turns into a Rig. Joints and clips are
// referred to by index, as their names may be empty or repeat.
type Def struct {
	// Joints may come in any order, and include every ancestor that has a transform.
	Joints []Joint
	// Clips that neither the graph nor a montage uses are left out of the rig. A Def with no graph
	// states and no montages keeps them all, for Evaluator.ClipPose.
	Clips []Clip

	Scale  float32 // from the model's units to metres; 0 means 1
	Facing float32 // radians about +Y (from +Z towards +X) that turn the model to face +Z

	Hitboxes []Shape // at most 255
	Sockets  []Shape // at most 255

	// Params names the game's own parameters, State.Params[3:]. The first three are called
	// "strafe", "forward" and "pitch".
	Params   [3]string
	Graph    Graph
	Montages []Montage // at most 255
	// RootJoint is the joint whose horizontal travel is the root motion of the sections that have it.
	RootJoint int
}

// Joint is a bone at rest, in its parent's space.
type Joint struct {
	Name        string
	Parent      int // index of the parent, or -1
	Translation geom.Vec3
	Rotation    geom.Quat // the zero value means none
	Scale       geom.Vec3 // the zero value means 1, 1, 1
}

// Clip is keyed animation. It runs from its earliest key to its latest; what no track moves stays at rest.
type Clip struct {
	Name   string
	Tracks []Track
	// Notifies, up to 255, are moments such as footfalls, from the clip's first key. One is reported each
	// time that it is passed while the clip is the heaviest in the graph's current state.
	Notifies []NotifyDef `cbor:",omitempty"`
}

// Span returns the times of its first and last keys, in seconds. Each of its tracks must have a key.
func (c Clip) Span() (first, last float32) {
	for i, t := range c.Tracks {
		from, to := t.Times[0], t.Times[len(t.Times)-1]
		if i == 0 {
			first, last = from, to
		}
		first, last = min(first, from), max(last, to)
	}
	return first, last
}

// Track holds the keys of one property of one joint, laid out as in a glTF sampler.
type Track struct {
	Joint         int
	Property      Property
	Interpolation Interpolation
	// Times are in seconds, ascending.
	Times []float32
	// Values holds x, y, z for each key, and w too for a rotation. With CubicSpline each key has three
	// of those: in-tangent, value, out-tangent.
	Values []float32
}

// Property is the part of a joint's transform that a track moves.
type Property uint8

// The properties of a joint.
const (
	Translation Property = iota
	Rotation
	Scale
)

// Interpolation is how a track gets from one key to the next, as glTF defines it.
type Interpolation uint8

// The ways to interpolate.
const (
	Linear Interpolation = iota
	Stepped
	CubicSpline
)

// Shape is a named capsule that follows a joint: a hitbox or a socket.
type Shape struct {
	Name   string
	Joint  int
	A, B   geom.Vec3 // in the joint's own space and units, so every scale above it applies
	Radius float32   // metres; never scaled
}

// Graph decides the pose. Its parts apply in this order: state machine, layers, montage, additive
// layers, aim.
type Graph struct {
	// States holds at most 255; a character starts in the first. With none it stands in its rest pose.
	States []Node
	// Transitions are tried in order. The first that leaves the current state and whose condition holds
	// decides: if it leads to the current state, the character stays there.
	Transitions []Transition // at most 1,024
	Layers      []Layer      // at most MaxLayers
	Aim         Aim
}

// Node is a clip (one sample), a 1D blend space (X is set) or a 2D one (X and Y are). All its samples
// share one phase, so their footfalls stay together.
type Node struct {
	Name    string
	X, Y    string   // parameter names
	Samples []Sample // at most 32
	Once    bool     // hold the last frame instead of looping
}

// Sample places a clip in a node.
type Sample struct {
	Clip int
	X, Y float32 // the parameter values at which this clip alone shows
	Rate float32 // play rate; 0 means 1, and a negative rate plays the clip backwards
}

// Transition cross-fades to another state, which starts from its beginning. The state that is left holds
// its phase as it fades. Here and in layers and montages, a fade lasts two seconds at most.
type Transition struct {
	From []string // state names; empty means any
	To   string
	When Condition
	Fade time.Duration
}

// Condition holds when all its parts do. The zero value always holds.
type Condition struct {
	Set, Clear Flags // flags that must all be set, and all be clear
	Above      []Threshold
	Below      []Threshold
	Finished   bool // the current state plays once and has reached its end
}

// Threshold is a value that a parameter must be strictly above or below.
type Threshold struct {
	Param string
	Value float32
}

// Layer plays a node over some of the joints while a condition holds.
type Layer struct {
	Node Node
	Mask Mask
	When Condition
	Fade time.Duration
	// Additive adds to the pose how the node differs from the first frame of its first clip, as a
	// flinch or a breath does. It turns and moves joints, and does not scale them.
	Additive bool `cbor:",omitempty"`
}

// Mask picks joints: each one listed, with all its descendants. An empty mask picks the whole body.
type Mask []int

// Aim bends the finished pose by the Pitch parameter, with clips, with joints or with both. It fades
// out in the states that Except names.
type Aim struct {
	// Poses are additive: each is the first frame of a clip, at the pitch X. One has X = 0, and the
	// others' joint rotations relative to it are added to the pose.
	Poses []Sample
	// Joints each turn about the character's left-right axis, taking their descendants along.
	Joints []AimJoint
	Except []string
	// Waist is the joint at which the upper body twists and leans. Unset, it is the one of Joints that
	// lies above all the others. A rig with no waist leans from its feet, and does not twist.
	Waist *int `cbor:",omitempty"`
}

// AimJoint turns a joint by a share of the pitch. The shares from the hips to the weapon should sum to 1.
type AimJoint struct {
	Joint int
	Share float32
}

// Montage is animation that gameplay starts and stops, played over the graph.
type Montage struct {
	Name              string
	Mask              Mask
	BlendIn, BlendOut time.Duration // 0 cuts
	Sections          []Section     // 1 to 255
}

// Section is a range of a clip.
type Section struct {
	Name string
	Clip int
	// Start and End are on the clip's own timeline. Start is raised to its first key, and an End of 0
	// means its last.
	Start, End time.Duration
	Rate       float32     // 0 means 1
	Notifies   []NotifyDef // at most 255
	// RootMotion takes Def.RootJoint's horizontal travel out of the pose and reports it from Rig.Advance.
	RootMotion bool
}

// NotifyDef names a moment in a section.
type NotifyDef struct {
	Name string
	At   time.Duration // clip time since the section's start, before its rate applies
}
