package record

import "github.com/afterblow/afterblow/internal/game/recording"

// Revision is one set of a tunable game's numbers.
type Revision struct {
	// Tick is the last before the server took it up.
	Tick uint32
	// Changed has the numbers that differ from the revision before, or for the first from
	// zero, by paths such as "abilities.rifle.cooldown.time". A time is in seconds, or -1
	// for ability.Endless.
	Changed map[string]float64
}

// Revisions returns the numbers that the match began with, and then each retune. The
// Revision field of a character's clock, or of a projectile, is an index in it. A game that
// was not tunable has none.
func (r *Reader) Revisions() (all []Revision) {
	for _, stored := range r.game.revisions.All {
		changed := make(map[string]float64, len(stored.Changes))
		for _, c := range stored.Changes {
			changed[c.Path] = c.Value
		}
		all = append(all, Revision{stored.Tick, changed})
	}
	return all
}

func (r *Reader) addRevision(b *located) error {
	contents, err := r.contents(b)
	if err != nil {
		return err
	}
	if err := r.game.revisions.Decode(r.game.Schema, &b.Head, contents); err != nil {
		return corrupt(b.offset, err)
	}
	return nil
}

// revision returns the one that a component names, or nil for the schema's own numbers.
func (g *game) revision(p part) *recording.Revision {
	if n := uint64(p.int("Revision")); n < uint64(len(g.revisions.All)) {
		return &g.revisions.All[n]
	}
	return nil
}
