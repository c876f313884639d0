package inspector

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/cmd/demo/internal/screen"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/systems"
)

// A log keeps everyone's latest shots, and the player's own for longer, so that the bots' do
// not push them out.
const kept, keptOwn = 600, 60

// Log pairs the two accounts of each recent shot. It is safe from any goroutine.
type Log struct {
	hitboxes []string

	mu     sync.Mutex
	serial int
	own    ecs.ID // the player
	shots  []*evidence
}

// NewLog returns an empty one.
func NewLog(game *afterblow.Game) *Log {
	return &Log{hitboxes: screen.HitboxNames(game.Kinds[0].Rig)}
}

// Inspector returns one that looks through the log.
func (l *Log) Inspector() *Inspector { return &Inspector{source: l, hitboxes: l.hitboxes} }

// Forget drops a player's shots, or for zero everyone's.
func (l *Log) Forget(player ecs.ID) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.shots = slices.DeleteFunc(l.shots, func(e *evidence) bool { return player == 0 || e.shooter.ID == player })
}

// act names a shot on both sides.
type act struct {
	by         ecs.ID
	generation components.Generation
	index      int
	// swungAt is a swing's target, and zero for a shot.
	swungAt ecs.ID
}

// amend changes a shot's evidence. Either side may be the first to bring some.
func (l *Log) amend(a act, shooter screen.Who, now time.Duration, change func(*evidence)) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, e := range slices.Backward(l.shots) {
		if e.act == a {
			change(e)
			return
		}
	}
	l.serial++
	e := &evidence{act: a, entry: entry{l.serial, now, shooter}}
	change(e)
	l.shots = append(l.shots, e)
	// Those before the last kept are all the player's own.
	if old := len(l.shots) - kept - 1; old >= 0 && l.shots[old].shooter.ID != l.own {
		l.shots = slices.Delete(l.shots, old, old+1)
	} else if old >= keptOwn {
		l.shots = slices.Delete(l.shots, 0, 1)
	}
}

func (l *Log) entries() (all []listed, _ error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, e := range l.shots {
		all = append(all, listed{e.entry, func() (*evidence, error) {
			l.mu.Lock()
			defer l.mu.Unlock()
			return new(*e), nil // the other account may yet be added
		}})
	}
	slices.SortStableFunc(all, func(p, q listed) int { return cmp.Compare(p.time, q.time) })
	return all, nil
}

// Watch takes down a match's verdicts. Call it in server.Match.Do.
func (l *Log) Watch(w *systems.World) {
	w.OnJudge(func(j *systems.Judgement) {
		if !inspected(j) {
			return
		}
		var present []figure
		var shooter screen.Who
		for c := range w.Characters() {
			f := figure{id: c.ID(), team: c.Team(), position: c.Position(), down: !c.Alive()}
			if p := c.Player(); p != nil {
				if f.name = p.Name(); c.ID() == j.Attacker {
					shooter = screen.Who{ID: p.ID(), Name: p.Name(), Team: p.Team()}
				}
			}
			present = append(present, f)
		}
		v := verdictOf(j, w.TickTime())
		l.amend(actOf(j), shooter, w.Elapsed(), func(e *evidence) { e.verdict, e.present = v, present })
	})
	w.OnDamage(func(d *systems.Damage) {
		if d.Waited == 0 || d.Kind != systems.SwingAttack {
			return
		}
		l.mu.Lock()
		defer l.mu.Unlock()
		// Blows land in the order in which they were struck.
		for _, e := range l.shots {
			if e.by == d.Source && e.generation == d.Generation && e.swungAt == d.Target.ID() && e.landing == nil {
				e.landing = &landing{d.Waited, screen.Defence(d.Guarded, d.Parried, d.GuardBroken)}
				return
			}
		}
	})
}
