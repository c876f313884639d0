package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/importer"
)

// againstOzz poses the Knight 128 times a second of its clips' cycle, each time
// up to back seconds in the past.
func againstOzz(back float64) (figure, error) {
	figures, err := ozzFigures(back, 21)
	return figures[0], err
}

func clipMemory() (figure, error) {
	figures, err := ozzFigures(0, 1)
	return figures[1], err
}

// ozzFigures returns those for time and for memory.
func ozzFigures(back float64, rounds int) (figures [2]figure, err error) {
	program, rigs := os.Getenv("AFTERBLOW_OZZ"), os.Getenv("AFTERBLOW_RIGS")
	if program == "" || rigs == "" {
		return figures, skipped("it needs AFTERBLOW_OZZ and AFTERBLOW_RIGS: see docs/internals/performance.md")
	}
	joints, clips, err := knight(filepath.Join(rigs, "Knight.glb"))
	if err != nil {
		return figures, err
	}
	ours, err := newBlender(joints, clips)
	if err != nil {
		return figures, err
	}
	random, phases := rand.New(rand.NewPCG(1, 2)), make([]float32, 20_000)
	for i := range phases {
		phases[i] = float32(math.Mod(1+float64(i)/128-back*random.Float64(), 1))
	}
	ozz, err := start(anyCore, program)
	if err != nil {
		return figures, err
	}
	defer ozz.stop()
	var clipBytes int
	if err := ozz.ask(ozzWork(joints, clips, phases), &clipBytes); err != nil {
		return figures, err
	}
	var p pairs
	for range rounds {
		var theirs struct {
			Nanoseconds float64
			Joints      []geom.Vec3 // of the last pose
		}
		if err := ozz.ask([]byte("run"), &theirs); err != nil {
			return figures, err
		}
		count := float64(len(phases))
		p.add(timed(func() { ours.evaluate(chosen, phases) })/count, theirs.Nanoseconds/count)
		for j := range joints {
			if j >= len(theirs.Joints) || theirs.Joints[j].Sub(ours.model[j+1].Column(3)).Len() > 0.01 {
				return figures, fmt.Errorf("the two disagree on joint %q", joints[j].Name)
			}
		}
	}
	bytes := ours.tables[0].Bytes() + ours.tables[1].Bytes() + ours.tables[2].Bytes()
	return [2]figure{
		noted(median(p.ratios), "%.0f ns against %.0f ns for %d joints", median(p.over), median(p.under), len(joints)),
		noted(float64(bytes)/float64(clipBytes), "%d kB against %d kB for three clips", bytes/1000, clipBytes/1000),
	}, nil
}

// knight returns the joints of the model's skin, depth first, and three clips.
func knight(path string) (joints []anim.Joint, clips [3]anim.Clip, err error) {
	def, skin, err := importer.Model(path)
	if err != nil {
		return nil, clips, err
	}
	slots := map[int]int{}
	var place func(node, parent int)
	place = func(node, parent int) {
		if slices.Contains(skin, node) {
			j := def.Joints[node]
			j.Parent, parent, slots[node] = parent, len(joints), len(joints)
			joints = append(joints, j)
		}
		for child, j := range def.Joints {
			if j.Parent == node {
				place(child, parent)
			}
		}
	}
	place(-1, -1)
	for i, name := range []string{"Running_A", "Running_Strafe_Left", "Walking_A"} {
		at := slices.IndexFunc(def.Clips, func(c anim.Clip) bool { return c.Name == name })
		if at < 0 {
			return nil, clips, fmt.Errorf("%s has no clip %q", path, name)
		}
		for _, t := range def.Clips[at].Tracks {
			if slot, ok := slots[t.Joint]; ok {
				t.Joint = slot
				clips[i].Tracks = append(clips[i].Tracks, t)
			}
		}
	}
	return joints, clips, nil
}

// ozzWork is the numbers that peers/ozz.cc reads.
func ozzWork(joints []anim.Joint, clips [3]anim.Clip, phases []float32) []byte {
	words := []any{len(joints)}
	for _, j := range joints {
		words = append(words, j.Parent, j.Translation, j.Rotation, j.Scale)
	}
	for i, clip := range clips {
		words = append(words, weights[i], len(clip.Tracks))
		for _, t := range clip.Tracks {
			words = append(words, t.Joint, int(t.Property), len(t.Times), t.Times, t.Values)
		}
	}
	words = append(words, len(phases), phases)
	return []byte(strings.NewReplacer("{", "", "}", "", "[", "", "]", "").Replace(fmt.Sprintln(words...)))
}
