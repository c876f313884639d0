// Package replay shows a recording on the page. Each frame depends on the moment that is
// asked for, and on none that was asked for before.
package replay

import (
	"cmp"
	"math"
	"time"

	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/cmd/demo/internal/arena"
	"github.com/afterblow/afterblow/cmd/demo/internal/inspector"
	"github.com/afterblow/afterblow/cmd/demo/internal/level"
	"github.com/afterblow/afterblow/cmd/demo/internal/page"
	"github.com/afterblow/afterblow/cmd/demo/internal/screen"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/record"
)

// Replay is a page.Show.
type Replay struct {
	reader   *record.Reader
	summary  record.Summary
	hitboxes []string
	// levels has the static part of each that was recorded with one.
	levels map[string]*geom.Mesh
	// kills has those of each second that has been looked at.
	kills map[int][]screen.Kill
}

// New returns a show of a recording, which must stay open. One that was made under other
// rules shows whatever the two have in common.
func New(reader *record.Reader) (r *Replay, err error) {
	if reader, err = reader.For(arena.Types()); err != nil {
		return nil, err
	}
	r = &Replay{reader: reader, summary: reader.Summary(), hitboxes: []string{}, levels: map[string]*geom.Mesh{}, kills: map[int][]screen.Kill{}}
	if kinds := reader.Schema().Kinds; len(kinds) > 0 {
		r.hitboxes = screen.HitboxNames(reader.Rig(kinds[0]))
	}
	for _, name := range append([]string{""}, reader.Schema().Levels...) {
		if vertices, indices := reader.LevelNamed(name); len(indices) > 0 {
			if r.levels[name], err = geom.NewMesh(vertices, indices); err != nil {
				return nil, err
			}
		}
	}
	return r, nil
}

// Setup implements page.Show.
func (r *Replay) Setup() page.Setup {
	return page.Setup{Mode: "replay", Hitboxes: r.hitboxes, Seconds: r.summary.Duration.Seconds()}
}

// Leave implements page.Show.
func (r *Replay) Leave() {}

// Inspector implements page.Show.
func (r *Replay) Inspector() *inspector.Inspector {
	return inspector.Recorded(r.reader, r.hitboxes, func(level string) *geom.Mesh { return r.levels[level] })
}

// Answer implements page.Show.
func (r *Replay) Answer(q *page.Request) *screen.Frame {
	if !q.Draw {
		return nil
	}
	at := time.Duration(min(max(q.At, 0), r.summary.Duration.Seconds()) * float64(time.Second))
	f, err := r.frame(at, q.Follow)
	if err != nil {
		f = &screen.Frame{Notice: err.Error(), Level: *cmp.Or(q.Level, new(""))}
	} else if r.summary.CutShort && f.Notice == "" {
		f.Notice = "This recording was cut short."
	}
	if f.At = q.At; q.Lacks(f.Level) {
		f.Solids = r.solids(f.Level)
	}
	return f
}

// solids returns one of the demo's maps if that is what was recorded. A recording has only
// a level's triangles, and not its materials or its paint.
func (r *Replay) solids(name string) []screen.Solid {
	all, mesh := level.Named(name).Solids(), r.levels[name]
	if mesh == nil || mesh.Hash() == level.Named(name).Mesh().Hash() {
		return screen.Solids(all...)
	}
	return screen.Solids(level.SolidOf(mesh))
}

func (r *Replay) moment(at time.Duration) history.Moment {
	ticks, fraction := math.Modf(max(at, 0).Seconds() * float64(r.summary.TickRate))
	return history.Moment{Tick: r.summary.First + uint32(ticks), Fraction: float32(fraction)}
}

func (r *Replay) timeOf(tick uint32) time.Duration {
	return time.Duration(tick-r.summary.First) * time.Second / time.Duration(r.summary.TickRate)
}

func (r *Replay) frame(at time.Duration, follow ecs.ID) (*screen.Frame, error) {
	recorded, err := r.reader.Frame(r.moment(at))
	if err != nil {
		return nil, err
	}
	for _, c := range recorded.Characters {
		if c.Player == follow && follow != 0 {
			recorded.Watched = c.ID
		}
	}
	f := screen.Of(recorded)
	for e, err := range r.reader.Events(r.moment(at-screen.EventLife).Tick, r.moment(at).Tick) {
		if err != nil {
			return nil, err
		} else if shown, ok := screen.EventOf(e.Event); ok && shown.Type != "refusal" {
			shown.Age = max(at-r.timeOf(e.Tick), 0).Seconds()
			f.Events = append(f.Events, shown)
		}
	}
	var kills []screen.Kill
	for second := int(max(at-screen.FeedLife, 0).Seconds()); second <= int(at.Seconds()); second++ {
		if err := r.readKills(second); err != nil {
			return nil, err
		}
		kills = append(kills, r.kills[second]...)
	}
	f.ShowKills(kills, at)
	return f, nil
}

// readKills names the players as they were then, since either may have left.
func (r *Replay) readKills(second int) error {
	if _, done := r.kills[second]; done {
		return nil
	}
	var kills []screen.Kill
	from := r.summary.First + uint32(second*r.summary.TickRate)
	for e, err := range r.reader.Events(from, from+uint32(r.summary.TickRate)-1) {
		message, _ := e.Event.(client.Message)
		kill, ok := message.Body.(arena.Kill)
		if err != nil {
			return err
		} else if !ok {
			continue
		}
		then, err := r.reader.Frame(history.Moment{Tick: e.Tick})
		if err != nil {
			return err
		}
		kills = append(kills, screen.BoardOf(then).Kill(kill, r.timeOf(e.Tick)))
	}
	r.kills[second] = kills
	return nil
}

// Scores returns the board at the end. It has also those who had left, as they last stood.
func (r *Replay) Scores() (last screen.Board, _ error) {
	for at := time.Duration(0); at < r.summary.Duration+time.Second; at += time.Second {
		f, err := r.reader.Frame(r.moment(at))
		if err != nil {
			return last, err
		}
		next := screen.BoardOf(f)
		for _, p := range last.Players {
			if p.Active = false; next.Who(p.ID).ID == 0 {
				next.Players = append(next.Players, p)
			}
		}
		last = next
	}
	return last, nil
}
