package guess

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/importer/internal/model"
)

const (
	maxUnknownParts = 24
	maxParts        = 64 // past which none is split
	weaponWords     = "sword axe blade dagger knife mace hammer spear club staff weapon"
	propWords       = weaponWords + " shield cape cloak bow crossbow quiver gun rifle pistol wand"
	pairWords       = "front back hind rear"
	controlWords    = "ik pole target control ctrl mch end nub"
)

// part is a piece of the body that gets one hitbox.
type part struct {
	name    string
	known   bool // the name is one of the usual humanoid's
	joint   int
	nodes   []int // whose vertices it has, parents first
	parent  *part
	points  []geom.Vec3
	capsule geom.Capsule // in the model's space and units
}

func (g *guesser) part(name string) *part {
	if i := slices.IndexFunc(g.parts, func(p *part) bool { return p.name == name }); i >= 0 {
		return g.parts[i]
	}
	return nil
}

func (g *guesser) isJoint(node int) bool {
	_, ok := slices.BinarySearch(g.Joints, node)
	return ok
}

// prop reports whether a node is something carried, which takes no hits.
func (g *guesser) prop(node int) bool { return has(words(g.Nodes[node].Name), propWords) }

// role returns the part of a humanoid that a joint's name suggests, given the part above it.
func role(w []string, above string) string {
	side := ""
	if has(w, "l left") {
		side = ".l"
	} else if has(w, "r right") {
		side = ".r"
	}
	upper, lower := has(w, "upper up"), has(w, "lower low fore")
	switch {
	case has(w, "tail"):
		return "tail"
	case side == "" && has(w, "head"):
		return "head"
	case side == "" && has(w, "chest torso ribcage"):
		return "chest"
	case side == "" && has(w, "hip hips pelvis abdomen spine belly body"):
		return cmp.Or(above, "belly")
	case side == "" || has(w, "twist roll") && above != "":
		return ""
	case has(w, "hand wrist palm"):
		return "hand" + side
	case has(w, "foot ankle"):
		return "foot" + side
	case has(w, "forearm lowerarm elbow"), has(w, "arm") && (lower || !upper && above == "upperarm"+side):
		return "forearm" + side
	case has(w, "upperarm arm"):
		return "upperarm" + side
	case has(w, "shin calf lowerleg knee"), has(w, "leg") && (lower || !upper && above == "thigh"+side):
		return "shin" + side
	case has(w, "thigh upperleg upleg leg"):
		return "thigh" + side
	}
	return ""
}

// roles names the joints that it recognises. The rest get "".
func (g *guesser) roles() []string {
	roles, inherited := make([]string, len(g.Nodes)), make([]string, len(g.Nodes))
	lastSpine := -1
	for _, node := range g.Order {
		if parent := g.Nodes[node].Parent; parent >= 0 {
			inherited[node] = inherited[parent]
		}
		if w := words(g.Nodes[node].Name); g.isJoint(node) && !has(w, controlWords) {
			if roles[node] = role(w, inherited[node]); roles[node] == "belly" && inherited[node] != "" && has(w, "spine") {
				lastSpine = node
			}
		}
		inherited[node] = cmp.Or(roles[node], inherited[node])
	}
	if lastSpine >= 0 && !slices.Contains(roles, "chest") {
		roles[lastSpine] = "chest"
	}
	g.qualify(roles)
	return roles
}

// qualify tells apart limbs of one role by the words that their joints' names give to each pair.
func (g *guesser) qualify(roles []string) {
	pairs, first, shared := make([]string, len(roles)), map[string]string{}, map[string]bool{}
	for _, node := range g.Order {
		if parent := g.Nodes[node].Parent; parent >= 0 {
			pairs[node] = pairs[parent]
		}
		if !strings.Contains(roles[node], ".") {
			continue
		}
		for _, w := range words(g.Nodes[node].Name) {
			if has([]string{w}, pairWords) && pairs[node] == "" {
				pairs[node] = w + "_"
			}
		}
		if pair, ok := first[roles[node]]; !ok {
			first[roles[node]] = pairs[node]
		} else if pair != pairs[node] {
			shared[roles[node]] = true
		}
	}
	for node, role := range roles {
		if shared[role] {
			roles[node] = pairs[node] + role
		}
	}
}

// findParts gives each node to a part: its own if its name is known, and otherwise its parent's.
func (g *guesser) findParts() {
	roles, owners := g.roles(), make([]*part, len(g.Nodes))
	humanoid := slices.ContainsFunc(roles, func(r string) bool { return r != "" })
	unknown, byRole := 0, map[string][]*part{}
	for _, node := range g.Order {
		var above *part
		if parent := g.Nodes[node].Parent; parent >= 0 {
			above = owners[parent]
		}
		owner := above
		switch {
		case roles[node] != "":
			same := byRole[roles[node]]
			if i := slices.IndexFunc(same, func(p *part) bool { return p == above || g.together(p, node) }); i >= 0 {
				owner = same[i]
			} else if len(same) > 0 && len(g.parts) >= maxParts {
				owner = same[0]
			} else {
				owner = &part{name: g.unused(roles[node]), known: true, joint: node, parent: above}
				g.parts, byRole[roles[node]] = append(g.parts, owner), append(same, owner)
			}
		case g.isJoint(node) && (above == nil || !above.known) && unknown < maxUnknownParts &&
			(!humanoid || len(g.flesh.Points[node]) > 0):
			owner = &part{name: fmt.Sprintf("joint%d", node), joint: node, parent: above}
			g.parts = append(g.parts, owner)
			unknown++
		}
		if owners[node] = owner; owner != nil {
			g.give(owner, node)
		}
	}
}

func (g *guesser) give(p *part, node int) {
	if p.nodes = append(p.nodes, node); !g.prop(node) {
		p.points = append(p.points, g.flesh.Points[node]...)
	}
}

// together reports whether a joint with a part's role is of that part, and not of another
// limb of the same name.
func (g *guesser) together(p *part, joint int) bool {
	const apart = 0.25 // metres
	return g.Under(joint, p.joint) || g.Rest[joint].Origin.Sub(g.Rest[p.joint].Origin).Len()*g.scale < apart
}

// unused returns a name, or else the next after it that no part has, such as "thigh2.l".
func (g *guesser) unused(name string) string {
	stem, side := name, ""
	if i := strings.IndexByte(name, '.'); i >= 0 {
		stem, side = name[:i], name[i:]
	}
	for n := 2; g.part(name) != nil; n++ {
		name = fmt.Sprint(strings.TrimRight(stem, "0123456789"), n, side)
	}
	return name
}

func (g *guesser) hitboxes() {
	fleshed := !g.flesh.Compressed && slices.ContainsFunc(g.parts, func(p *part) bool { return len(p.points) > 0 })
	findings := []string{"unsure of them all, since there are no vertices to check them against"}
	if fleshed {
		findings = g.checkParts()
	}
	var names []string
	g.linef("\nhitboxes:")
	for _, p := range g.parts {
		switch {
		case !fleshed:
			p.capsule = g.alongBone(p)
		case len(p.points) > 0:
			p.capsule = g.fit(p)
		default:
			p.capsule = geom.Capsule{A: g.Rest[p.joint].Origin, B: g.Rest[p.joint].Origin}
			continue
		}
		g.shape(p.name, p.joint, p.capsule)
		names = append(names, p.name)
	}
	method := "fitted to the vertices"
	if !fleshed {
		method = "sized from bone lengths, as the mesh is compressed or absent"
	}
	g.notef("hitboxes: %s, %s", strings.Join(names, " "), method)
	for _, finding := range findings {
		g.notef("hitboxes: %s", finding)
	}
	if !slices.Contains(names, "head") {
		g.notef("hitboxes: found no head")
	}
}

func (g *guesser) shape(name string, joint int, c geom.Capsule) {
	metres := g.Rest[joint].Unscaled(1 / g.scale)
	g.linef("  %s: {joint: %s, from: %s, to: %s, radius: %s}",
		name, g.jointRef(joint), triple(metres.Local(c.A)), triple(metres.Local(c.B)), number(max(0.02, c.Radius*g.scale)))
}

// bone returns the way from a part's joint to the next part's, or else to its first child joint.
func (g *guesser) bone(p *part) geom.Vec3 {
	next := map[string]string{"belly": "chest", "chest": "head"}[p.name]
	end := slices.IndexFunc(g.parts, func(o *part) bool { return o.parent == p && (next == "" || o.name == next) })
	if end >= 0 {
		return g.Rest[g.parts[end].joint].Origin.Sub(g.Rest[p.joint].Origin)
	}
	for _, j := range g.Joints {
		if g.Nodes[j].Parent == p.joint {
			return g.Rest[j].Origin.Sub(g.Rest[p.joint].Origin)
		}
	}
	return geom.Vec3{}
}

// alongBone gives a part the girth of an average person.
func (g *guesser) alongBone(p *part) geom.Capsule {
	at, metre := g.Rest[p.joint].Origin, 1/g.scale
	if p.name == "head" {
		radius := max(0.1*metre, (g.bounds.Max.Y-at.Y)/2)
		at.Y += radius
		return geom.Capsule{A: at, B: at, Radius: radius}
	}
	radius := cmp.Or(map[string]float32{"belly": 0.18, "chest": 0.2, "thigh.l": 0.1, "thigh.r": 0.1}[p.name], 0.07)
	return geom.Capsule{A: at, B: at.Add(g.bone(p)), Radius: radius * metre}
}

func (g *guesser) fit(p *part) geom.Capsule { return g.around(p.points, p.joint, g.bone(p)) }

// around fits a capsule to the smaller of two boxes round the points: one on the joint's axes, and one
// along the bone. The capsule has the box's length, and the mean of its width and depth.
func (g *guesser) around(points []geom.Vec3, joint int, bone geom.Vec3) geom.Capsule {
	frames := []model.Affine{g.Rest[joint].Unscaled(1)}
	y := bone.Unit()
	if z := frames[0].X.Cross(y); z.Len() > 0.1 {
		frames = append(frames, model.Affine{X: y.Cross(z).Unit(), Y: y, Z: z.Unit(), Origin: frames[0].Origin})
	}
	var best geom.Capsule
	var least float32
	local := make([]geom.Vec3, len(points))
	for i, frame := range frames {
		for k, p := range points {
			local[k] = frame.Local(p)
		}
		box := boxAround(local)
		half, centre := box.Max.Sub(box.Min).Scale(0.5), frame.Point(box.Min.Lerp(box.Max, 0.5))
		volume := half.X * half.Y * half.Z
		if i > 0 && volume > 0.9*least {
			continue
		}
		long, axis := max(half.X, half.Y, half.Z), frame.Z
		switch long {
		case half.Y:
			axis = frame.Y
		case half.X:
			axis = frame.X
		}
		radius := float32((half.X + half.Y + half.Z - long) / 2)
		reach := axis.Scale(long - radius)
		best, least = geom.Capsule{A: centre.Sub(reach), B: centre.Add(reach), Radius: radius}, volume
	}
	return best
}
