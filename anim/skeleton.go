package anim

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/base/pose"
)

// skeleton keeps each joint in a slot. Parents come before children, and the joints that hitboxes need come
// first, then those that sockets need, so that the server works on the front of each pose only.
type skeleton struct {
	joints            []Joint
	hitboxes, sockets []Shape

	slots []int       // by joint
	links []pose.Link // by slot
	rest  []pose.Block
	model pose.Transform // from the file's space to model space

	hitboxLinks []pose.Link
	socketLinks [][]pose.Link
	shapeLinks  []pose.Link // for hitboxes and sockets together
}

func (s *skeleton) buildSkeleton(def *Def) error {
	s.joints, s.hitboxes, s.sockets = def.Joints, def.Hitboxes, def.Sockets
	if len(s.joints) == 0 {
		return errors.New("the character has no joints")
	}
	if !sane(def.Scale, def.Facing) || def.Scale < 0 {
		return fmt.Errorf("scale %g and facing %g must be finite, and the scale positive", def.Scale, def.Facing)
	}
	size := orOne(def.Scale)
	s.model = pose.Transform{Rotation: geom.AxisAngle(geom.Vec3{Y: 1}, def.Facing), Scale: geom.Vec3{X: size, Y: size, Z: size}}
	if err := cmp.Or(s.checkJoints(), s.checkShapes("hitboxes", "hitbox", s.hitboxes), s.checkShapes("sockets", "socket", s.sockets)); err != nil {
		return err
	}

	s.slots = slices.Repeat([]int{unplaced}, len(s.joints))
	for _, shape := range s.hitboxes {
		s.place(shape.Joint)
	}
	s.hitboxLinks = s.links
	for _, shape := range s.sockets {
		s.place(shape.Joint)
		s.socketLinks = append(s.socketLinks, s.ancestry(shape.Joint))
	}
	s.shapeLinks = s.links
	s.rest = make([]pose.Block, pose.Blocks(len(s.joints)))
	for i, j := range s.joints {
		s.place(i)
		pose.Set(s.rest, s.slots[i], pose.Transform{Rotation: j.Rotation, Translation: j.Translation, Scale: j.Scale})
	}
	return nil
}

// checkJoints also fills in the defaults.
func (s *skeleton) checkJoints() error {
	reached := make([]int, len(s.joints)) // 1 + the first joint whose walk to the root passed here
	for i := range s.joints {
		j := &s.joints[i]
		if j.Parent != -1 {
			if err := inRange("parent", j.Parent, len(s.joints)); err != nil {
				return fmt.Errorf("%s: %w", label("joint", i, j.Name), err)
			}
		}
		if q := j.Rotation; !sane(q.X, q.Y, q.Z, q.W) || !saneVec(j.Translation) || !saneVec(j.Scale) {
			return fmt.Errorf("%s %s", label("joint", i, j.Name), insane)
		}
		j.Rotation, j.Scale = j.Rotation.Unit(), cmp.Or(j.Scale, geom.Vec3{X: 1, Y: 1, Z: 1})
	}
	for i := range s.joints {
		k := i
		for ; k >= 0 && reached[k] == 0; k = s.joints[k].Parent {
			reached[k] = i + 1
		}
		if k >= 0 && reached[k] == i+1 {
			return fmt.Errorf("%s is its own ancestor: the parents form a cycle", label("joint", k, s.joints[k].Name))
		}
	}
	return nil
}

func saneVec(v geom.Vec3) bool { return sane(v.X, v.Y, v.Z) }

func (s *skeleton) checkShapes(plural, kind string, shapes []Shape) error {
	for i, shape := range shapes {
		if err := inRange("joint", shape.Joint, len(s.joints)); err != nil {
			return fmt.Errorf("%s: %w", label(kind, i, shape.Name), err)
		}
		if !saneVec(shape.A) || !saneVec(shape.B) || !sane(shape.Radius) {
			return fmt.Errorf("%s %s", label(kind, i, shape.Name), insane)
		}
		if shape.Radius < 0 {
			return fmt.Errorf("%s has a negative radius", label(kind, i, shape.Name))
		}
	}
	return checkNames(plural, shapes, func(s Shape) string { return s.Name })
}

const unplaced = -2

// place gives a joint and its ancestors slots, and returns the joint's.
func (s *skeleton) place(joint int) int {
	if joint < 0 {
		return -1
	}
	if s.slots[joint] == unplaced {
		parent := s.place(s.joints[joint].Parent)
		s.slots[joint] = len(s.links)
		s.links = append(s.links, pose.Link{Joint: int16(len(s.links)), Parent: int16(parent)})
	}
	return s.slots[joint]
}

// ancestry returns the links from the root down to a joint.
func (s *skeleton) ancestry(joint int) (links []pose.Link) {
	for slot := s.slots[joint]; slot >= 0; slot = int(s.links[slot].Parent) {
		links = append(links, s.links[slot])
	}
	slices.Reverse(links)
	return links
}

// mask returns 1 for each slot that m picks, or nil for the whole body.
func (s *skeleton) mask(m Mask) ([]pose.Lanes, error) {
	if len(m) == 0 {
		return nil, nil
	}
	lanes := make([]pose.Lanes, len(s.rest))
	at := func(slot int) *float32 { return &lanes[slot/pose.Width][slot%pose.Width] }
	for _, joint := range m {
		if err := inRange("the mask's joint", joint, len(s.joints)); err != nil {
			return nil, err
		}
		*at(s.slots[joint]) = 1
	}
	for slot, link := range s.links {
		if link.Parent >= 0 && *at(int(link.Parent)) == 1 {
			*at(slot) = 1
		}
	}
	return lanes, nil
}
