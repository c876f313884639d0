package sim

import (
	"slices"

	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/cmd/demo/internal/level"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/systems"
)

// Line of sight is checked with plain rays, from the eye that a client drew to the server's
// own characters at the moment that it drew. That shares nothing with the framework's proofs.

// stand is a character at one of the server's ticks.
type stand struct {
	id    ecs.ID
	team  uint8
	at    components.Transform
	state anim.State
}

// look is one frame of a client.
type look struct {
	moment history.Moment
	eye    geom.Vec3
	team   uint8
	had    []ecs.ID
	level  *level.Map
	bodies []client.Body
}

// survey notes the characters as history has them.
func (u *umpire) survey(w *systems.World) func() {
	u.stands = map[uint32][]stand{}
	return func() {
		for c := range w.Characters() {
			at, pose := ecs.Get[components.Transform](w.Entities(), c.ID()), ecs.Get[components.Animation](w.Entities(), c.ID())
			u.stands[w.Tick()] = append(u.stands[w.Tick()], stand{c.ID(), c.Team(), *at, pose.State})
		}
	}
}

func (w *witness) lookAround(f *client.Frame) {
	l := look{moment: f.Moment, eye: f.Eye, team: f.Self.Team(), level: level.In(f.Game, f.Level), bodies: slices.Clone(f.Bodies)}
	for i := range f.Characters {
		l.had = append(l.had, f.Characters[i].ID)
	}
	w.looks = append(w.looks, l)
}

// sees reports whether a ray reaches either end or the middle of any hitbox.
func (l *look) sees(at *components.Transform, hitboxes []geom.Capsule) bool {
	mesh := l.level.Mesh()
	for _, h := range hitboxes {
		for _, p := range [...]geom.Vec3{h.A, h.A.Lerp(h.B, 0.5), h.B} {
			line := at.Position.Add(p.Turn(at.Yaw)).Sub(l.eye)
			ray := geom.Ray{Origin: l.eye, Dir: line.Unit()}
			if _, stopped := mesh.Raycast(ray, line.Len()); !stopped && !slices.ContainsFunc(l.bodies, func(b client.Body) bool {
				return (*level.Body)(&b).Hides(ray, line.Len())
			}) {
				return true
			}
		}
	}
	return false
}

func (r *Report) compareSight(config *Config, u *umpire, witnesses []*witness) {
	rig := config.Game.Kinds[0].Rig
	poser, hitboxes := rig.NewEvaluator(), make([]geom.Capsule, len(rig.Hitboxes()))
	var covered, withheld int
	for _, w := range witnesses {
		popping := map[ecs.ID]bool{}
		for _, l := range w.looks {
			// A teleport is drawn from the first snapshot that has it.
			sent := u.stands[l.moment.Tick-l.moment.Tick%uint32(config.Game.SendEvery)]
			for i, s := range u.stands[l.moment.Tick] {
				if s.team == l.team || i >= len(sent) || sent[i].id != s.id {
					continue
				} else if sent[i].at.Teleports != s.at.Teleports {
					s = sent[i]
				}
				poser.Hitboxes(&s.state, &s.state, 0, hitboxes)
				plain, lacking := l.sees(&s.at, hitboxes), !slices.Contains(l.had, s.id)
				if plain && lacking && !popping[s.id] {
					r.PopIns++
				}
				if popping[s.id] = plain && lacking; !plain {
					if covered++; lacking {
						withheld++
					}
				}
			}
		}
	}
	r.HiddenShare = rounded(float64(withheld) / float64(max(covered, 1)))
}
