// Package inspector sets each shot as its shooter drew it beside the server's verdict. An
// [Inspector] looks through those of a live match, from a [Log], or those of a recording, from [Recorded].
package inspector

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"time"

	"github.com/afterblow/afterblow/cmd/demo/internal/screen"
	"github.com/afterblow/afterblow/ecs"
)

// pageRows is how many shots are listed at a time.
const pageRows = 100

// entry is enough of a shot to find it by.
type entry struct {
	id      int
	time    time.Duration
	shooter screen.Who
}

// source is a log or a recording.
type source interface {
	// entries returns its shots, the oldest first.
	entries() ([]listed, error)
}

// listed is an entry, and a way to the rest.
type listed struct {
	entry
	load func() (*evidence, error)
}

// Inspector holds a list of shots still while someone looks through it. It belongs to one goroutine.
type Inspector struct {
	source   source
	hitboxes []string
	held     []listed // the newest first
}

// Query asks for a page of the list.
type Query struct {
	// Refresh takes in the shots that were fired since the last one did.
	Refresh bool
	// Player is whose shots to list, or zero for everyone's.
	Player ecs.ID
	// Page counts from the newest. If At is set, it is the one with the last shot up to that second.
	Page int
	At   *float64
}

// List answers a Query.
type List struct {
	// Rows are the newest first. First is the place of the first among the Total that match.
	Rows  []Row `json:"rows"`
	Page  int   `json:"page"`
	First int   `json:"first"`
	Total int   `json:"total"`
	// Picked is the ID of the shot that At found.
	Picked int `json:"picked"`
	// Shooters, From and To span all the shots, whoever's are listed.
	Shooters []screen.Who `json:"shooters"`
	From     float64      `json:"from"`
	To       float64      `json:"to"`
}

// List returns a page of shots.
func (in *Inspector) List(q Query) (*List, error) {
	if q.Refresh {
		all, err := in.source.entries()
		if err != nil {
			return nil, err
		}
		in.held = slices.Clone(all)
		slices.Reverse(in.held)
	}
	out := &List{Rows: []Row{}, Shooters: []screen.Who{}}
	var matching []listed
	for _, l := range in.held {
		out.From, out.To = l.time.Seconds(), max(out.To, l.time.Seconds())
		if !slices.Contains(out.Shooters, l.shooter) {
			out.Shooters = append(out.Shooters, l.shooter)
		}
		if q.Player == 0 || q.Player == l.shooter.ID {
			matching = append(matching, l)
		}
	}
	slices.SortFunc(out.Shooters, func(p, q screen.Who) int { return cmp.Compare(p.ID, q.ID) })
	if out.Total = len(matching); out.Total == 0 {
		return out, nil
	}
	if q.At != nil {
		i := sort.Search(out.Total-1, func(i int) bool { return matching[i].time.Seconds() <= *q.At })
		q.Page, out.Picked = i/pageRows, matching[i].id
	}
	out.Page = min(max(q.Page, 0), (out.Total-1)/pageRows)
	out.First = out.Page * pageRows
	for _, l := range matching[out.First:min(out.First+pageRows, out.Total)] {
		e, err := l.load()
		if err != nil {
			return nil, err
		}
		out.Rows = append(out.Rows, e.row())
	}
	return out, nil
}

// Explain returns one of the list's shots.
func (in *Inspector) Explain(id int) (*Shot, error) {
	i := slices.IndexFunc(in.held, func(l listed) bool { return l.id == id })
	if i < 0 {
		return nil, fmt.Errorf("shot %d is not in the list", id)
	}
	e, err := in.held[i].load()
	if err != nil {
		return nil, err
	}
	return e.explain(in.hitboxes), nil
}
