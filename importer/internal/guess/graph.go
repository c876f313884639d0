package guess

import (
	"cmp"
	"slices"
	"strings"
)

const none = -1

func (g *guesser) length(clip int) float32 {
	first, last := g.Clips[clip].Span()
	return last - first
}

// matches returns the clips that have a word starting with each word of the pattern and none starting
// with an unwanted one, plainest name first.
func (g *guesser) matches(pattern, unwanted string) (clips []int) {
	extra := make([]int, len(g.Clips))
	for i, c := range g.Clips {
		w := words(c.Name)
		found := func(stem string) bool {
			return slices.ContainsFunc(w, func(s string) bool { return strings.HasPrefix(s, stem) })
		}
		missing := func(stem string) bool { return !found(stem) }
		if !slices.ContainsFunc(strings.Fields(pattern), missing) && !slices.ContainsFunc(strings.Fields(unwanted), found) {
			clips, extra[i] = append(clips, i), len(w)
		}
	}
	slices.SortStableFunc(clips, func(a, b int) int { return cmp.Compare(extra[a], extra[b]) })
	return clips
}

// find returns the best match of the first pattern that has one.
func (g *guesser) find(unwanted string, patterns ...string) int {
	for _, pattern := range patterns {
		if clips := g.matches(pattern, unwanted); len(clips) > 0 {
			return clips[0]
		}
	}
	return none
}

// choose is find, with a note. It returns the fallback if nothing matches.
func (g *guesser) choose(use string, fallback int, unwanted string, patterns ...string) int {
	clip := g.find(unwanted, patterns...)
	switch {
	case clip != none:
		g.notef("%s: %s", use, g.clipRef(clip))
		return clip
	case fallback != none:
		g.notef("%s: no clip is named like that, so it plays %s", use, g.clipRef(fallback))
	default:
		g.notef("%s: no clip is named like that, so it is left out", use)
	}
	return fallback
}

func (g *guesser) graph() {
	if len(g.Clips) == 0 {
		g.notef("states: the model has no clips, so it stands in its rest pose")
		return
	}
	idle := g.choose("idle", 0, "jump sit lie crouch", "idle", "stand", "survey", "rest", "static")
	g.linef("\nstates:")
	g.locomotion(idle)
	states := []struct {
		name, flag string
		once       bool
		clip       int
	}{
		{"dead", "dead", true, g.choose("dead", none, "pose", "death", "die", "dying", "dead")},
		{"air", "airborne", false, g.choose("air", none, "land start anticipation", "fall", "jump idle", "jump loop", "air", "jump")},
		{"crouch", "crouched", false, g.choose("crouch", none, "", "crouch idle", "crouch", "duck", "sneak", "sit floor idle")},
	}
	var transitions []string
	for _, s := range states {
		if s.clip == none {
			continue
		}
		if s.once {
			g.linef("  %s: {clip: %s, once: true}", s.name, g.clipRef(s.clip))
		} else {
			g.linef("  %s: %s", s.name, g.clipRef(s.clip))
		}
		transitions = append(transitions, "  - {to: "+s.name+", when: "+s.flag+"}")
	}
	if len(transitions) > 0 {
		g.linef("\ntransitions:\n%s\n  - {to: move}", strings.Join(transitions, "\n"))
	}
	if p := cmp.Or(g.part("chest"), g.part("head")); p != nil {
		g.linef("\naim:\n  joints: [{joint: %s, share: 1}]", g.jointRef(p.joint))
		if states[0].clip != none {
			g.linef("  except: [dead]")
		}
		g.notef("aim: bends %s", g.jointRef(p.joint))
	}
}

func (g *guesser) locomotion(idle int) {
	const sideways = "strafe left right back jump crouch"
	walk := g.find(sideways, "walk")
	run := g.choose("run", none, sideways, "run", "jog", "sprint", "walk")
	if run == none {
		g.linef("  move: %s", g.clipRef(idle))
		return
	}
	g.linef("  move:\n    blend: [strafe, forward]\n    samples:")
	sample := func(clip int, at string) { g.linef("      - {clip: %s, at: %s}", g.clipRef(clip), at) }
	sample(idle, "[0, 0]")
	if walk != none && walk != run {
		g.notef("walk: %s", g.clipRef(walk))
		sample(walk, "[0, 0.35]")
	}
	sample(run, "[0, 1]")
	if back := g.find("", "run back", "jog back", "walk back"); back != none {
		g.notef("run back: %s", g.clipRef(back))
		sample(back, "[0, -1]")
	} else {
		g.notef("run back: no clip is named like that, so it plays %s backwards", g.clipRef(run))
		sample(run, "[0, -1], rate: -1")
	}
	sample(g.choose("run left", run, "turn", "run left", "strafe left", "walk left"), "[-1, 0]")
	sample(g.choose("run right", run, "turn", "run right", "strafe right", "walk right"), "[1, 0]")
}
