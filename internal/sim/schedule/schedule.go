// Package schedule puts a game's systems in order among the built-in ones. It knows them by name,
// and runs none.
package schedule

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/afterblow/afterblow/ecs"
)

// System is what a systems.System says of its place.
type System struct {
	// Index is the caller's own number for it.
	Index             int
	Name, Replaces    string
	Before, After     ecs.Stage
	Follows, Precedes []string
	// These say which constructors it has.
	Predicted, Server, Shared bool
}

// OnClients reports whether clients run it too.
func (s *System) OnClients() bool { return s.Predicted || s.Shared }

// Slot is what a place in the schedule keeps when its system is replaced.
type Slot struct {
	// Stage is where it lies, and Charged the stage that takes its time if that is another.
	Stage, Charged ecs.Stage
	// Apart is true for one that lies outside the systems before and after its stage.
	Apart bool
	// Essential is true for one that prediction or replication cannot do without.
	Essential bool
	// Idles is true for one that has nothing to do for a monster that stands still.
	Idles bool
}

// Entry is a system in its slot.
type Entry struct {
	System
	Slot
}

// The systems from the first of these to the second run for each command.
const firstPerCommand, lastPerCommand = "afterblow.commands", "afterblow.quantise"

// Order is the systems as they run.
type Order struct {
	Entries []Entry
	// Commands is the part of Entries that runs for each command.
	Commands struct{ Start, End int }
	// Declared is the indices of Entries in the order of their declaration, which is that of
	// their constructors and so of their hooks.
	Declared []int
}

// New returns the order, without the systems that are off. An error names the one at fault.
func New(builtIn []Entry, declared []System, off []string) (*Order, error) {
	p, err := newPlan(builtIn, declared, off)
	if err != nil {
		return nil, err
	}
	nodes, err := p.order()
	if err != nil {
		return nil, err
	}
	o, within := new(Order), false
	for _, n := range nodes {
		if n.name == firstPerCommand {
			o.Commands.Start, within = len(o.Entries), true
		}
		if n.Predicted && !within {
			return nil, faultIn(n.Name, "a predicted system runs between the input and snapshot stages, which have a command: after %q, and before %q",
				firstPerCommand, lastPerCommand)
		}
		if !n.off {
			o.Entries = append(o.Entries, n.Entry)
		}
		if n.name == lastPerCommand {
			o.Commands.End, within = len(o.Entries), false
		}
	}
	for _, name := range p.names {
		if i := o.Find(name); i >= 0 {
			o.Declared = append(o.Declared, i)
		}
	}
	return o, nil
}

// Find returns the index of a system's entry, or -1.
func (o *Order) Find(name string) int {
	return slices.IndexFunc(o.Entries, func(e Entry) bool { return e.Name == name })
}

func faultIn(system, format string, args ...any) error {
	return fmt.Errorf("afterblow: system %q: %s", system, fmt.Sprintf(format, args...))
}

// String has a line for each system: its stage, its name, and where it runs.
func (o *Order) String() string {
	var b strings.Builder
	table := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	for _, e := range o.Entries {
		where := "server"
		if e.OnClients() {
			where = "predicted"
		}
		if e.Replaces != "" {
			where += ", replaces " + plain(e.Replaces)
		}
		fmt.Fprintf(table, "%v\t%s\t%s\n", e.Stage, plain(e.Name), where)
	}
	table.Flush()
	return b.String()
}

// plain escapes what would break a line of a table.
func plain(name string) string {
	quoted := strconv.QuoteToGraphic(name)
	return quoted[1 : len(quoted)-1]
}
