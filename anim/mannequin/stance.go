package mannequin

import (
	"math"

	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/geom"
)

// stance is a pose as an animator would set it. Everything is along the model's axes. A turn is a lean
// forward, a yaw to the left and a roll, in radians.
type stance [controlCount]geom.Vec3

const (
	travel = iota // the root, to which the positions below are relative
	hipsAt
	hipsTurn
	spineTurn
	chestTurn
	headTurn
	ankleL
	ankleR
	footTurnL
	footTurnR
	wristL // these three are relative to the chest joint
	wristR
	rifleAt
	rifleTurn
	swordTurn
	controlCount
)

type set map[int]geom.Vec3

func (s stance) with(changes set) stance {
	for control, value := range changes {
		s[control] = value
	}
	return s
}

func (s *stance) nudge(control int, by geom.Vec3) { s[control] = s[control].Add(by) }

func turn(t geom.Vec3) geom.Quat {
	return geom.AxisAngle(v(0, 1, 0), t.Y).Mul(geom.AxisAngle(v(1, 0, 0), t.X)).Mul(geom.AxisAngle(v(0, 0, 1), t.Z))
}

func inverse(q geom.Quat) geom.Quat { return geom.Quat{X: -q.X, Y: -q.Y, Z: -q.Z, W: q.W} }

// figure is a skeleton being posed, parents first, in the root's space.
type figure struct {
	joints []anim.Joint
	at     [jointCount]geom.Vec3
	facing [jointCount]geom.Quat
}

func (f *figure) locate(joint int) geom.Vec3 {
	j := f.joints[joint]
	return f.at[j.Parent].Add(f.facing[j.Parent].Rotate(j.Translation))
}

func (f *figure) point(joint int, q geom.Quat) { f.at[joint], f.facing[joint] = f.locate(joint), q }

// reach bends the limb that starts at a joint so that it ends as near a target as it can. The middle joint
// juts towards jut, and folds about the limb's X axis: by a positive angle for a knee (fold 1), and a
// negative one for an elbow (fold -1).
func (f *figure) reach(limb int, target, jut geom.Vec3, fold float32) {
	upper, lower := f.joints[limb+1].Translation.Len(), f.joints[limb+2].Translation.Len()
	line := target.Sub(f.locate(limb))
	span := max(0.1, min(line.Len(), 0.995*(upper+lower)))
	// The inner angle between two sides of a triangle.
	corner := func(a, b, opposite float32) float32 {
		cos := (float32(a*a) + float32(b*b) - float32(opposite*opposite)) / (2 * a * b)
		return geom.Atan2(float32(math.Sqrt(float64(max(0, 1-float32(cos*cos))))), cos)
	}
	yaw, pitch := line.Angles()
	straight := turn(v(-pitch-math.Pi/2, yaw, 0)) // takes -Y along the line
	side := inverse(straight).Rotate(jut.Scale(fold))
	straight = straight.Mul(turn(v(0, geom.Atan2(side.X, side.Z), 0)))
	f.point(limb, straight.Mul(turn(v(-fold*corner(upper, span, lower), 0, 0))))
	f.point(limb+1, straight.Mul(turn(v(fold*corner(lower, span, upper), 0, 0))))
	f.point(limb+2, f.facing[limb+1])
}

func (f *figure) strike(s stance) {
	f.facing[root] = geom.Quat{W: 1}
	f.at[hips], f.facing[hips] = s[hipsAt], turn(s[hipsTurn])
	f.point(spine, turn(s[spineTurn]))
	f.point(chest, turn(s[chestTurn]))
	f.point(head, turn(s[headTurn]))
	for i, x := range []float32{1, -1} {
		f.reach(legL+3*i, s[ankleL+i], f.facing[hips].Rotate(v(0.15*x, 0.3, 1)), 1)
		f.point(legL+3*i+2, turn(s[footTurnL+i]))
		f.reach(armL+3*i, f.at[chest].Add(s[wristL+i]), f.facing[chest].Rotate(v(0.7*x, -1, -0.4)), -1)
	}
	f.point(sword, turn(s[swordTurn]))
	f.at[rifle], f.facing[rifle] = f.at[chest].Add(s[rifleAt]), turn(s[rifleTurn])
}

const keysPerSecond = 60

// clip keys a stance that changes over time, and returns the clip's index.
func (a *author) clip(name string, seconds float32, at func(fraction float32) stance) int {
	moved := [...]int{root, hips, rifle}
	tracks := make([]anim.Track, jointCount+len(moved))
	add := func(track, joint int, p anim.Property, time float32, values ...float32) {
		t := &tracks[track]
		t.Joint, t.Property, t.Times, t.Values = joint, p, append(t.Times, time), append(t.Values, values...)
	}
	last := int(float32(seconds*keysPerSecond) + 0.5)
	for k := range last + 1 {
		fraction := float32(k) / float32(last)
		s, f := at(fraction), figure{joints: a.Joints}
		f.strike(s)
		for j := range jointCount {
			q := inverse(f.facing[max(root, a.Joints[j].Parent)]).Mul(f.facing[j])
			add(j, j, anim.Rotation, fraction*seconds, q.X, q.Y, q.Z, q.W)
		}
		held := inverse(f.facing[chest]).Rotate(s[rifleAt])
		for i, p := range [...]geom.Vec3{s[travel], s[hipsAt], held} {
			add(jointCount+i, moved[i], anim.Translation, fraction*seconds, p.X, p.Y, p.Z)
		}
	}
	a.Clips = append(a.Clips, anim.Clip{Name: name, Tracks: tracks})
	return len(a.Clips) - 1
}

// key is a stance at a time in seconds.
type key struct {
	at float32
	stance
}

// keyed makes a clip that flows through some keys, starting and ending at rest.
func (a *author) keyed(name string, keys []key) int {
	last := len(keys) - 1
	// A control that turns round at a key stops there, so that no curve overshoots into the ground.
	velocity := func(k, control int) geom.Vec3 {
		if k == 0 || k == last {
			return geom.Vec3{}
		}
		in := keys[k].stance[control].Sub(keys[k-1].stance[control]).Scale(1 / (keys[k].at - keys[k-1].at))
		out := keys[k+1].stance[control].Sub(keys[k].stance[control]).Scale(1 / (keys[k+1].at - keys[k].at))
		mean := func(a, b float32) float32 {
			if a*b <= 0 {
				return 0
			}
			return 2 * a * b / (a + b)
		}
		return v(mean(in.X, out.X), mean(in.Y, out.Y), mean(in.Z, out.Z))
	}
	return a.clip(name, keys[last].at, func(fraction float32) (s stance) {
		now, k := float32(fraction*keys[last].at), 0
		for k+1 < last && keys[k+1].at <= now {
			k++
		}
		gap := keys[k+1].at - keys[k].at
		for c := range s {
			from, to := keys[k].stance[c], keys[k+1].stance[c]
			s[c] = bezier(from, from.Add(velocity(k, c).Scale(gap/3)), to.Sub(velocity(k+1, c).Scale(gap/3)), to, (now-keys[k].at)/gap)
		}
		return s
	})
}

func bezier(a, b, c, d geom.Vec3, t float32) geom.Vec3 {
	middle := b.Lerp(c, t)
	return a.Lerp(b, t).Lerp(middle, t).Lerp(middle.Lerp(c.Lerp(d, t), t), t)
}
