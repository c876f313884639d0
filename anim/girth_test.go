package anim_test

import (
	"math/rand/v2"
	"testing"

	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/anim/mannequin"
	"github.com/afterblow/afterblow/geom"
)

func TestNoHitboxLiesBeyondTheGirth(t *testing.T) {
	rig, random, narrow := mannequin.Rig(), rand.New(rand.NewPCG(1, 2)), 0
	e, hitboxes := rig.NewEvaluator(), make([]geom.Capsule, len(rig.Hitboxes()))
	for range 5000 {
		s := anim.State{Current: uint8(random.IntN(6)), Phase: uint16(random.Uint32())}
		switch amount := random.Float32(); random.IntN(12) {
		case 0, 1, 2:
			s.Params[random.IntN(len(s.Params))] = amount
		case 3:
			s.Previous, s.Fade = uint8(random.IntN(6)), uint8(255*amount)
		case 4:
			s.Montage, s.MontageTime = 1, anim.Second/4
		case 5:
			s.Twist, s.Lean = amount, amount/2
		}
		girth := rig.Girth(&s)
		if e.Hitboxes(&s, &s, 0, hitboxes); girth < 1 {
			narrow++
		}
		for _, c := range hitboxes {
			if far := max(c.A.Flat().Len(), c.B.Flat().Len()) + c.Radius; far > girth {
				t.Fatalf("%+v reaches %g m, with a girth of %g", s, far, girth)
			}
		}
	}
	if narrow < 500 {
		t.Errorf("only %d girths were under a metre", narrow)
	}
}
