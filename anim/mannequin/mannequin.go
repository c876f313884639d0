// Package mannequin is a character to start a game with, before it has a model of its
// own: 1.8 m tall, with hitboxes, the sockets "rifle" and "weapon", and the montages "throw",
// "heal" and "combo", whose sections are "light1" to "light3" and "heavy". Its states are "stand"
// and "crouch", still or moving, and "air" and "dead". As it runs upright, each
// footfall is the notify "footstep". Give [Rig] to a kind.
//
// Its clips are written as stances, which say where the hips, hands and feet go; inverse kinematics finds
// the joints' rotations.
package mannequin

import (
	"sync"
	"time"

	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/geom"
)

// Rig returns the mannequin, which is built on first use.
func Rig() *anim.Rig { return built() }

var built = sync.OnceValue(func() *anim.Rig {
	rig, err := anim.Build(define())
	if err != nil {
		panic("mannequin: " + err.Error())
	}
	return rig
})

// Joints. Each limb is three in a row.
const (
	root = iota
	hips
	spine
	chest
	head
	armL
	armR       = armL + 3
	legL       = armR + 3
	legR       = legL + 3
	sword      = legR + 3
	rifle      = sword + 1
	jointCount = rifle + 1
)

func v(x, y, z float32) geom.Vec3 { return geom.Vec3{X: x, Y: y, Z: z} }

// body returns the skeleton, which rests with its limbs hanging straight down, and its hitboxes.
func body() ([]anim.Joint, []anim.Shape) {
	joints := make([]anim.Joint, jointCount)
	joint := func(i int, name string, parent int, at geom.Vec3) {
		joints[i] = anim.Joint{Name: name, Parent: parent, Translation: at}
	}
	joint(root, "root", -1, v(0, 0, 0))
	joint(hips, "hips", root, v(0, 0.95, 0))
	joint(spine, "spine", hips, v(0, 0.1, 0))
	joint(chest, "chest", spine, v(0, 0.2, 0))
	joint(head, "head", chest, v(0, 0.29, 0))
	joint(sword, "sword", armR+2, v(0, -0.05, 0))
	joint(rifle, "rifle", chest, v(0, 0, 0))
	hitboxes := []anim.Shape{
		{Name: "head", Joint: head, A: v(0, 0.11, 0.02), B: v(0, 0.17, 0.01), Radius: 0.11},
		{Name: "chest", Joint: chest, A: v(-0.055, 0.09, 0), B: v(0.055, 0.09, 0), Radius: 0.165},
		{Name: "belly", Joint: spine, A: v(0, -0.11, 0), B: v(0, 0.1, 0), Radius: 0.145},
	}
	for i, side := range []string{".l", ".r"} {
		x, arm, leg := float32(1-2*i), armL+3*i, legL+3*i
		limb := func(i int, name string, parent int, at, a, b geom.Vec3, radius float32) {
			joint(i, name+side, parent, at)
			hitboxes = append(hitboxes, anim.Shape{Name: name + side, Joint: i, A: a, B: b, Radius: radius})
		}
		limb(arm, "upperarm", chest, v(0.21*x, 0.18, 0), v(0, 0, 0), v(0, -0.28, 0), 0.058)
		limb(arm+1, "forearm", arm, v(0, -0.3, 0), v(0, 0, 0), v(0, -0.24, 0), 0.047)
		limb(arm+2, "hand", arm+1, v(0, -0.28, 0), v(0, -0.02, 0), v(0, -0.07, 0), 0.048)
		limb(leg, "thigh", hips, v(0.1*x, -0.03, 0), v(0, -0.02, 0), v(0, -0.39, 0), 0.085)
		limb(leg+1, "shin", leg, v(0, -0.44, 0), v(0, -0.01, 0), v(0, -0.38, 0), 0.062)
		limb(leg+2, "foot", leg+1, v(0, -0.43, 0), v(0, -0.03, -0.03), v(0, -0.03, 0.14), 0.05)
	}
	return joints, hitboxes
}

// author gathers clips into a Def.
type author struct{ anim.Def }

func define() anim.Def {
	var a author
	a.Joints, a.Hitboxes = body()
	a.RootJoint = root
	a.Sockets = []anim.Shape{
		{Name: "weapon", Joint: sword, A: v(0, 0, 0.06), B: v(0, 0, 0.96), Radius: 0.03},
		{Name: "rifle", Joint: rifle, A: v(0, 0, -0.2), B: v(0, 0, 0.62), Radius: 0.028},
	}
	const fade = 150 * time.Millisecond
	a.Graph = anim.Graph{
		States: []anim.Node{
			a.locomotion("stand", aiming(), run),
			a.locomotion("crouch", crouching(), sneak),
			{Name: "air", Once: true, Samples: []anim.Sample{{Clip: a.keyed("jump", jump())}}},
			{Name: "dead", Once: true, Samples: []anim.Sample{{Clip: a.keyed("death", death())}}},
		},
		Transitions: []anim.Transition{
			{To: "dead", When: anim.Condition{Set: anim.Dead}, Fade: fade},
			{From: []string{"dead"}, To: "stand"},
			{To: "crouch", When: anim.Condition{Set: anim.Crouched}, Fade: fade},
			{To: "air", When: anim.Condition{Set: anim.Airborne}, Fade: fade},
			{To: "stand", Fade: fade},
		},
		Aim: anim.Aim{
			Joints: []anim.AimJoint{{Joint: spine, Share: 0.25}, {Joint: chest, Share: 0.75}},
			Except: []string{"dead"},
		},
	}
	a.Montages = []anim.Montage{
		{Name: "combo", BlendIn: 90 * time.Millisecond, BlendOut: 200 * time.Millisecond, Sections: a.combo()},
		a.gesture("heal", heal()),
		a.gesture("throw", throw()),
	}
	return a.Def
}

func (a *author) gesture(name string, keys []key) anim.Montage {
	return anim.Montage{
		Name: name, Mask: anim.Mask{chest}, BlendIn: 120 * time.Millisecond, BlendOut: 150 * time.Millisecond,
		Sections: []anim.Section{{Name: name, Clip: a.keyed(name, keys)}},
	}
}
