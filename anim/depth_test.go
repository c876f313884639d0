package anim

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/afterblow/afterblow/geom"
)

const flinching Flags = 1 << 7

// layered is the figure with footfalls, a waist, and six layers. Its second and its last are additive.
func layered() Def {
	def := figure()
	def.Clips[3].Notifies = []NotifyDef{{"left", 0}, {"right", 250 * ms}}
	def.Clips[4].Notifies = []NotifyDef{{"back", 100 * ms}}
	def.Clips = append(def.Clips, Clip{Name: "flinch", Tracks: []Track{
		sway(arm, yAxis, 1, 0.5, 1.5), slide(trunk, 1, yAxis.Scale(5), yAxis.Scale(7)), slide(leg, 1, xAxis, yAxis),
	}})
	flinch := Layer{Node: Node{Samples: []Sample{{Clip: 12}}, Once: true}, Mask: Mask{trunk}, When: Condition{Set: flinching}, Additive: true}
	never := Layer{Node: Node{Samples: []Sample{{Clip: 5}}}, When: Condition{Set: 1 << 6}}
	def.Graph.Layers, def.Graph.Aim.Waist = append(def.Graph.Layers, flinch, never, never, never, flinch), new(trunk)
	def.Graph.Layers[1].When.Set = 1 << 5
	return def
}

func TestAnAdditiveLayerAddsItsDifferenceToWhateverPlays(t *testing.T) {
	r := build(t, layered())
	for flags, height := range map[Flags]float32{0: 1, Crouched: 0.5} {
		var s State
		run(r, &s, flags, 128)
		run(r, &s, flags|flinching, 256)
		s.Phase = 0
		near(t, "the trunk", position(r, s, trunk), yAxis.Scale(height+2), 0.001)
		near(t, "the hand", position(r, s, hand), yAxis.Scale(height+2).Add(zAxis.Turn(1)), 0.001)
		near(t, "the leg, which is outside the mask,", position(r, s, leg), geom.Vec3{}, 0.001)
		s.LayerWeight[5] = 128
		near(t, "the hand at half weight", position(r, s, hand), yAxis.Scale(height+1).Add(zAxis.Turn(0.5)), 0.01)
		if all := r.NewEvaluator().Playing(&s, &s, 0, nil); !all[len(all)-1].Additive || all[len(all)-1].Clip != "flinch" {
			t.Errorf("it plays %v", all)
		}
	}
}

func TestBoundsHoldAdditiveLayers(t *testing.T) {
	r, random := build(t, layered()), rand.New(rand.NewPCG(5, 6))
	e, boxes := r.NewEvaluator(), make([]geom.Capsule, len(r.Hitboxes()))
	for range 2000 {
		s := anyState(random)
		s.LayerWeight[5], s.LayerPhase[5], s.LayerPhase[1], s.Lean = full, uint16(random.Uint32()), lastPhase, random.Float32()
		e.Hitboxes(&s, &s, 0, boxes)
		for _, c := range boxes {
			if b := r.Bounds(); c.B.Sub(b.Center).Len()+c.Radius > b.Radius {
				t.Fatalf("%v is outside %v", c, b)
			}
		}
	}
}

func TestTheHeaviestClipsNotifiesArePassedOnceACycle(t *testing.T) {
	r := build(t, layered())
	for forward, want := range map[float32]string{
		0: "[]", 0.4: "[]", 1: "[left@0 right@31 left@64 right@95]", -1: "[back@115]",
	} {
		s, heard := State{Params: [6]float32{Forward: forward}}, []string{}
		for i := range 127 {
			for _, n := range r.Advance(&s, 0, tick).Cycle {
				heard = append(heard, fmt.Sprint(n.Name, "@", i))
			}
		}
		if fmt.Sprint(heard) != want {
			t.Errorf("at %v it passed %v, want %s", forward, heard, want)
		}
	}
}
