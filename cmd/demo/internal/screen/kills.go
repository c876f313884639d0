package screen

import (
	"time"

	"github.com/afterblow/afterblow/cmd/demo/internal/arena"
)

// The kill feed has up to feedLines, each for FeedLife.
const (
	FeedLife  = 7 * time.Second
	feedLines = 5
)

// Kill is a line of the kill feed.
type Kill struct {
	// At is on any clock, as long as ShowKills is given the same.
	At     time.Duration `json:"-"`
	Killer Who           `json:"killer"`
	Victim Who           `json:"victim"`
	Cause  string        `json:"cause"`
	Hitbox string        `json:"hitbox"`
}

// Kill names the players of a kill.
func (b Board) Kill(k arena.Kill, at time.Duration) Kill {
	return Kill{at, b.Who(k.Killer), b.Who(k.Victim), k.Cause, k.Hitbox}
}

// Death is what the dead are shown.
type Death struct {
	Killer Who `json:"killer"`
	// Left is the seconds to the respawn.
	Left float64 `json:"left"`
}

// ShowKills fills in the feed and the own death, from kills in order of time.
func (f *Frame) ShowKills(kills []Kill, now time.Duration) {
	for _, k := range kills {
		age := now - k.At
		if age < 0 || age >= f.age {
			continue
		}
		f.Feed = append(f.Feed[max(len(f.Feed)+1-feedLines, 0):], k)
		if f.Self != nil && f.Self.Death != nil && k.Victim.ID == f.Self.Player {
			*f.Self.Death = Death{k.Killer, max(arena.RespawnAfter-age, 0).Seconds()}
		}
	}
}
