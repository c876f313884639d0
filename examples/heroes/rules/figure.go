package rules

import (
	"time"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/geom"
)

const ms = time.Millisecond

// figure is the rig that every hero has: a trunk that sways, a head, two legs that
// stride, and an arm that swings a blade.
func figure() *anim.Rig {
	const chest, head, arm, leftLeg, rightLeg = 1, 2, 3, 4, 5
	// turns is a track through some angles about an axis, evenly over a time.
	turns := func(joint int, axis geom.Vec3, seconds float32, angles ...float32) anim.Track {
		t := anim.Track{Joint: joint, Property: anim.Rotation}
		for i, angle := range angles {
			q := geom.AxisAngle(axis, angle)
			t.Times, t.Values = append(t.Times, seconds*float32(i)/float32(len(angles)-1)), append(t.Values, q.X, q.Y, q.Z, q.W)
		}
		return t
	}
	x, y, z := geom.Vec3{X: 1}, geom.Vec3{Y: 1}, geom.Vec3{Z: 1}
	swing := func(name string, clip int) anim.Section {
		return anim.Section{Name: name, Clip: clip, Notifies: []anim.NotifyDef{
			{Name: ability.HitNotify, At: 100 * ms}, {Name: ability.HitEndNotify, At: 250 * ms}, {Name: ability.WindowNotify, At: 300 * ms},
		}}
	}
	return must(anim.Build(anim.Def{
		Joints: []anim.Joint{
			{Name: "hips", Parent: -1, Translation: geom.Vec3{Y: 0.9}}, {Name: "chest"},
			{Name: "head", Parent: chest, Translation: geom.Vec3{Y: 0.75}}, {Name: "arm", Parent: chest, Translation: geom.Vec3{Y: 0.4}},
			{Name: "leftLeg", Translation: geom.Vec3{X: 0.12}}, {Name: "rightLeg", Translation: geom.Vec3{X: -0.12}},
		},
		Clips: []anim.Clip{
			{Name: "idle", Tracks: []anim.Track{turns(chest, z, 2, 0, 0.03, 0, -0.03, 0)}},
			{Name: "run", Tracks: []anim.Track{
				turns(chest, x, 0.6, 0.15, 0.2, 0.15, 0.2, 0.15), turns(leftLeg, x, 0.6, 0, 0.7, 0, -0.7, 0), turns(rightLeg, x, 0.6, 0, -0.7, 0, 0.7, 0),
			}},
			{Name: "left", Tracks: []anim.Track{turns(arm, y, 0.5, -1.5, 0, 1.5, 0)}},
			{Name: "right", Tracks: []anim.Track{turns(arm, y, 0.5, 1.5, 0, -1.5, 0)}},
			{Name: "finish", Tracks: []anim.Track{turns(arm, x, 0.5, -1.5, 0, 0.6, 0)}},
		},
		Hitboxes: []anim.Shape{
			{Name: "head", Joint: head, Radius: 0.16}, {Name: "trunk", Joint: chest, A: geom.Vec3{Y: 0.1}, B: geom.Vec3{Y: 0.35}, Radius: 0.25},
			{Name: "leftLeg", Joint: leftLeg, B: geom.Vec3{Y: -0.8}, Radius: 0.1}, {Name: "rightLeg", Joint: rightLeg, B: geom.Vec3{Y: -0.8}, Radius: 0.1},
		},
		Sockets: []anim.Shape{{Name: "blade", Joint: arm, A: geom.Vec3{Z: 0.5}, B: geom.Vec3{Z: 2}, Radius: 0.05}},
		Graph: anim.Graph{States: []anim.Node{{Name: "move", X: "strafe", Y: "forward", Samples: []anim.Sample{
			{Clip: 0}, {Clip: 1, Y: 1}, {Clip: 1, Y: -1}, {Clip: 1, X: 1}, {Clip: 1, X: -1},
		}}}},
		Montages: []anim.Montage{{Name: "combo", Sections: []anim.Section{swing("left", 2), swing("right", 3), swing("finish", 4)}}},
	}))
}
