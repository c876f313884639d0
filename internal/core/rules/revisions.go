package rules

import (
	"slices"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/components"
)

// KeptRevisions is how many a match and its clients remember.
const KeptRevisions = 16

// revisions is empty, except in the copy of a Tunable game's Rules that a match or a
// client has to itself. That copy always has the newest numbers.
type revisions struct {
	// Revision is the number of the newest, counted by the match.
	Revision uint32
	// kept ends with the newest. They are never changed.
	kept []*Rules
}

// Adopt makes the numbers of some rules the newest. It is for the owner of a copy.
func (r *Rules) Adopt(next *Rules, revision uint32) {
	kept := append(r.kept, next)
	*r = *next
	r.revisions = revisions{revision, slices.Delete(kept, 0, max(len(kept)-KeptRevisions, 0))}
}

// At returns the rules of a revision, or else those of the nearest that is kept.
func (r *Rules) At(revision uint32) *Rules {
	if len(r.kept) == 0 {
		return r
	}
	age := min(r.Revision-min(revision, r.Revision), uint32(len(r.kept)-1))
	return r.kept[len(r.kept)-1-int(age)]
}

// ProjectileOf returns the declaration of a flight, with the numbers of its launch.
func (r *Rules) ProjectileOf(p *components.Projectile) *ability.Projectile {
	return &r.At(p.Revision).Projectiles.All[p.Def]
}
