package inspector

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/cmd/demo/internal/screen"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/systems"
)

// longestShot is further than the arena is across, in metres.
const longestShot = 60

// evidence is what is known of one shot. Any of its three accounts may be
// missing: a remote server gives no verdict, and a guest's client no screen.
type evidence struct {
	act
	entry

	drawn   *shooterScreen
	verdict *verdict
	// told is the outcome that the server sent to the shooter.
	told *ability.Hit
	// landing is the victim's side of a blow that waited for it.
	landing *landing
	// present is everyone at the time of the verdict.
	present []figure
}

// landing is what came of a blow on its victim's clock.
type landing struct {
	waited  time.Duration
	defence string
}

// inspected reports whether a verdict is listed: a shot's, or that of a swing that hit.
func inspected(j *systems.Judgement) bool {
	return j.Victim == 0 && j.Kind == systems.ShotAttack || j.Kind == systems.SwingAttack && j.Hit.Target != 0
}

// actOf tells apart the targets of one swing.
func actOf(j *systems.Judgement) act {
	if j.Kind == systems.SwingAttack {
		return act{j.Attacker, j.Generation, j.Index, j.Hit.Target}
	}
	return act{j.Attacker, j.Generation, j.Index, 0}
}

// shooterScreen is the shooter's account.
type shooterScreen struct {
	ray     geom.Ray
	hit     ability.Hit
	figures []figure
	bodies  []client.Body
}

type figure struct {
	id       ecs.ID
	name     string
	team     uint8
	position geom.Vec3
	down     bool
	body     []geom.Capsule
}

// verdict is the server's account.
type verdict struct {
	systems.Judgement
	depth time.Duration
}

func verdictOf(j *systems.Judgement, tick time.Duration) *verdict {
	v := &verdict{Judgement: *j, depth: time.Duration(history.Moment{Tick: j.Tick}.Since(j.Viewed) * float32(tick))}
	v.Candidates = nil
	for _, c := range j.Candidates {
		v.Candidates = append(v.Candidates, systems.Candidate{ID: c.ID, Rewound: slices.Clone(c.Rewound), Present: slices.Clone(c.Present)})
	}
	return v
}

// Row is a line in the list of shots.
type Row struct {
	ID int `json:"id"`
	// Time is in seconds since the match began.
	Time    float64    `json:"time"`
	Shooter screen.Who `json:"shooter"`
	// Target is whom the shot hit, or else whom it came nearest to.
	Target screen.Who `json:"target"`
	// Outcome is "hit", "miss" or, until the server has answered, "pending".
	Outcome string `json:"outcome"`
	Hitbox  string `json:"hitbox"`
	// Disputed is true if the shooter saw another outcome.
	Disputed bool `json:"disputed"`
	// Swing is true for a sword's hit. Waited is for how many milliseconds that waited for its
	// victim to see it, and Defence what the victim's guard then made of it.
	Swing   bool     `json:"swing"`
	Waited  *float64 `json:"waited,omitzero"`
	Defence string   `json:"defence"`
}

// Shot is a frozen scene. Its lengths are in metres, and a figure that cannot
// be known is absent.
type Shot struct {
	Row
	Reason string       `json:"reason"`
	Mode   string       `json:"mode"`
	From   screen.Point `json:"from"`
	To     screen.Point `json:"to"`

	Drawn   []screen.Capsule `json:"drawn,omitempty"`
	Rewound []screen.Capsule `json:"rewound,omitempty"`
	Present []screen.Capsule `json:"present,omitempty"`
	// Feet is where the target stood at the time of the verdict.
	Feet *screen.Point `json:"feet,omitzero"`
	// Others are the rest of the living.
	Others []screen.Character `json:"others,omitzero"`
	// Movers are the level's bodies, as the shooter drew them.
	Movers []screen.Mover `json:"movers,omitzero"`

	// Error is the furthest that a rewound hitbox's end is from the drawn one,
	// and Moved how far the target has gone since the moment that was drawn.
	Error *float32 `json:"error,omitzero"`
	Moved *float32 `json:"moved,omitzero"`
	// Depth is how far back the server looked, in milliseconds.
	Depth *float64 `json:"depth,omitzero"`
}

func (e *evidence) figure(id ecs.ID) figure {
	all := e.present
	if e.drawn != nil {
		all = e.drawn.figures
	}
	return find(all, id)
}

func find(all []figure, id ecs.ID) figure {
	if i := slices.IndexFunc(all, func(f figure) bool { return f.id == id }); i >= 0 {
		return all[i]
	}
	return figure{}
}

// outcome returns the server's word, or nil.
func (e *evidence) outcome() *ability.Hit {
	if e.verdict != nil {
		return &e.verdict.Hit
	}
	return e.told
}

func (e *evidence) row() Row {
	ray, _ := e.path()
	target := e.figure(e.target(ray))
	s := Row{ID: e.id, Time: e.time.Seconds(), Shooter: e.shooter, Target: screen.Who{Name: target.name, Team: target.team}, Outcome: "pending"}
	if hit := e.outcome(); hit != nil {
		if s.Outcome, s.Hitbox = "miss", hit.Hitbox; hit.Target != 0 {
			s.Outcome = "hit"
		}
		s.Disputed = e.drawn != nil && e.drawn.hit.Target != hit.Target
	}
	if s.Swing = e.swungAt != 0; e.landing != nil {
		s.Waited, s.Defence = new(screen.Milliseconds(e.landing.waited)), e.landing.defence
	}
	return s
}

// path returns the ray, and where it stopped.
func (e *evidence) path() (geom.Ray, geom.Vec3) {
	switch {
	case e.swungAt != 0: // from the swinger's chest
		ray, _ := geom.Towards(e.verdict.Ray.Origin.Add(geom.Vec3{Y: 1.3}), e.verdict.Hit.Point)
		return ray, e.verdict.Hit.Point
	case e.verdict != nil:
		return e.verdict.Ray, e.verdict.Hit.Point
	case e.drawn != nil:
		return e.drawn.ray, e.drawn.hit.Point
	}
	return geom.Ray{Origin: e.told.Point}, e.told.Point
}

// clearance returns how near a ray comes to a body, and to which of its capsules.
func clearance(ray geom.Ray, body []geom.Capsule) (least float32, nearest int) {
	least = math.MaxFloat32
	for i, c := range body {
		if gap, _ := (geom.Capsule{A: ray.Origin, B: ray.At(longestShot)}).Gap(c); gap < least {
			least, nearest = gap, i
		}
	}
	return least, nearest
}

func (e *evidence) target(ray geom.Ray) (id ecs.ID) {
	if hit := e.outcome(); hit != nil && hit.Target != 0 {
		return hit.Target
	}
	if e.drawn != nil && e.drawn.hit.Target != 0 {
		return e.drawn.hit.Target
	}
	least := float32(3) // further off than this, it was not aimed at anyone
	consider := func(who ecs.ID, body []geom.Capsule) {
		if gap, _ := clearance(ray, body); gap < least && who != e.by {
			least, id = gap, who
		}
	}
	if e.verdict != nil {
		for _, c := range e.verdict.Candidates {
			consider(c.ID, c.Rewound)
		}
	}
	if e.drawn != nil && id == 0 {
		for _, f := range e.drawn.figures {
			if !f.down {
				consider(f.id, f.body)
			}
		}
	}
	return id
}

func (e *evidence) explain(hitboxes []string) *Shot {
	ray, end := e.path()
	id := e.target(ray)
	target := e.figure(id)
	s := &Shot{Row: e.row(), From: screen.PointOf(ray.Origin), To: screen.PointOf(end)}
	scene, judged := e.present, systems.Candidate{}
	if e.drawn != nil {
		scene, s.Drawn, s.Movers = e.drawn.figures, screen.Capsules(target.body), screen.Movers(e.drawn.bodies)
	}
	for _, f := range scene {
		if f.id != id && f.body != nil && !f.down {
			s.Others = append(s.Others, screen.Character{ID: f.id, Team: f.team, Body: screen.Capsules(f.body)})
		}
	}
	if v := e.verdict; v != nil {
		if i := slices.IndexFunc(v.Candidates, func(c systems.Candidate) bool { return c.ID == id }); i >= 0 {
			judged = v.Candidates[i]
		}
		s.Mode, s.Depth = screen.RewindName(v.Mode), new(screen.Milliseconds(v.depth))
		s.Rewound, s.Present = screen.Capsules(judged.Rewound), screen.Capsules(judged.Present)
		now := find(e.present, id)
		if now.id != 0 {
			s.Feet = new(screen.PointOf(now.position))
		}
		if e.drawn == nil {
			s.Moved = furthest(judged.Rewound, judged.Present)
		} else if s.Error = furthest(target.body, judged.Rewound); now.id != 0 && target.id != 0 {
			s.Moved = new(now.position.Sub(target.position).Len())
		}
	}
	s.Reason = e.reason(ray, target, judged, hitboxes)
	return s
}

// furthest returns the greatest distance between like ends of two bodies, or
// nil if they cannot be compared.
func furthest(a, b []geom.Capsule) *float32 {
	if len(a) == 0 || len(a) != len(b) {
		return nil
	}
	var most float32
	for i := range a {
		most = max(most, a[i].A.Sub(b[i].A).Len(), a[i].B.Sub(b[i].B).Len())
	}
	return &most
}

var clamps = map[systems.Clamp]string{
	systems.ViewNotSent:  "it named a snapshot that was never sent",
	systems.ViewRanBack:  "it was earlier than the one before",
	systems.ViewTooFast:  "it ran ahead faster than the link explains",
	systems.ViewTooStale: "it trailed the newest snapshot too far",
	systems.ViewTooDeep:  "it was older than the rewind cap",
}

var landings = map[string]string{"": "landed", "parried": "was parried", "guarded": "met a guard", "guard broken": "broke a guard"}

// reason puts the outcome into words.
func (e *evidence) reason(ray geom.Ray, target figure, judged systems.Candidate, hitboxes []string) string {
	hit, v, name := e.outcome(), e.verdict, cmp.Or(target.name, "the target")
	body := judged.Rewound
	if v == nil {
		body = target.body
	}
	gap, nearest := clearance(ray, body)
	part := "capsule"
	if len(body) == len(hitboxes) && len(body) > 0 {
		part = hitboxes[nearest]
	}
	var why string
	switch {
	case hit == nil:
		return "The server has not answered. It may have refused the shot."
	case e.swungAt != 0:
		why = fmt.Sprintf("The blade struck %s's %s.", name, cmp.Or(hit.Hitbox, "capsule"))
		if l := e.landing; l != nil {
			why += fmt.Sprintf(" The blow waited %.0f ms for %s to see it, and then %s.", screen.Milliseconds(l.waited), name, landings[l.defence])
		}
	case hit.Target != 0:
		why = fmt.Sprintf("The ray struck %s's %s.", name, cmp.Or(hit.Hitbox, "capsule"))
	case v != nil && v.Result == systems.NoCombat:
		return "Combat was off, so nobody could be hit."
	case hit.Body != 0:
		why = "A moving part of the level stopped the ray."
	case v != nil && v.Result == systems.Sheltered:
		why = "The level stopped the ray before it reached " + name + "."
	case v != nil && len(body) == 0 && find(e.present, target.id).down:
		why = name + " was already down."
	case len(body) == 0 && target.id != 0:
		why = "The ray passed too far from " + name + " for the server to test any hitbox."
	case len(body) == 0:
		why = "The ray came near nobody."
	case gap <= 0:
		why = "The ray lined up with " + name + " on the screen, and the server reported no hit."
	default:
		why = fmt.Sprintf("The ray passed %.0f mm from %s's %s.", 1000*gap, name, part)
	}
	if e.row().Disputed {
		why += " The shooter saw another outcome."
	}
	switch {
	case v == nil:
	case v.Mode == systems.NoRewind:
		why += " Rewind was off, so the server tested the present."
	case v.Clamp != systems.Unclamped:
		why += " The server moved the shooter's view, because " + clamps[v.Clamp] + "."
	}
	return why
}
