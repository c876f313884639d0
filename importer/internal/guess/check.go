package guess

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/importer/internal/model"
)

// Names only suggest the parts. The check plays the model's clips, moves each vertex with
// its heaviest joint, and sees whether the vertex stays with its part's capsule.

// These are in metres, on a character of the guessed size.
const (
	// maxDrift is how much further out of its capsule a clip may take a vertex than it lies at rest.
	maxDrift = 0.15
	// maxOutside is how far out of its capsule a vertex may get without a remark.
	maxOutside = 0.25
)

// These bound the work on a large file.
const (
	posesInClip    = 12
	maxJointPoses  = 1 << 18
	maxClipSeconds = 1 << 16 // summed over the nodes
)

type checker struct {
	*guesser
	poses []pose
	// outline has, for each node, those of its vertices that reach furthest each way.
	outline [][]geom.Vec3
}

type pose struct {
	clip  int
	nodes []model.Affine
}

// worst is the node whose vertices get furthest by some measure, and the clip in which they do.
type worst struct {
	metres     float32
	node, clip int
}

// checkParts refits the parts whose capsules lose their vertices, and returns its findings.
func (g *guesser) checkParts() (findings []string) {
	c := checker{guesser: g, outline: make([][]geom.Vec3, len(g.Nodes))}
	clips := c.sample()
	for node, points := range g.flesh.Points {
		if !g.prop(node) {
			c.outline[node] = outline(points)
		}
	}
	if findings = append(findings, fmt.Sprintf("checked against the skin in %d of %d clips", clips, len(g.Clips))); clips == 0 {
		findings[0] = "unsure of them all, since there is no clip to check them in"
	}
	for i := 0; i < len(g.parts); i++ {
		findings = append(findings, c.refit(g.parts[i])...)
	}
	for _, p := range g.parts {
		drift, outside := c.worstVertices(p)
		if drift.metres <= maxDrift && outside.metres <= maxOutside {
			continue
		}
		when := "at rest"
		if drift.metres > maxDrift {
			outside = drift
		}
		if outside.clip != none {
			when = "in " + g.clipRef(outside.clip)
		}
		findings = append(findings, fmt.Sprintf("unsure of %s: vertices of %s lie %.2f m or more outside it %s", p.name, g.jointRef(outside.node), outside.metres, when))
	}
	return findings
}

// sample poses the model through its clips, and returns how many of those it could.
func (c *checker) sample() (clips int) {
	joints, seconds := make([]anim.JointPose, len(c.Nodes)), float32(0)
	for clip := range c.Clips {
		first, last := c.Clips[clip].Span()
		cost := (last - first) * float32(len(c.Nodes))
		if seconds+cost > maxClipSeconds || (len(c.poses)+posesInClip)*len(c.Nodes) > maxJointPoses {
			continue
		}
		seconds += cost
		rig, err := anim.Build(anim.Def{Joints: c.Nodes, Clips: c.Clips[clip : clip+1]})
		if err != nil { // it is reported if the character plays this clip
			continue
		}
		e := rig.NewEvaluator()
		for i := range posesInClip {
			e.ClipPose(0, first+(last-first)*float32(i)/(posesInClip-1), joints)
			nodes := make([]model.Affine, len(c.Nodes))
			for node, j := range joints {
				nodes[node] = affine(j)
			}
			c.poses = append(c.poses, pose{clip, nodes})
		}
		clips++
	}
	return clips
}

func affine(j anim.JointPose) model.Affine {
	return model.Affine{X: j.Axes[0], Y: j.Axes[1], Z: j.Axes[2], Origin: j.Position}
}

// outline returns the furthest of some points towards each face, edge and corner of a cube.
func outline(points []geom.Vec3) (furthest []geom.Vec3) {
	for i := 0; i < 27 && len(points) > 0; i++ {
		way := geom.Vec3{X: float32(i%3 - 1), Y: float32(i/3%3 - 1), Z: float32(i/9 - 1)}
		p := slices.MaxFunc(points, func(a, b geom.Vec3) int { return cmp.Compare(a.Dot(way), b.Dot(way)) })
		if !slices.Contains(furthest, p) {
			furthest = append(furthest, p)
		}
	}
	return furthest
}

// track visits each of a node's outline at rest, and where each pose has it as a joint sees it.
func (c *checker) track(node, joint int, visit func(rest, posed geom.Vec3, clip int)) {
	for _, rest := range c.outline[node] {
		visit(rest, rest, none)
		local := c.Rest[node].Local(rest)
		for i := 0; i < len(c.poses) && node != joint; i++ {
			p := &c.poses[i]
			// A clip hides a part by shrinking it to nothing.
			if p.nodes[joint].X.Len() > c.Rest[joint].X.Len()/100 {
				visit(rest, c.Rest[joint].Point(p.nodes[joint].Local(p.nodes[node].Point(local))), p.clip)
			}
		}
	}
}

// worstVertices returns how much further out of a part's capsule the clips take its vertices, and
// how far out of it they are at the most.
func (c *checker) worstVertices(p *part) (drift, outside worst) {
	if len(p.points) == 0 {
		return drift, outside
	}
	capsule := c.fit(p)
	out := func(at geom.Vec3) float32 { return max(capsule.Closest(at).Sub(at).Len()-capsule.Radius, 0) * c.scale }
	for _, node := range p.nodes {
		c.track(node, p.joint, func(rest, posed geom.Vec3, clip int) {
			now := out(posed)
			if more := now - out(rest); more > drift.metres {
				drift = worst{more, node, clip}
			}
			if now > outside.metres+0.005 {
				outside = worst{now, node, clip}
			}
		})
	}
	return drift, outside
}

// refit moves a part to the joint that most of its vertices follow, or else splits off those that leave it.
func (c *checker) refit(p *part) (findings []string) {
	for {
		drift, _ := c.worstVertices(p)
		if drift.metres <= maxDrift {
			return findings
		}
		joint, named := c.mover(p, drift.node), p.joint
		if joint == named {
			return findings
		}
		why := fmt.Sprintf("%s takes its vertices %.2f m out of a capsule on %s", c.clipRef(drift.clip), drift.metres, c.jointRef(named))
		p.joint = joint
		if moved, _ := c.worstVertices(p); moved.metres <= maxDrift && 2*c.below(p, joint) >= len(p.points) {
			return append(findings, fmt.Sprintf("%s follows %s, since %s", p.name, c.jointRef(joint), why))
		}
		if p.joint = named; len(c.parts) >= maxParts || c.Under(named, joint) {
			return findings
		}
		findings = append(findings, fmt.Sprintf("%s is added on %s, since %s", c.split(p, joint).name, c.jointRef(joint), why))
	}
}

// mover returns the highest joint below a part's own that a node's vertices keep close to,
// or the part's own if there is no joint between.
func (c *checker) mover(p *part, node int) int {
	found := p.joint
	for joint := node; joint != p.joint && slices.Contains(p.nodes, joint); joint = c.Nodes[joint].Parent {
		if !c.isJoint(joint) {
			continue
		}
		var furthest float32
		c.track(node, joint, func(rest, posed geom.Vec3, _ int) { furthest = max(furthest, posed.Sub(rest).Len()) })
		if found != p.joint && furthest*c.scale > maxDrift {
			break
		}
		found = joint
	}
	return found
}

// below counts a part's vertices on a joint and under it.
func (c *checker) below(p *part, joint int) (n int) {
	for _, node := range p.nodes {
		if !c.prop(node) && c.Under(node, joint) {
			n += len(c.flesh.Points[node])
		}
	}
	return n
}

// split makes a part of a joint and of all that a part has below it.
func (c *checker) split(p *part, joint int) *part {
	name := fmt.Sprintf("joint%d", joint)
	if role(words(c.Nodes[joint].Name), "") != "" && p.known {
		name = p.name
	}
	q, nodes := &part{name: c.unused(name), known: p.known, joint: joint, parent: p}, p.nodes
	p.nodes, p.points = nil, nil
	for _, node := range nodes {
		if c.Under(node, joint) {
			c.give(q, node)
		} else {
			c.give(p, node)
		}
	}
	for _, child := range c.parts {
		if child.parent == p && c.Under(child.joint, joint) {
			child.parent = q
		}
	}
	// The name goes with the vertices.
	if len(p.points) == 0 {
		p.name, q.name = q.name, p.name
	}
	c.parts = append(c.parts, q)
	return q
}
