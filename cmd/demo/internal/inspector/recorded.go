package inspector

import (
	"cmp"
	"errors"
	"time"

	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/cmd/demo/internal/level"
	"github.com/afterblow/afterblow/cmd/demo/internal/screen"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/record"
)

// recording is a source that reads its index on first use.
type recording struct {
	reader *record.Reader
	tick   time.Duration
	// ground returns a level's static part, or nil.
	ground func(name string) *geom.Mesh
	index  []listed
}

// Recorded returns an inspector of every shot in a recording, which must stay open.
func Recorded(reader *record.Reader, hitboxes []string, ground func(level string) *geom.Mesh) *Inspector {
	return &Inspector{source: &recording{reader: reader, tick: time.Second / time.Duration(reader.Summary().TickRate), ground: ground}, hitboxes: hitboxes}
}

func (r *recording) entries() ([]listed, error) {
	if r.index != nil {
		return r.index, nil
	}
	summary, shooters := r.reader.Summary(), map[ecs.ID]screen.Who{}
	var index []listed
	for j, err := range r.reader.Judgements(summary.First, summary.Last) {
		if err != nil {
			return nil, err
		} else if !inspected(&j.Judgement) {
			continue
		}
		if shooters[j.Attacker].ID == 0 {
			then, err := r.reader.Frame(history.Moment{Tick: j.Tick})
			if err != nil {
				return nil, err
			} else if c := then.Character(j.Attacker); c != nil {
				shooters[c.ID] = screen.BoardOf(then).Who(c.Player)
			}
		}
		a, tick := actOf(&j.Judgement), j.Tick
		n := entry{len(index) + 1, time.Duration(tick-summary.First) * time.Second / time.Duration(summary.TickRate), shooters[j.Attacker]}
		index = append(index, listed{n, func() (*evidence, error) { return r.load(a, n, tick) }})
	}
	r.index = index
	return index, nil
}

func (r *recording) load(a act, n entry, tick uint32) (*evidence, error) {
	for j, err := range r.reader.Judgements(tick, tick) {
		if err != nil {
			return nil, err
		} else if inspected(&j.Judgement) && a == actOf(&j.Judgement) {
			return r.rebuild(j, &evidence{act: a, entry: n})
		}
	}
	return nil, errors.New("the recording has changed since it was opened")
}

func (r *recording) rebuild(j record.Judgement, e *evidence) (*evidence, error) {
	then, err := r.reader.Frame(history.Moment{Tick: j.Tick})
	drawn, drawnErr := r.reader.Drawn(j)
	bodies, bodiesErr := r.reader.DrawnBodies(j)
	if err := cmp.Or(err, drawnErr, bodiesErr); err != nil {
		return nil, err
	}
	if shooter := then.Character(j.Attacker); shooter != nil {
		drawn = append(drawn, *shooter)
	}
	roster := screen.BoardOf(then)
	figureOf := func(c *client.Character, body []geom.Capsule) figure {
		return figure{c.ID, roster.Who(c.Player).Name, c.Team, c.Position, c.Stance == components.Down, body}
	}
	e.drawn, e.verdict = &shooterScreen{ray: j.Ray, bodies: bodies}, verdictOf(&j.Judgement, r.tick)
	for i := range then.Characters {
		e.present = append(e.present, figureOf(&then.Characters[i], nil))
	}
	for i := range drawn {
		e.drawn.figures = append(e.drawn.figures, figureOf(&drawn[i], drawn[i].Hitboxes(nil)))
	}
	if e.swungAt == 0 {
		e.drawn.hit.Target = firstInLine(r.ground(then.Level), j.Attacker, e.drawn)
		return e, nil
	}
	e.drawn.hit = j.Hit
	return e, r.findLanding(j.Tick, e)
}

// findLanding looks for the victim's side of a swing, as far on as a blow can wait.
func (r *recording) findLanding(tick uint32, e *evidence) error {
	summary := r.reader.Summary()
	for entry, err := range r.reader.Events(tick, tick+min(uint32(2*summary.TickRate), summary.Last-tick)) {
		if err != nil {
			return err
		} else if i, ok := entry.Event.(client.Impact); ok && i.Waited > 0 && e.act == (act{i.Source, i.Generation, i.Index, i.Target}) {
			e.landing = &landing{i.Waited, screen.Defence(i.Guarded, i.Parried, i.GuardBroken)}
			break
		}
	}
	return nil
}

// firstInLine repeats the test that the shooter's client made, which is not recorded.
func firstInLine(ground *geom.Mesh, shooter ecs.ID, seen *shooterScreen) (id ecs.ID) {
	ray, nearest := seen.ray, float32(longestShot)
	if ground != nil {
		if wall, ok := ground.Raycast(ray, nearest); ok {
			nearest = wall.Distance
		}
	}
	for i := range seen.bodies {
		if d, ok := (*level.Body)(&seen.bodies[i]).Raycast(ray, nearest); ok {
			nearest = d
		}
	}
	for _, f := range seen.figures {
		for _, hitbox := range f.body {
			if d, ok := ray.Capsule(hitbox); ok && d < nearest && f.id != shooter && !f.down {
				nearest, id = d, f.id
			}
		}
	}
	return id
}
