package mannequin

import (
	"math"
	"time"

	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/geom"
)

const (
	ankleHeight = 0.08 // with the sole on the ground
	runSpeed    = 6    // m/s at a parameter value of 1
)

// aiming stands with the rifle shouldered. The sword is held reversed, back along the forearm.
func aiming() stance {
	return stance{
		hipsAt: v(0, 0.935, 0), hipsTurn: v(0, -0.3, 0),
		spineTurn: v(0.05, -0.35, 0), chestTurn: v(0.05, -0.5, 0), headTurn: v(0.05, 0, 0),
		ankleL: v(0.15, ankleHeight, 0.13), ankleR: v(-0.16, ankleHeight, -0.13),
		footTurnL: v(0, -0.05, 0), footTurnR: v(0, -0.6, 0),
		wristL: v(-0.07, 0.13, 0.48), wristR: v(-0.15, 0.09, 0.2), rifleAt: v(-0.13, 0.2, 0.22),
		swordTurn: v(2.35, 0.25, 0),
	}
}

func crouching() stance {
	return aiming().with(set{
		hipsAt: v(0, 0.4, -0.17), hipsTurn: v(0.35, -0.2, 0), spineTurn: v(0.6, -0.2, 0), chestTurn: v(0.5, -0.4, 0),
		ankleL: v(0.17, ankleHeight, 0.16), ankleR: v(-0.17, ankleHeight, -0.13), footTurnR: v(0, -0.35, 0),
		wristL: v(-0.07, 0.12, 0.56), wristR: v(-0.15, 0.08, 0.3), rifleAt: v(-0.13, 0.19, 0.32),
		swordTurn: v(2.65, 0.25, 0),
	})
}

// gait is a way of stepping. A planted foot moves back at exactly the body's speed, so it does not slide.
type gait struct {
	speed   float32 // as a parameter value
	seconds float32 // for two steps
	contact float32 // the part of the cycle for which a foot is planted
	lift    float32 // how high the foot swings
	hips    float32 // their mean height
	bounce  float32
	lean    float32
}

var (
	run   = gait{speed: 1, seconds: 0.6, contact: 0.2, lift: 0.42, hips: 0.885, bounce: 0.025, lean: 0.16}
	sneak = gait{speed: 0.5, seconds: 0.5, contact: 0.33, lift: 0.1, hips: 0.43, bounce: 0.008, lean: 0.15}
)

func wave(cycles float32) float32 {
	sin, _ := geom.SinCos(float32(cycles * 2 * math.Pi))
	return sin
}

// locomotion is a blend space of a stance at rest and on the move in eight directions.
func (a *author) locomotion(name string, still stance, g gait) anim.Node {
	idle := a.clip(name, 3, func(phase float32) stance {
		s := still
		s.nudge(hipsAt, v(0.012, 0, 0).Scale(wave(phase)))
		s.nudge(hipsAt, v(0, 0.004, 0).Scale(wave(2*phase)))
		s.nudge(chestTurn, v(0.02, 0, 0).Scale(wave(2*phase)))
		return s
	})
	node := anim.Node{Name: name, X: "strafe", Y: "forward", Samples: []anim.Sample{{Clip: idle}}}
	// The diagonals have clips of their own, as the mean of two very different strides dips into the ground.
	const d = math.Sqrt2 / 2
	for _, way := range []struct {
		name                string
		right, forward, yaw float32
	}{
		{"forward", 0, 1, 0}, {"forward.right", d, d, -0.6}, {"right", 1, 0, -0.7}, {"back.right", d, -d, -0.25},
		{"back", 0, -1, 0}, {"back.left", -d, -d, 0.25}, {"left", -1, 0, 0.7}, {"forward.left", -d, d, 0.6},
	} {
		clip := a.clip(name+"."+way.name, g.seconds, func(phase float32) stance {
			return g.stride(still, v(-way.right, 0, way.forward), way.yaw, phase)
		})
		if g == run {
			a.Clips[clip].Notifies = []anim.NotifyDef{{Name: "footstep"}, {Name: "footstep", At: time.Duration(g.seconds * float32(time.Second/2))}}
		}
		node.Samples = append(node.Samples, anim.Sample{Clip: clip, X: way.right * g.speed, Y: way.forward * g.speed})
	}
	return node
}

// stride returns a stance part-way through a cycle, which starts as the left foot lands. Sideways, the hips
// turn into the run while the chest keeps the aim.
func (g gait) stride(s stance, heading geom.Vec3, yaw, phase float32) stance {
	s[hipsAt].Y, s[hipsTurn].Y = g.hips, yaw
	s.nudge(hipsAt, v(0, -g.bounce, 0).Scale(wave(float32(2*phase)+0.25-g.contact)))
	s.nudge(hipsTurn, v(0, -0.18, 0).Scale(float32(heading.Z*wave(phase+0.3))))
	s.nudge(spineTurn, v(max(0, heading.Z+0.4), 0, -0.6*heading.X).Scale(g.lean))
	s.nudge(chestTurn, v(0.06, 0.05, 0).Scale(wave(phase)))
	for i, x := range []float32{1, -1} {
		along, height, toe := g.foot(phase + float32(float32(i)/2))
		s[ankleL+i] = v(0.11*x, ankleHeight+height, 0).Turn(yaw).Add(heading.Scale(along))
		s[footTurnL+i] = v(toe, yaw, 0)
	}
	return s
}

// foot returns how far ahead of the body a foot is, how high, and how far its toe points down.
func (g gait) foot(phase float32) (along, height, toe float32) {
	if phase >= 1 {
		phase--
	}
	half := float32(g.speed * runSpeed * g.seconds * g.contact / 2)
	if phase < g.contact {
		return half - float32(2*half*phase/g.contact), 0, 0
	}
	// The heel kicks up behind, and then the foot reaches out and is drawn back to land.
	p := bezier(v(0, 0, -half), v(2.4*g.lift, 1.8*g.lift, -3.4*half), v(0, 0.6*g.lift, 3*half), v(0, 0, half),
		(phase-g.contact)/(1-g.contact))
	return p.Z, p.Y, 2 * p.X
}

// jump tucks the legs, and then reaches for the ground for as long as the fall lasts.
func jump() []key {
	legs := func(left, right geom.Vec3, toe float32) stance {
		return aiming().with(set{ankleL: left, ankleR: right, footTurnL: v(toe, 0, 0), footTurnR: v(toe+0.3, -0.3, 0)})
	}
	return []key{
		{0, legs(v(0.12, 0.14, 0.08), v(-0.12, 0.16, -0.15), 0.4)},
		{0.25, legs(v(0.13, 0.48, 0.16), v(-0.13, 0.38, -0.28), 0.5)},
		{0.7, legs(v(0.16, 0.17, 0.18), v(-0.16, 0.22, -0.16), 0.2)},
	}
}

// death recoils, buckles, and falls on its back.
func death() []key {
	hit := aiming().with(set{
		hipsAt: v(0, 0.88, -0.05), spineTurn: v(-0.2, -0.2, 0), chestTurn: v(-0.35, -0.2, 0), headTurn: v(-0.5, 0, 0),
		wristL: v(0.35, 0.15, 0.3), wristR: v(-0.35, 0.1, 0.25), rifleAt: v(-0.3, 0.15, 0.3), rifleTurn: v(-0.5, -0.3, 0),
	})
	buckled := hit.with(set{
		hipsAt: v(0, 0.42, -0.15), hipsTurn: v(-0.5, -0.1, 0), spineTurn: v(-0.5, 0, 0), chestTurn: v(-0.45, 0, 0),
		headTurn: v(0.1, 0, 0), ankleL: v(0.17, ankleHeight, 0.3), ankleR: v(-0.17, ankleHeight, 0.15),
		wristL: v(0.45, 0.15, 0.2), wristR: v(-0.45, 0.15, 0.2), rifleAt: v(-0.45, 0, 0.3), swordTurn: v(2.9, 0.3, 0),
	})
	down := buckled.with(set{
		hipsAt: v(0, 0.15, -0.1), hipsTurn: v(-1.5, 0, 0), spineTurn: v(-1.55, 0, 0), chestTurn: v(-1.5, 0, 0),
		headTurn: v(-1.2, 0, 0), ankleL: v(0.22, 0.14, 0.68), ankleR: v(-0.2, 0.1, 0.5),
		footTurnL: v(-1, 0.4, 0), footTurnR: v(-0.5, -0.4, 0), wristL: v(0.62, 0.12, -0.3), wristR: v(-0.62, 0.1, -0.1),
		rifleAt: v(-0.8, -0.1, 0.4), rifleTurn: v(0, -0.4, 0), swordTurn: v(3.14, 0.5, 0),
	})
	still := down.with(set{
		headTurn: v(-1.75, 0, 0.15), ankleL: v(0.25, 0.08, 0.74), ankleR: v(-0.22, 0.09, 0.62),
		wristL: v(0.72, -0.07, -0.38), wristR: v(-0.74, -0.07, -0.05), rifleAt: v(-0.85, -0.12, 0.45),
	})
	return []key{{0, aiming()}, {0.15, hit}, {0.45, buckled}, {0.7, down}, {0.95, still}}
}
