package systems

import (
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/engine"
)

// AttackKind is what sort of thing was judged.
type AttackKind uint8

// The kinds of attack.
const (
	ShotAttack       AttackKind = iota // one ray or pellet
	SwingAttack                        // one command of a hit window, or one target that it hit
	BurstAttack                        // one target that it hit, or its miss
	ProjectileAttack                   // the step on which it stopped; its splash is a burst
	EffectAttack                       // an effect's, which is not judged
	OtherAttack                        // from World.Hurt, which is not judged
)

// Clamp is why the server did not judge at the moment that a command claimed.
type Clamp uint8

// The checks on a view.
const (
	Unclamped    Clamp = iota
	ViewNotSent        // it names a snapshot that the player was not sent
	ViewRanBack        // it is earlier than the command before's
	ViewTooFast        // it gained on the command clock faster than a link could explain
	ViewTooStale       // it trails the player's newest snapshot by more than MaxDelay
	ViewTooDeep        // it is older than RewindCap
)

// Result is how an attack ended.
type Result uint8

// The results.
const (
	Struck    Result = iota // it hit a character
	Missed                  // it passed between the candidates' hitboxes
	Sheltered               // a wall stopped it before a hitbox that it would have hit
	Wide                    // it came near nobody
	NoCombat                // combat was off
)

// Judgement explains one verdict.
type Judgement struct {
	Tick       uint32
	Kind       AttackKind
	Attacker   ecs.ID
	Generation components.Generation
	// Index tells apart the attacks of one activation. A swing's is its place
	// in the combo, from 1.
	Index int
	// Cause is the name of the ability, or of the projectile.
	Cause string

	Mode RewindMode
	// Claimed is the moment that the attacker said it saw, and Viewed the one used.
	Claimed, Viewed history.Moment
	Clamp           Clamp

	// Ray is a shot's or a projectile's path, or starts at a burst's centre or
	// a swinger's feet.
	Ray geom.Ray
	// Candidates are the characters that pruning kept, walls aside.
	Candidates []Candidate
	Result     Result
	Hit        Hit
}

// Candidate is a character that an attack came near. Its capsules are in the
// world, in the order of its rig's hitboxes; in Capsule mode, Rewound has one.
type Candidate struct {
	ID      ecs.ID
	Rewound []geom.Capsule
	// Present is where it was by the time of the verdict, if it still exists.
	Present []geom.Capsule
}

// OnJudge adds a hook that is told of each verdict, in the rewind stage, and
// must not change the world. Explaining costs two poses for each candidate,
// which are not counted as evaluations; with no hook it costs nothing.
func (w *World) OnJudge(f func(*Judgement)) { w.hooks.judge.Add(w.caller, f) }

func (w *World) explain(a *attack, h Hit, stopped bool) {
	if len(w.hooks.judge) == 0 {
		return
	}
	viewed := w.moment(a.by, &a.view)
	j := Judgement{
		Kind: a.kind, Attacker: a.source.entity, Generation: a.generation, Index: int(a.index), Cause: a.cause,
		Claimed: viewed, Viewed: viewed, Clamp: Clamp(a.view.Clamp), Ray: a.ray(), Hit: h,
	}
	if w.core.JudgedSight = nil; a.by != nil && a.by.sight != nil {
		j.Claimed, w.core.JudgedSight, w.core.JudgedView = a.view.Claimed, a.by.sight, a.view
	}
	w.report(j, a.query.Radius, a.query.Range, stopped)
}

func (w *World) explainFlight(f *flight, ray geom.Ray, h Hit) {
	if len(w.hooks.judge) == 0 {
		return
	}
	def, at := w.rules.ProjectileOf(&f.Projectile), history.Moment{Tick: f.Tick()}
	w.core.JudgedSight = nil
	w.report(Judgement{
		Kind: ProjectileAttack, Attacker: f.source.entity, Generation: f.Generation, Index: int(f.Index), Cause: def.Name,
		Claimed: at, Viewed: at, Ray: ray, Hit: h,
	}, def.Radius+def.SplashRadius, h.Distance, true)
}

func (w *World) report(j Judgement, radius, reach float32, stopped bool) {
	r, evaluations := &w.judging.rewind, w.core.PoseEvaluations
	j.Tick, j.Mode, j.Result, j.Candidates = w.core.Tick, w.judging.mode, Wide, w.judging.verdict.Candidates[:0]
	for i := range r.seen {
		if !r.near(i, j.Ray, radius, reach) || r.seen[i].ID == j.Attacker && j.Hit.Target != j.Attacker {
			continue
		}
		candidate := Candidate{ID: r.seen[i].ID, Rewound: r.hitboxes(i)}
		if c := w.Character(candidate.ID); c != nil {
			at, now := len(r.store), engine.NewDrawn(c.id, c.kind, c.newest(), nil, 0)
			r.store = now.Hitboxes(w.core.Posers, r.store)
			candidate.Present = r.store[at:]
		}
		j.Candidates = append(j.Candidates, candidate)
		if j.Result == Wide {
			j.Result = Missed
		}
		for _, c := range candidate.Rewound {
			if _, ok := j.Ray.Capsule(c); ok && stopped && j.Kind == ShotAttack {
				j.Result = Sheltered
			}
		}
	}
	if j.Hit.Target != 0 {
		j.Result = Struck
	} else if w.matchState().CombatOff {
		j.Result = NoCombat
	}
	w.core.PoseEvaluations, w.judging.verdict = evaluations, j
	w.hooks.judge.Call(w.caller, func(f func(*Judgement)) { f(&w.judging.verdict) })
}
