package rules

import (
	"slices"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/anim"
)

// Dressed returns the game with every hero on another rig, as importer.Guess makes one,
// or for nil as it is. The duelist's steps become the sections of that rig's combo.
func Dressed(rig *anim.Rig) *afterblow.Game {
	g := New()
	if rig == nil {
		return g
	}
	montage := slices.IndexFunc(rig.Montages(), func(m anim.MontageInfo) bool { return m.Name == "combo" })
	for i := range g.Kinds {
		if k := &g.Kinds[i]; montage < 0 {
			k.Abilities = slices.DeleteFunc(slices.Clone(k.Abilities), func(name string) bool { return name == "combo" })
		}
		g.Kinds[i].Rig = rig
	}
	g.Abilities = slices.Clone(g.Abilities)
	at := slices.IndexFunc(g.Abilities, func(a ability.Def) bool { return a.Combo != nil })
	if montage < 0 {
		g.Abilities = slices.Delete(g.Abilities, at, at+1)
		return g
	}
	combo, sections := *g.Abilities[at].Combo, rig.Montages()[montage].Sections
	combo.Socket, combo.Steps = "weapon", slices.Clone(combo.Steps[:min(len(sections), len(combo.Steps))])
	for i := range combo.Steps {
		if combo.Steps[i].Section, combo.Steps[i].Next = sections[i].Name, nil; i > 0 {
			combo.Steps[i-1].Next = []ability.Branch{{Section: sections[i].Name}}
		}
	}
	g.Abilities[at].Combo = &combo
	return g
}
