package match

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/internal/base/spell"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/host/replication"
	"github.com/afterblow/afterblow/systems"
)

func withDefaults(s afterblow.Settings, r *rules.Rules) afterblow.Settings {
	s.MaxPlayers, s.SnapshotBytes = cmp.Or(s.MaxPlayers, 16), cmp.Or(s.SnapshotBytes, 1100)
	s.StallLimit, s.MaxDelay = cmp.Or(s.StallLimit, 250*time.Millisecond), cmp.Or(s.MaxDelay, 250*time.Millisecond)
	s.RewindCap = cmp.Or(s.RewindCap, min(500*time.Millisecond, r.Duration(wire.MaxViewSpan*r.SendEvery)))
	s.BodyCap, s.WaitCap = cmp.Or(s.BodyCap, s.RewindCap*9/10), cmp.Or(s.WaitCap, s.RewindCap)
	s.RetuneGrace = cmp.Or(s.RetuneGrace, 3*time.Second)
	s.Silence, s.Grace = cmp.Or(s.Silence, 10*time.Second), cmp.Or(s.Grace, 30*time.Second)
	return s
}

// check takes the settings as the game gave them.
func check(s afterblow.Settings, r *rules.Rules) error {
	longest := r.Duration(wire.MaxViewSpan * r.SendEvery)
	_, declared := r.Levels.Index[s.Level]
	switch filled := withDefaults(s, r); {
	case s.Level != "" && !declared:
		return fmt.Errorf("the game declares no level %q%s", s.Level, spell.Hint(s.Level, r.Levels.Names))
	case min(s.RewindCap, s.BodyCap, s.WaitCap, s.MaxDelay, s.StallLimit, s.Silence, s.Grace, s.RetuneGrace) < 0 || min(s.MaxPlayers, s.MaxSpectators) < 0:
		return errors.New("a duration or MaxPlayers is negative, or MaxSpectators is")
	case s.SpectatorDelay < 0 || s.SpectatorDelay > 10*time.Minute:
		return fmt.Errorf("SpectatorDelay must lie from 0 to 10m, not %v", s.SpectatorDelay)
	case s.Rewind > systems.EveryNth:
		return fmt.Errorf("there is no rewind mode %d", s.Rewind)
	case s.Every < 0 || s.Every > 64:
		return fmt.Errorf("the N of every-Nth rewind must lie from 1 to 64, not %d", s.Every)
	case max(s.RewindCap, s.MaxDelay) > longest:
		return fmt.Errorf("the rewind cap and MaxDelay may span %d sends, which is %v in this game", wire.MaxViewSpan, longest)
	case filled.BodyCap > filled.RewindCap:
		return fmt.Errorf("BodyCap may be up to the rewind cap of %v, not %v", filled.RewindCap, s.BodyCap)
	case filled.WaitCap > filled.RewindCap:
		return fmt.Errorf("WaitCap may be up to the rewind cap of %v, not %v", filled.RewindCap, s.WaitCap)
	case s.StallLimit > time.Second:
		return fmt.Errorf("StallLimit may be up to 1s, not %v", s.StallLimit)
	case s.SnapshotBytes != 0 && s.SnapshotBytes < replication.SmallestSnapshot || s.SnapshotBytes > 1<<17:
		return fmt.Errorf("SnapshotBytes must lie from %d to %d, not %d", replication.SmallestSnapshot, 1<<17, s.SnapshotBytes)
	}
	for i, k := range r.Kinds.All {
		if k.Rig != nil && !k.Animated() && s.Rewind != systems.Capsule {
			return fmt.Errorf("the rig of kind %q has no clips, so only capsule rewind can judge it", r.Kinds.Names[i])
		}
	}
	return nil
}
