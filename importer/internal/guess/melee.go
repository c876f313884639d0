package guess

import (
	"cmp"
	"slices"

	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/geom"
)

const (
	bladeLength, bladeRadius = 0.8, 0.06 // metres, of a weapon that the model lacks
	shortestClip             = 0.1       // seconds: anything less is a pose
	longestSection           = 4         // seconds of a clip
	steps                    = 60        // poses looked at in a section
)

type weapon struct {
	joint   int
	capsule geom.Capsule // in the model's space, from grip to tip
	note    string
}

// held returns the first weapon mesh that hangs from a hand.
func (g *guesser) held() (weapon, bool) {
	for _, hand := range []*part{g.part("hand.r"), g.part("hand.l")} {
		for _, node := range g.Order {
			points := g.flesh.Points[node]
			if hand == nil || len(points) == 0 || !has(words(g.Nodes[node].Name), weaponWords) || !g.Under(node, hand.joint) {
				continue
			}
			joint := node
			for !g.isJoint(joint) {
				joint = g.Nodes[joint].Parent
			}
			c, grip := g.around(points, joint, geom.Vec3{}), g.Rest[joint].Origin
			if c.A.Sub(grip).Len() > c.B.Sub(grip).Len() {
				c.A, c.B = c.B, c.A
			}
			return weapon{joint, c, "fitted to the mesh " + Quote(g.Nodes[node].Name)}, true
		}
	}
	return weapon{}, false
}

// blade imagines a weapon that carries on from a part.
func (g *guesser) blade(p *part) weapon {
	at, centre := g.Rest[p.joint].Origin, p.capsule.A.Lerp(p.capsule.B, 0.5)
	from := at
	if p.parent != nil && (p.name == "hand.l" || p.name == "hand.r" || centre == at) {
		from = g.Rest[p.parent.joint].Origin
	}
	along := cmp.Or(centre.Sub(from).Unit(), geom.Vec3{Z: 1}.Turn(-g.facing))
	c := geom.Capsule{A: centre, B: centre.Add(along.Scale(bladeLength / g.scale)), Radius: bladeRadius / g.scale}
	return weapon{p.joint, c, "no weapon mesh was found, so it is a blade that carries on from " + p.name}
}

// weapon falls back on a blade in the hand that reaches further in the clip.
func (g *guesser) weapon(clip int) (weapon, error) {
	if w, ok := g.held(); ok {
		return w, nil
	}
	arm := func(side string) *part {
		return cmp.Or(g.part("hand"+side), g.part("forearm"+side), g.part("upperarm"+side))
	}
	right := g.blade(cmp.Or(arm(".r"), arm(".l"), g.part("head"), g.parts[len(g.parts)-1]))
	if clip == none || arm(".l") == nil {
		return right, nil
	}
	left := g.blade(arm(".l"))
	var reach [2]float32
	for i, w := range []weapon{right, left} {
		path, err := g.tipPath(w, clip)
		if err != nil {
			return w, err
		}
		reach[i] = boxAround(path).Max.Z
	}
	if reach[1] > reach[0]+0.15 {
		return left, nil
	}
	return right, nil
}

// tipPath returns where a weapon's tip is, in metres, at even steps through a section.
func (g *guesser) tipPath(w weapon, clip int) ([]geom.Vec3, error) {
	rig, err := anim.Build(anim.Def{Joints: g.Nodes, Clips: g.Clips[clip : clip+1], Scale: g.scale, Facing: g.facing})
	if err != nil {
		return nil, err
	}
	e, poses := rig.NewEvaluator(), make([]anim.JointPose, len(g.Nodes))
	tip := g.Rest[w.joint].Local(w.capsule.B)
	path := make([]geom.Vec3, steps+1)
	for i := range path {
		e.ClipPose(0, g.timeAt(clip, i), poses)
		path[i] = affine(poses[w.joint]).Point(tip).Add(g.offset)
	}
	return path, nil
}

func (g *guesser) timeAt(clip, step int) float32 {
	first, _ := g.Clips[clip].Span()
	return first + float32(min(g.length(clip), longestSection)*float32(step)/steps)
}

// strike returns the step at which the tip is both fast and far ahead. What comes after its furthest
// reach is the recovery.
func strike(path []geom.Vec3) int {
	box := boxAround(path)
	furthest := slices.IndexFunc(path, func(p geom.Vec3) bool { return p.Z == box.Max.Z })
	best, most := steps/2, float32(0)
	for i := 4; i <= furthest; i++ {
		ahead := path[i].Z - box.Min.Z
		if score := path[i].Sub(path[i-4]).Len() * ahead * ahead * ahead; score > most {
			best, most = i, score
		}
	}
	return best
}

// attacks returns the clips that look like blows, best first.
func (g *guesser) attacks() (clips []int) {
	for _, pattern := range []string{"1 h attack", "sword attack", "attack", "slash", "swing", "punch", "melee", "kick"} {
		for _, clip := range g.matches(pattern, "idle block ranged") {
			if g.length(clip) >= shortestClip && !slices.Contains(clips, clip) {
				clips = append(clips, clip)
			}
		}
	}
	// The weapon is in one hand, which kicks and the other hand's blows hardly move.
	armed := slices.DeleteFunc(slices.Clone(clips), func(c int) bool { return has(words(g.Clips[c].Name), "kick left") })
	if len(armed) > 0 {
		return armed
	}
	return clips
}

func (g *guesser) montages() error {
	clips := g.attacks()
	if len(clips) == 0 {
		clips = slices.DeleteFunc(slices.Concat(g.matches("wave", ""), g.matches("", "")), func(c int) bool { return g.length(c) < shortestClip })
		if len(clips) > 0 {
			clips = clips[:1]
			g.notef("combo: no clip is named like an attack, so it falls back on %s", g.clipRef(clips[0]))
		}
	}
	w, err := g.weapon(append(clips, none)[0])
	if err != nil {
		return err
	}
	g.linef("\nsockets:")
	g.shape("weapon", w.joint, w.capsule)
	g.notef("weapon: %s", w.note)
	if len(clips) == 0 {
		g.notef("combo: no clip moves, so it is left out")
		return nil
	}
	g.linef("\nmontages:\n  combo:\n    blend_in: 0.05\n    sections:")
	for i, name := range []string{"light1", "light2", "light3", "heavy"} {
		clip, seconds := clips[i%len(clips)], float32(0.65)
		if name == "heavy" {
			seconds = 0.95
		}
		path, err := g.tipPath(w, clip)
		if err != nil {
			return err
		}
		hit := max(2, min(strike(path)-7, steps*2/3))
		g.linef("      %s:\n        clip: %s", name, g.clipRef(clip))
		if g.length(clip) > longestSection {
			g.linef("        end: %s", number(g.timeAt(clip, steps)))
		}
		g.linef("        rate: %s", number(min(g.length(clip), longestSection)/seconds))
		from, to := number(g.timeAt(clip, hit)), number(g.timeAt(clip, hit+13))
		g.linef("        notifies: {hit: %s, hit_end: %s, window: %s}", from, to, number(g.timeAt(clip, hit+15)))
		g.notef("%s: %s, hitting from %s s to %s s", name, g.clipRef(clip), from, to)
	}
	g.gesture("heal", "heal", "drink", "use item", "spellcast", "cast")
	g.gesture("throw", "throw", "toss")
	return nil
}

// gesture adds a montage for the upper body, if there is a clip for it.
func (g *guesser) gesture(name string, patterns ...string) {
	chest := g.part("chest")
	if chest == nil {
		return
	}
	if clip := g.choose(name, none, "", patterns...); clip != none {
		g.linef("  %s:\n    mask: [%s]\n    sections: {%s: %s}", name, g.jointRef(chest.joint), name, g.clipRef(clip))
	}
}
