// Package framing fills the parts of a frame that a client and a recording's reader fill alike.
package framing

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/frame"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/store"
	"github.com/afterblow/afterblow/systems"
)

// AttackKinds has the kind of attack that each event of a blow stands for.
var AttackKinds = map[wire.EventKind]systems.AttackKind{
	wire.EventShot: systems.ShotAttack, wire.EventSwing: systems.SwingAttack,
	wire.EventBurst: systems.BurstAttack, wire.EventImpact: systems.ProjectileAttack, wire.EventSplash: systems.BurstAttack,
	wire.EventEffect: systems.EffectAttack, wire.EventHurt: systems.OtherAttack,
}

// Outcome fills in what came of a blow.
func Outcome(i *frame.Impact, amount int32, outcome wire.Outcome, waited time.Duration) {
	i.Amount, i.Healed = float32(max(amount, 0))/256, float32(max(-amount, 0))/256
	i.Blocked, i.Killed, i.Guarded, i.Parried = outcome&wire.Blocked != 0, outcome&wire.Killed != 0, outcome&wire.Guarded != 0, outcome&wire.Parried != 0
	i.GuardBroken, i.Capped, i.Waited = outcome&wire.GuardBroken != 0, outcome&wire.Capped != 0, waited
}

// Match reads the match's state and its roster from a frame's Entities, at its Moment. It
// appends every player to roster, in order of ID. Names come from known, the last frame's
// roster, so that none is allocated twice.
func Match(f *frame.Frame, tickRate int, levels []string, known, roster []frame.Player) []frame.Player {
	s := (*store.Opaque)(f.Entities).Open()
	since := func(tick uint32) time.Duration {
		return time.Duration(history.Since(f.Moment.Tick, tick)) * time.Second / time.Duration(tickRate)
	}
	f.Match, f.Phase, f.Elapsed, f.PhaseElapsed, f.Players, f.Dropped = 0, 0, 0, 0, f.Players[:0], f.Dropped[:0]
	for e := range s.Having(store.MaskOf(rules.MatchState, rules.PlayerState)) {
		if m := (*components.MatchState)(s.Get(e, rules.MatchState)); m != nil {
			f.Match, f.Phase, f.Elapsed, f.PhaseElapsed, f.Level = ecs.ID(e.ID), m.Phase, since(m.Began), since(m.PhaseBegan), ""
			if f.CombatOff, f.Rewind = m.CombatOff, RewindMode(m.Rewind); int(m.Level) < len(levels) {
				f.Level = levels[m.Level]
			}
		}
		state := (*components.PlayerState)(s.Get(e, rules.PlayerState))
		if state == nil {
			continue
		}
		p := frame.Player{ID: ecs.ID(e.ID), Active: state.Active, Character: state.Character}
		if identity := (*components.Identity)(s.Get(e, rules.Identity)); identity != nil {
			p.Team = identity.Team
		}
		if old := PlayerIn(known, p.ID); old != nil {
			p.Name = old.Name
		} else if p.Name = state.Name.String(); wire.CheckName(p.Name) != nil {
			p.Name = strconv.QuoteToGraphic(p.Name)
		}
		if roster = append(roster, p); p.Active {
			f.Players = append(f.Players, p)
		} else {
			f.Dropped = append(f.Dropped, p)
		}
	}
	return roster
}

// PlayerIn finds a player in a roster, or returns nil.
func PlayerIn(roster []frame.Player, id ecs.ID) *frame.Player {
	if i, ok := slices.BinarySearchFunc(roster, id, func(p frame.Player, id ecs.ID) int { return cmp.Compare(p.ID, id) }); ok {
		return &roster[i]
	}
	return nil
}

// RewindMode reads a stored mode. Every Nth was stored as zero while it was the default.
func RewindMode(stored uint8) systems.RewindMode {
	return cmp.Or(systems.RewindMode(stored), systems.EveryNth)
}

// Projectile returns a flight as it is drawn, less what its definition says.
func Projectile(id ecs.ID, p *components.Projectile, position, velocity geom.Vec3) frame.Projectile {
	return frame.Projectile{ID: id, Shooter: p.Shooter, Generation: p.Generation, Index: int(p.Index), Position: position, Velocity: velocity, Deflector: p.Deflector}
}

// Resolve forgets a character's owner and its base if the world lacks them.
func Resolve(c *frame.Character, world *ecs.World) {
	if !world.Exists(c.Player) {
		c.Player = 0
	}
	if !world.Exists(c.Base) {
		c.Base, c.Attached = 0, false
	}
}
