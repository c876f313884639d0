package anim_test

import (
	"fmt"
	"log"
	"time"

	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/geom"
)

func Example() {
	rig, err := anim.Build(anim.Def{
		Joints:   []anim.Joint{{Name: "fist", Parent: -1}},
		Hitboxes: []anim.Shape{{Name: "fist", Joint: 0, Radius: 0.1}},
		Clips: []anim.Clip{{Name: "jab", Tracks: []anim.Track{{
			Joint: 0, Property: anim.Translation, Times: []float32{0, 0.5}, Values: []float32{0, 1.4, 0, 0, 1.4, 0.8},
		}}}},
		Montages: []anim.Montage{{Name: "punch", Sections: []anim.Section{{
			Name: "jab", Clip: 0, Notifies: []anim.NotifyDef{{Name: "hit", At: 250 * time.Millisecond}},
		}}}},
	})
	if err != nil {
		log.Fatal(err)
	}

	// Update on every tick, and evaluate only when a pose is needed.
	var state anim.State
	evaluator, hitboxes := rig.NewEvaluator(), make([]geom.Capsule, len(rig.Hitboxes()))
	rig.Play(&state, 0, 0)
	for tick := 1; state.Montage != 0; tick++ {
		step := rig.Advance(&state, 0, anim.Second/128)
		for _, notify := range step.Notifies {
			evaluator.Hitboxes(&state, &state, 0, hitboxes)
			fmt.Printf("%s on tick %d, %.1f m ahead\n", notify.Name, tick, hitboxes[0].A.Z)
		}
		if step.Ended {
			rig.Stop(&state)
		}
	}
	// Output: hit on tick 32, 0.4 m ahead
}
