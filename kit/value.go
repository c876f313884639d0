package kit

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/internal/base/spell"
	"github.com/afterblow/afterblow/internal/base/yamlfile"
)

// value is a place in one of a kit's files.
type value struct {
	yamlfile.Cursor
	r *reader
	// version is that of its file's format.
	version int
}

// root returns a file as a whole.
func (r *reader) root(file string) value {
	return value{Cursor: yamlfile.Cursor{Reader: &r.yaml, File: file}, r: r}
}

// unknown offers the nearest known name, or else all of them if they are few.
func (v value) unknown(what, name string, known []string) {
	var hint string
	if len(v.r.mistakes) < maxMistakes {
		hint = spell.Hint(name, known)
	}
	if len(known) == 0 {
		hint = "; there is none to choose from"
	} else if hint == "" && len(known) <= 32 {
		hint = fmt.Sprintf("; there are %q", slices.Sorted(slices.Values(known)))
	}
	v.Fail("there is no %s %q%s", what, name, hint)
}

// pairs reads a mapping's values, each of which has its Key.
func (v value) pairs() (all []value, ok bool) {
	pairs, ok := v.Pairs()
	for _, p := range pairs {
		all = append(all, value{p.Value, v.r, v.version})
	}
	return all, ok
}

func (v value) items() (all []value) {
	for _, item := range v.Items() {
		all = append(all, value{item, v.r, v.version})
	}
	return all
}

func (v value) duration() (time.Duration, bool) {
	text := strings.Join(strings.Fields(v.Node.Value[:min(len(v.Node.Value), maxName)]), "")
	if text == "endless" {
		return ability.Endless, true
	}
	d, err := time.ParseDuration(text)
	if err != nil || d < 0 || len(v.Node.Value) > maxName {
		v.MustBe("a time with its unit, such as 250ms or 1.5s")
		return 0, false
	}
	return d, true
}
