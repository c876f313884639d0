package page

import (
	"slices"
	"time"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/record"
	"github.com/afterblow/afterblow/systems"
)

// listedSeconds is how far back from the playhead shots are listed.
const listedSeconds = 20

// shotsBefore gathers the last shots up to a tick. A player's count as its own.
func (r *Replay) shotsBefore(tick uint32, player ecs.ID) (*Casebook, error) {
	book := &Casebook{hitboxes: r.hitboxes}
	now, err := r.reader.Frame(history.Moment{Tick: tick})
	if err != nil {
		return book, err
	}
	var shots []record.Judgement
	from := tick - uint32(min(listedSeconds*r.summary.TickRate, history.Since(tick, r.summary.First)))
	for j, err := range r.reader.Judgements(from, tick) {
		if err != nil {
			return book, err
		}
		if j.Kind == systems.ShotAttack {
			shots = append(shots, j)
		}
	}
	for i, j := range slices.Backward(shots) {
		by, list := now.Character(j.Attacker), &book.others
		own := by != nil && by.Player == player
		if own {
			list = &book.own
		}
		if len(*list) < keptOwn {
			e, err := r.evidenceOf(j)
			if err != nil {
				return book, err
			}
			e.id, e.own = i+1, own
			*list = append(*list, e)
		}
	}
	return book, nil
}

func (r *Replay) evidenceOf(j record.Judgement) (*evidence, error) {
	then, err := r.reader.Frame(history.Moment{Tick: j.Tick})
	if err != nil {
		return nil, err
	}
	drawn, err := r.reader.Drawn(j)
	if err != nil {
		return nil, err
	}
	bodies, err := r.reader.DrawnBodies(j)
	if err != nil {
		return nil, err
	}
	if shooter := then.Character(j.Attacker); shooter != nil {
		drawn = append(drawn, *shooter)
	}
	figureOf := func(c *record.Character) figure {
		f := figure{id: c.ID, team: c.Team, position: c.Position, down: c.Stance == components.Down}
		if i := slices.IndexFunc(then.Players, func(p record.Player) bool { return p.ID == c.Player }); i >= 0 {
			f.name = then.Players[i].Name
		}
		return f
	}
	e := &evidence{
		act: act{j.Attacker, j.Generation, j.Index}, sight: &sight{ray: j.Ray, bodies: recorded(bodies)},
		verdict: verdictOf(&j.Judgement, time.Second/time.Duration(r.summary.TickRate)),
	}
	for i := range then.Characters {
		e.present = append(e.present, figureOf(&then.Characters[i]))
	}
	for i := range drawn {
		f := figureOf(&drawn[i])
		f.body = drawn[i].Hitboxes(nil)
		e.sight.figures = append(e.sight.figures, f)
	}
	e.sight.hit.Target = r.firstInLine(j.Attacker, e.sight)
	return e, nil
}

// firstInLine repeats the test that the shooter's client made, which is not recorded.
func (r *Replay) firstInLine(shooter ecs.ID, seen *sight) (id ecs.ID) {
	ray, nearest := seen.ray, float32(longestShot)
	if r.level != nil {
		if wall, ok := r.level.Raycast(ray, nearest); ok {
			nearest = wall.Distance
		}
	}
	for i := range seen.bodies {
		if d, ok := seen.bodies[i].Raycast(ray, nearest); ok {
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
