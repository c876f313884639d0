package importer

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/geom"
)

// creature is a model of boxes, each on a joint of its own, with one clip.
type creature struct {
	*fixture
	origins []geom.Vec3
	// corners has eight for each joint.
	corners            []geom.Vec3
	channels, samplers []object
}

// limb adds a joint at a point, with a box from there to another. It swings by an angle.
func (c *creature) limb(name string, parent int, from, to geom.Vec3, girth, swing float32) int {
	local := from
	if parent >= 0 {
		local = from.Sub(c.origins[parent])
		children, _ := c.at("nodes", parent)["children"].([]int)
		c.at("nodes", parent)["children"] = append(children, len(c.origins))
	}
	node := c.add("nodes", object{"name": name, "translation": []float32{local.X, local.Y, local.Z}})
	c.origins = append(c.origins, from)
	side := to.Sub(from).Unit().Cross(geom.Vec3{X: 1})
	for i := range 8 {
		corner := geom.Vec3{X: float32(i&1) - 0.5}.Add(side.Scale(float32(i>>1&1) - 0.5)).Scale(girth)
		c.corners = append(c.corners, from.Lerp(to, float32(i>>2)).Add(corner))
	}
	q := geom.AxisAngle(geom.Vec3{X: 1}, swing)
	c.channels = append(c.channels, object{"sampler": node, "target": object{"node": node, "path": "rotation"}})
	c.samplers = append(c.samplers, object{"input": c.floats("SCALAR", 0, 0.5, 1), "output": c.floats("VEC4", 0, 0, 0, 1, q.X, q.Y, q.Z, q.W, 0, 0, 0, 1)})
	return node
}

func (c *creature) guess(t *testing.T) *Draft {
	var joints []int
	var inverses, positions, weights []float32
	var slots []uint8
	for node, o := range c.origins {
		joints, inverses = append(joints, node), append(inverses, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -o.X, -o.Y, -o.Z, 1)
	}
	for i, p := range c.corners {
		positions, slots, weights = append(positions, p.X, p.Y, p.Z), append(slots, uint8(i/8), 0, 0, 0), append(weights, 1, 0, 0, 0)
	}
	attributes := object{"POSITION": c.floats("VEC3", positions...), "JOINTS_0": c.accessor("VEC4", 5121, len(c.corners), slots), "WEIGHTS_0": c.floats("VEC4", weights...)}
	c.add("nodes", object{
		"skin": c.add("skins", object{"joints": joints, "inverseBindMatrices": c.floats("MAT4", inverses...)}),
		"mesh": c.add("meshes", object{"primitives": []object{{"attributes": attributes}}}),
	})
	c.add("animations", object{"name": "idle", "channels": c.channels, "samplers": c.samplers})
	return must(Guess(save(t, t.TempDir(), "m.glb", c.glb())))
}

// outside returns the furthest that any vertex gets from all the hitboxes, in the clip.
func (c *creature) outside(rig *anim.Rig) (worst float32) {
	e, poses := rig.NewEvaluator(), make([]anim.JointPose, len(rig.Joints()))
	var s anim.State
	for range 20 {
		rig.Advance(&s, 0, anim.Second/20)
		e.Joints(&s, &s, 0, poses)
		for i, corner := range c.corners {
			p, local, least := poses[i/8], corner.Sub(c.origins[i/8]), float32(9)
			at := p.Position.Add(p.Axes[0].Scale(local.X)).Add(p.Axes[1].Scale(local.Y)).Add(p.Axes[2].Scale(local.Z))
			for _, h := range hitboxes(rig, s) {
				least = min(least, h.Closest(at).Sub(at).Len()-h.Radius)
			}
			worst = max(worst, least)
		}
	}
	return worst
}

// beast is 1.8 m tall, with a pair of legs for each name. Neighbours swing opposite ways.
func beast(swing float32, pairs ...string) *creature {
	c := &creature{fixture: newFixture()}
	c.limb("spine", -1, geom.Vec3{Y: 1.2, Z: -0.8}, geom.Vec3{Y: 1.2, Z: 0.8}, 0.3, 0)
	c.limb("head", 0, geom.Vec3{Y: 1.4, Z: 0.9}, geom.Vec3{Y: 1.8, Z: 0.9}, 0.2, 0)
	for i, pair := range pairs {
		for side, x := range []float32{0.25, -0.25} {
			at := func(y float32) geom.Vec3 { return geom.Vec3{X: x, Y: y, Z: 0.7 - 1.4*float32(i)/float32(len(pairs)-1)} }
			suffix := []string{"_l", "_r"}[side]
			upper := c.limb(pair+"_upper"+suffix, 0, at(1.1), at(0.6), 0.12, swing*float32(1-2*((i+side)%2)))
			c.limb(pair+"_lower"+suffix, upper, at(0.6), at(0), 0.1, swing/2)
		}
	}
	return c
}

func jointsOf(rig *anim.Rig) map[string]string {
	joints := map[string]string{}
	for _, h := range rig.Hitboxes() {
		joints[h.Name] = rig.Joints()[h.Joint].Name
	}
	return joints
}

func TestEachLegOfAQuadrupedHasCapsulesOfItsOwn(t *testing.T) {
	c := beast(0.6, "front_leg", "back_leg")
	d := c.guess(t)
	joints := jointsOf(d.Rig)
	if len(joints) != 10 || joints["front_thigh.l"] != "front_leg_upper_l" || joints["back_shin.r"] != "back_leg_lower_r" {
		t.Errorf("the hitboxes follow %v", joints)
	}
	if said := strings.Join(d.Guesses, "\n"); c.outside(d.Rig) > 0.11 || strings.Contains(said, "unsure") {
		t.Errorf("a vertex is %.2f m outside, and it said:\n%s", c.outside(d.Rig), said)
	}
}

func TestLegsThatShareANameAreToldApartThoughNoClipMovesThem(t *testing.T) {
	if joints := jointsOf(beast(0, "leg1", "leg2", "leg3").guess(t).Rig); len(joints) != 14 || joints["shin3.r"] != "leg3_lower_r" {
		t.Errorf("the hitboxes follow %v", joints)
	}
}

func TestWhatAClipSwingsOutOfItsPartGetsACapsule(t *testing.T) {
	c := beast(0.6, "front_leg", "back_leg")
	at := func(z float32) geom.Vec3 { return geom.Vec3{Y: 1.2, Z: z} }
	c.limb("tail_tip", c.limb("tail", 0, at(-0.8), at(-1.3), 0.1, 0.3), at(-1.3), at(-1.9), 0.1, 1.2)
	c.limb("trunk", 1, geom.Vec3{Y: 1.4, Z: 0.9}, geom.Vec3{Y: 0.7, Z: 0.9}, 0.1, -1.2)
	d := c.guess(t)
	joints := jointsOf(d.Rig)
	if joints["tail2"] != "tail_tip" || joints["head"] != "head" || c.outside(d.Rig) > 0.11 {
		t.Errorf("a vertex is %.2f m outside, and the hitboxes follow %v", c.outside(d.Rig), joints)
	}
}

func TestPartFollowsTheJointThatMovesItsVertices(t *testing.T) {
	c := beast(0, "front_leg", "back_leg")
	c.limb("skull", 1, geom.Vec3{Y: 1.4, Z: 0.9}, geom.Vec3{Y: 1.8, Z: 0.9}, 0.2, 1.5)
	c.corners = slices.Replace(c.corners, 8, 16, slices.Repeat(c.origins[1:2], 8)...)
	if joints := jointsOf(c.guess(t).Rig); joints["head"] != "skull" {
		t.Errorf("the hitboxes follow %v", joints)
	}
}

func TestGuessSaysWhichPartsItIsUnsureOf(t *testing.T) {
	c := beast(0, "front_leg", "back_leg")
	for i := range 80 { // more than there are hitboxes for
		c.limb(fmt.Sprint("snake", i), 1, geom.Vec3{Y: 1.6, Z: 0.9}, geom.Vec3{Y: 0.8, Z: 0.9}, 0.05, float32(1-i%2*2))
	}
	if said := strings.Join(c.guess(t).Guesses, "\n"); !strings.Contains(said, "unsure of head: ") || strings.Contains(said, "unsure of back") {
		t.Errorf("it said:\n%s", said)
	}
}
