package systems

import (
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/afterblow/afterblow/ecs"
)

// Schedule is a game's systems and the built-in ones, in the order in which
// they run. Get one from afterblow.Game.Schedule.
type Schedule struct {
	entries []entry
	// commands is the part of entries that runs for each command.
	commands struct{ start, end int }
	// startOrder is the entries in the order of their declaration, which is that
	// of their constructors and so of their hooks.
	startOrder []int
}

type entry struct {
	System
	// stage is where it lies, and charged the stage that takes its time if that is another.
	stage, charged ecs.Stage
	// apart is true for one that lies outside the systems before and after its stage.
	apart bool
	// essential is true for one that prediction or replication cannot do without.
	essential bool
}

// games reports whether it is one of the game's own.
func (e *entry) games() bool {
	return !slices.ContainsFunc(builtIn, func(b entry) bool { return b.Name == e.Name })
}

func (e *entry) predicted() bool { return e.Predicted != nil || e.Shared != nil }

// NewSchedule puts a game's systems among the built-in ones, and leaves out
// those that are off. An error names the system at fault. supplied has the constructors
// of the built-in systems of other packages: afterblow.Game.Schedule knows them.
func NewSchedule(supplied, declared []System, off []string) (*Schedule, error) {
	p, err := newPlan(supplied, declared, off)
	if err != nil {
		return nil, err
	}
	order, err := p.order()
	if err != nil {
		return nil, err
	}
	s, within := new(Schedule), false
	for _, n := range order {
		if n.name == firstPerCommand {
			s.commands.start, within = len(s.entries), true
		}
		if n.Predicted != nil && !within {
			return nil, faultIn(n.Name, "a predicted system runs between the input and snapshot stages, which have a command: after %q, and before %q",
				firstPerCommand, lastPerCommand)
		}
		if !n.off {
			s.entries = append(s.entries, n.entry)
		}
		if n.name == lastPerCommand {
			s.commands.end, within = len(s.entries), false
		}
	}
	for _, name := range p.names {
		if i := slices.IndexFunc(s.entries, func(e entry) bool { return e.Name == name }); i >= 0 {
			s.startOrder = append(s.startOrder, i)
		}
	}
	return s, nil
}

func faultIn(system, format string, args ...any) error {
	return fmt.Errorf("afterblow: system %q: %s", system, fmt.Sprintf(format, args...))
}

// All visits each system's name, and whether clients run it too.
func (s *Schedule) All() iter.Seq2[string, bool] {
	return func(yield func(string, bool) bool) {
		for i := range s.entries {
			if !yield(s.entries[i].Name, s.entries[i].predicted()) {
				return
			}
		}
	}
}

// String has a line for each system: its stage, its name, and where it runs.
func (s *Schedule) String() string {
	var b strings.Builder
	table := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	for _, e := range s.entries {
		where := "server"
		if e.predicted() {
			where = "predicted"
		}
		if e.Replaces != "" {
			where += ", replaces " + plain(e.Replaces)
		}
		fmt.Fprintf(table, "%v\t%s\t%s\n", e.stage, plain(e.Name), where)
	}
	table.Flush()
	return b.String()
}

// plain escapes what would break a line of a table.
func plain(name string) string {
	quoted := strconv.QuoteToGraphic(name)
	return quoted[1 : len(quoted)-1]
}
