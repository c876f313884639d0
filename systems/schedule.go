package systems

import (
	"iter"
	"slices"

	"github.com/afterblow/afterblow/internal/sim/schedule"
)

// Schedule is a game's systems and the built-in ones, in the order in which
// they run. Get one from afterblow.Game.Schedule.
type Schedule struct {
	order *schedule.Order
	// systems is the built-in ones, and then the game's.
	systems []System
}

// NewSchedule puts a game's systems among the built-in ones, and leaves out
// those that are off. An error names the system at fault. supplied has the constructors
// of the built-in systems of other packages: afterblow.Game.Schedule knows them.
func NewSchedule(supplied, declared []System, off []string) (*Schedule, error) {
	s, entries, own := new(Schedule), []schedule.Entry{}, []schedule.System{}
	for _, b := range builtIn {
		if i := slices.IndexFunc(supplied, func(s System) bool { return s.Name == b.Name }); i >= 0 {
			b.System = supplied[i]
		}
		entries = append(entries, schedule.Entry{System: s.add(b.System), Slot: b.slot})
	}
	for _, d := range declared {
		own = append(own, s.add(d))
	}
	var err error
	if s.order, err = schedule.New(entries, own, off); err != nil {
		return nil, err
	}
	return s, nil
}

func (s *Schedule) add(d System) schedule.System {
	s.systems = append(s.systems, d)
	return schedule.System{
		Index: len(s.systems) - 1, Name: d.Name, Replaces: d.Replaces, Before: d.Before, After: d.After, Follows: d.Follows, Precedes: d.Precedes,
		Predicted: d.Predicted != nil, Server: d.Server != nil, Shared: d.Shared != nil,
	}
}

// All visits each system's name, and whether clients run it too.
func (s *Schedule) All() iter.Seq2[string, bool] {
	return func(yield func(string, bool) bool) {
		for _, e := range s.order.Entries {
			if !yield(e.Name, e.OnClients()) {
				return
			}
		}
	}
}

// String has a line for each system: its stage, its name, and where it runs.
func (s *Schedule) String() string { return s.order.String() }
