package server

import (
	"slices"

	"github.com/afterblow/afterblow"
)

// Retune gives every match, from its next tick, the numbers of another declaration of a
// Tunable game, such as a kit that has been read again. Clients are sent them. An error
// changes nothing: it is a mistake in the game, or a change that needs a restart.
// docs/kits.md says what becomes of casts, cooldowns and projectiles that are running.
func (s *Server) Retune(g *afterblow.Game) error {
	t, err := s.game.Retuned(g)
	if err == nil && !slices.Equal(s.tuning.Swap(t).Numbers, t.Numbers) {
		s.log.Info("retuned")
	}
	return err
}
