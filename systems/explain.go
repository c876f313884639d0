package systems

import (
	"math"
	"slices"

	"github.com/afterblow/afterblow/ability"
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
type Clamp = engine.Clamp

// The checks on a view.
const (
	Unclamped    = engine.Unclamped
	ViewNotSent  = engine.ViewNotSent  // it names a snapshot that the player was not sent
	ViewRanBack  = engine.ViewRanBack  // it is earlier than the command before's
	ViewTooFast  = engine.ViewTooFast  // it gained on the command clock faster than a link could explain
	ViewTooStale = engine.ViewTooStale // it trails the player's newest snapshot by more than MaxDelay
	ViewTooDeep  = engine.ViewTooDeep  // it is older than RewindCap
)

// Result is how an attack ended.
type Result uint8

// The results.
const (
	Struck    Result = iota // it hit a character
	Missed                  // it passed between the candidates' hitboxes
	Sheltered               // a wall stopped it before a hitbox that it would have hit
	Wide                    // it came near none of its Targets
	NoCombat                // combat was off
	Dodged                  // in its Victim's view, it missed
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

	// Victim is the character in whose view it was judged, if its attacker has none. Each player
	// near such an attack has a verdict of its own, with itself as the only candidate.
	Victim ecs.ID

	Mode RewindMode
	// Claimed is the moment that the attacker, or the Victim, said it saw, and Viewed the one used.
	Claimed, Viewed history.Moment
	Clamp           Clamp

	// Ray is a shot's or a projectile's path, or starts at a burst's centre or
	// a swinger's feet.
	Ray geom.Ray
	// Candidates are the characters among the attack's Targets that pruning kept, walls aside.
	Candidates []Candidate
	Result     Result
	Hit        ability.Hit
}

// Candidate is a character that an attack came near. Its capsules are in the
// world, in the order of its rig's hitboxes; in Capsule mode, Rewound has one.
type Candidate struct {
	ID      ecs.ID
	Rewound []geom.Capsule
	// Present is where it was by the time of the verdict, if it still exists.
	Present []geom.Capsule
}

// OnJudge adds a hook that is told of each verdict, in the rewind stage or as its victim's command begins, and
// must not change the world. Explaining costs two poses for each candidate,
// which are not counted as evaluations; with no hook it costs nothing.
func (w *World) OnJudge(f func(*Judgement)) { w.hooks.judge.Add(w.caller, f) }

// Explain tells the OnJudge hooks of a verdict that was reached in this view.
func (r *Rewind) Explain(a *Attack, h ability.Hit) {
	w, viewed := r.w, r.tests.Moment()
	if len(w.hooks.judge) == 0 || a.offered && h.Target == 0 && r != &w.rewinds.victim {
		return
	}
	j := &w.scratch.judgement
	*j = Judgement{
		Tick: w.core.Tick, Kind: a.Kind, Attacker: a.Source.Ref.Entity, Generation: a.Generation, Index: int(a.Index), Cause: a.Cause,
		Mode: RewindMode(w.scene.Mode), Claimed: viewed, Viewed: viewed, Clamp: a.view.Clamp, Ray: a.ray(),
		Candidates: j.Candidates[:0], Result: Wide, Hit: h,
	}
	if w.scratch.judged.Records = nil; a.By != nil && a.By.figure.Records != nil {
		j.Claimed, w.scratch.judged.Records, w.scratch.judged.View = a.view.Claimed, a.By.figure.Records, a.view
	}
	radius, among := a.Query.Radius, a.Query.Targets
	if r == &w.rewinds.victim {
		j.Victim, j.Claimed, j.Viewed = w.incoming.Victim.ID(), w.incoming.Victim.Viewed(), w.incoming.Victim.Viewed()
		radius, among = math.MaxFloat32, ability.Self|ability.Allies|ability.Enemies
	}
	walled := a.Kind == ShotAttack && (h.Body != 0 || h.Normal != geom.Vec3{})
	w.scratch.judged.Tested = r.tests.Candidates(j.Ray, radius, a.Query.Range, among, func(id ecs.ID, rewound, present []geom.Capsule) {
		if id == j.Attacker && h.Target != id {
			return
		}
		if j.Candidates = append(j.Candidates, Candidate{id, rewound, present}); j.Result == Wide {
			j.Result = Missed
		}
		if walled && slices.ContainsFunc(rewound, func(c geom.Capsule) bool { _, ok := j.Ray.Capsule(c); return ok }) {
			j.Result = Sheltered
		}
	})
	switch {
	case h.Target != 0:
		j.Result = Struck
	case r.tests.CombatOff:
		j.Result = NoCombat
	case j.Victim != 0:
		j.Result = Dodged
	}
	w.hooks.judge.Call(w.caller, func(f func(*Judgement)) { f(j) })
}
