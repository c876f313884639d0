package record

import (
	"fmt"
	"strings"

	"github.com/afterblow/afterblow/frame"
	"github.com/afterblow/afterblow/internal/core/rules"
)

// overflow is the component in which files up to version 5 have whatever a large game had
// past the first 128 tags, 32 attributes and 64 abilities.
const overflow = "afterblow.overflow"

// fieldName is a component and one of its fields, as they are called today.
type fieldName struct{ component, field string }

// storedField is the index of a component in a file, and that of one of its fields.
type storedField struct{ component, field int }

// currentName returns what a stored field is called today.
func currentName(component, field string) fieldName {
	if component == "abilities" && field == "Granted" {
		return fieldName{component, "Granted[0]"}
	}
	var i, at int
	array, rest, _ := strings.Cut(field, "[")
	if component != overflow {
		return fieldName{component, field}
	}
	if _, err := fmt.Sscanf(rest, "%d]", &i); err != nil {
		return fieldName{component, field}
	}
	switch array {
	case "Tags":
		return fieldName{"tags", item("Bits", 2+i)}
	case "Granted":
		return fieldName{"abilities", item("Granted", 1+i)}
	case "TimerKeys":
		return fieldName{"cooldowns", item("Keys", i)}
	case "EffectKeys":
		return fieldName{"effects", item("Keys", i)}
	case "PaidKeys":
		return fieldName{"abilities", field}
	case "Attributes":
		_, inner, _ := strings.Cut(rest, ".")
		array, rest, _ = strings.Cut(inner, "[")
		if _, err := fmt.Sscanf(rest, "%d]", &at); err == nil {
			return fieldName{"attributes", item(array, 32*(1+i)+at)}
		}
	}
	return fieldName{component, field}
}

// counts returns what sized the recorded game's components.
func (g *game) counts() rules.Counts {
	n := rules.Counts{Tags: len(g.Tags), Abilities: len(g.Abilities), Effects: len(g.Effects)}
	for _, a := range g.Attributes {
		n.Places = max(n.Places, a.Place+1)
	}
	for i := range rules.MaxHeld {
		if _, ok := g.current[fieldName{"cooldowns", item("Timers", i) + ".Left"}]; ok {
			n.Timers = i + 1
		}
	}
	if _, keyed := g.current[fieldName{"cooldowns", "Keys[0]"}]; keyed {
		n.Timers = rules.MaxHeld + 1
	}
	return n
}

// read returns a field by today's name. It is zero if the entity or the file lacks it.
func (e *entity) read(component, field string) (f frame.Field) {
	if at, ok := e.game.current[fieldName{component, field}]; ok {
		if p := e.partAt(at.component); p.def != nil {
			f = p.field(at.field)
		}
	}
	return f
}
