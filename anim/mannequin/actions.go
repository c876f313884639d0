package mannequin

import (
	"time"

	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/geom"
)

// fencing is a sword stance, with the rifle slung behind. The body twists left and leans forward by the
// given angles, and sinks as it leans.
func fencing(twist, lean float32, wrist, blade geom.Vec3) stance {
	s := aiming().with(set{
		hipsAt: v(0, 0.89, 0).Add(v(0, -0.25, 0.25).Scale(lean)), hipsTurn: v(0.3*lean, 0.4*twist, 0),
		spineTurn: v(0.8*lean, 0.7*twist, 0), chestTurn: v(lean, twist, 0), headTurn: v(0.3*lean, 0.15*twist, 0),
		ankleL: v(0.18, ankleHeight, 0.28), ankleR: v(-0.18, ankleHeight, -0.24),
		wristR: wrist, swordTurn: blade, rifleTurn: v(lean-1.65, twist, 0),
	})
	back := turn(s[chestTurn])
	s[rifleAt], s[wristL] = back.Rotate(v(0.08, -0.2, -0.19)), back.Rotate(v(0.36, -0.12, 0.2))
	return s
}

// swing is a section that winds up, strikes through the space ahead and recovers.
type swing struct {
	name                        string
	ready, wound, through, done stance
	hit, hitEnd, window, length int // milliseconds
	lunge                       float32
}

func (a *author) combo() (sections []anim.Section) {
	guard := fencing(0, 0.1, v(-0.25, -0.05, 0.3), v(-0.8, -0.2, 0))
	left := fencing(0.7, 0.15, v(0.25, 0, 0.35), v(-0.2, 1.5, 0))
	right := fencing(-0.6, 0.1, v(-0.48, 0.1, 0.1), v(-0.4, -1.4, 0))
	for _, s := range []swing{
		{ // a forehand cut
			name: "light1", hit: 180, hitEnd: 320, window: 340, length: 550, ready: guard,
			wound:   fencing(-0.8, 0, v(-0.5, 0.28, -0.05), v(-0.45, -1.7, 0)),
			through: fencing(0.3, 0.3, v(-0.1, 0.1, 0.68), v(0, 0, 0)),
			done:    fencing(0.9, 0.25, v(0.35, -0.05, 0.42), v(0.2, 1.6, 0)),
		},
		{ // a rising backhand
			name: "light2", hit: 160, hitEnd: 300, window: 320, length: 550, ready: left,
			wound:   fencing(1, 0.2, v(0.32, -0.05, 0.25), v(0.2, 1.9, 0)),
			through: fencing(0.4, 0.38, v(-0.1, 0.15, 0.7), v(-0.03, 0, 0)),
			done:    fencing(-0.8, 0.05, v(-0.6, 0.3, 0.08), v(-0.35, -1.6, 0)),
		},
		{ // a lunging diagonal cut
			name: "light3", hit: 240, hitEnd: 400, window: 440, length: 700, lunge: 0.3, ready: right,
			wound:   fencing(-0.7, -0.1, v(-0.38, 0.55, -0.05), v(-1.1, -1.5, 0)),
			through: fencing(0.35, 0.35, v(-0.08, 0.15, 0.68), v(-0.05, 0, 0)),
			done:    fencing(0.8, 0.5, v(0.3, -0.22, 0.48), v(0.55, 1.2, 0)),
		},
		{ // an overhead chop
			name: "heavy", hit: 400, hitEnd: 560, window: 620, length: 900, lunge: 0.4, ready: guard,
			wound:   fencing(-0.3, -0.25, v(-0.15, 0.68, -0.1), v(-2.4, 0, 0)),
			through: fencing(0.3, 0.35, v(-0.04, 0.3, 0.66), v(-0.3, 0.03, 0)),
			done:    fencing(0.35, 0.7, v(-0.02, -0.25, 0.55), v(0.55, 0.05, 0)),
		},
	} {
		notify := func(name string, ms int) anim.NotifyDef {
			return anim.NotifyDef{Name: name, At: time.Duration(ms) * time.Millisecond}
		}
		sections = append(sections, anim.Section{
			Name: s.name, Clip: a.keyed(s.name, s.keys(guard)), RootMotion: s.lunge != 0,
			Notifies: []anim.NotifyDef{notify("hit", s.hit), notify("hit_end", s.hitEnd), notify("window", s.window)},
		})
	}
	return sections
}

func (s swing) keys(guard stance) []key {
	var after stance
	for c := range after {
		after[c] = s.done[c].Lerp(guard[c], 0.35)
	}
	at := func(ms int) float32 { return float32(ms) / 1000 }
	keys := []key{{0, s.ready}, {at(s.hit - 20), s.wound}, {at(s.hit+s.hitEnd) / 2, s.through}, {at(s.hitEnd + 20), s.done}, {at(s.length), after}}
	// The front foot steps out as the body lunges, and the back foot is drawn up after it.
	for i, gone := range []float32{0, 0.15, 0.6, 0.9, 1} {
		keys[i].stance[travel].Z = gone * s.lunge
	}
	keys[1].nudge(ankleL, v(0, 0.4, 0).Scale(s.lunge))
	keys[1].nudge(ankleR, v(0, 0, -0.15).Scale(s.lunge))
	keys[2].nudge(ankleL, v(0, 0, 0.4).Scale(s.lunge))
	keys[2].nudge(ankleR, v(0, 0, -0.6).Scale(s.lunge))
	keys[3].nudge(ankleL, v(0, 0, 0.1).Scale(s.lunge))
	keys[3].nudge(ankleR, v(0, 0.15, -0.5).Scale(s.lunge))
	return keys
}

// oneHanded lowers the rifle in the right hand, to free the left.
func oneHanded(twist float32, wrist geom.Vec3) stance {
	return aiming().with(set{
		chestTurn: v(0.05, twist, 0), wristL: wrist,
		wristR: v(-0.28, -0.22, 0.1), rifleAt: v(-0.28, -0.2, 0.16), rifleTurn: v(0.6, 0, 0),
	})
}

// heal takes a flask from the belt and drinks.
func heal() []key {
	drink := func(tilt float32, wrist geom.Vec3) stance {
		return oneHanded(-0.2, wrist).with(set{headTurn: v(-tilt, 0, 0), chestTurn: v(-0.2*tilt, -0.2, 0)})
	}
	return []key{
		{0, aiming()},
		{0.25, drink(-0.4, v(0.2, -0.25, 0.14))},
		{0.55, drink(0.2, v(0.06, 0.32, 0.22))},
		{1.2, drink(0.55, v(0.05, 0.42, 0.13))},
		{1.5, drink(0, v(0.1, 0.1, 0.35))},
	}
}

// throw lobs overarm, with the left hand.
func throw() []key {
	return []key{
		{0, aiming()},
		{0.18, oneHanded(0.45, v(0.36, 0.42, -0.25))},
		{0.28, oneHanded(-0.3, v(0.2, 0.58, 0.35))},
		{0.38, oneHanded(-0.7, v(0, 0.05, 0.6))},
		{0.6, aiming()},
	}
}
