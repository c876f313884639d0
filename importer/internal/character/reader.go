package character

import (
	"fmt"
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"
)

// maxValues bounds the work that aliases can multiply.
const maxValues = 1 << 20

const maxWarnings = 100

// reader keeps the first mistake. After one, every value reads as absent, so callers check once.
type reader struct {
	err      error
	warnings []string
	visits   int
}

// value is a place in the file. An absent one has no node, and the line of the mapping that lacks it.
type value struct {
	r    *reader
	node *yaml.Node
	key  string // what to call it in a message
	line int
}

func (v value) failf(format string, args ...any) {
	if v.r.err == nil {
		v.r.err = fmt.Errorf("line %d: %s", v.line, fmt.Sprintf(format, args...))
	}
}

// warnf notes a likely mistake that version 1 allows, and so cannot be refused.
func (v value) warnf(format string, args ...any) {
	warning := fmt.Sprintf("line %d: %s", v.line, fmt.Sprintf(format, args...))
	if len(v.r.warnings) < maxWarnings && !slices.Contains(v.r.warnings, warning) {
		v.r.warnings = append(v.r.warnings, warning)
	}
}

func (v value) child(key string, n *yaml.Node) value {
	c := value{v.r, n, key, n.Line}
	if n.Kind == yaml.AliasNode {
		c.node = n.Alias
	}
	if c.node.ShortTag() == "!!null" {
		c.node = nil
	}
	if v.r.visits++; v.r.visits > maxValues {
		c.failf("the file expands past the limit of %d values", maxValues)
	}
	return c
}

func (v value) present() bool          { return v.node != nil && v.r.err == nil }
func (v value) is(kind yaml.Kind) bool { return v.present() && v.node.Kind == kind }

func (v value) required() value {
	if v.node == nil {
		v.failf("%q is missing", v.key)
	}
	return v
}

func (v value) mustBe(what string) {
	switch v.node.Kind {
	case yaml.ScalarNode:
		v.failf("%q must be %s, not %.60q", v.key, what, v.node.Value)
	case yaml.SequenceNode:
		v.failf("%q must be %s, not a list of %d", v.key, what, len(v.node.Content))
	default:
		v.failf("%q must be %s, not a mapping", v.key, what)
	}
}

// entries yields a mapping's keys and values in the file's order.
func (v value) entries(limit int) iter.Seq2[value, value] {
	return func(yield func(key, val value) bool) {
		if !v.present() {
			return
		}
		if !v.is(yaml.MappingNode) {
			v.mustBe(`a mapping of "name: value" pairs`)
			return
		}
		lines := map[string]int{}
		for pair := range slices.Chunk(v.node.Content, 2) {
			key := v.child("name", pair[0])
			name := key.required().text()
			switch first, repeated := lines[name]; {
			case repeated:
				key.failf("%q is given twice; the first is on line %d", name, first)
			case name == "<<":
				key.failf("merge keys (<<) are not supported: write the keys out")
			case len(lines) == limit:
				key.failf("%q is past its limit of %d entries", v.key, limit)
			}
			lines[name] = key.line
			val := v.child(name, pair[1])
			val.line = key.line
			if v.r.err != nil || !yield(key, val) {
				return
			}
		}
	}
}

// fields reads a mapping that may have only the given keys. The result has them all.
func (v value) fields(keys ...string) map[string]value {
	fields := make(map[string]value, len(keys))
	for _, key := range keys {
		fields[key] = value{v.r, nil, key, v.line}
	}
	for key, val := range v.entries(maxValues) {
		key.oneOf("key", val.key, keys)
		if fields[val.key] = val; val.node == nil {
			val.warnf("%q has no value, so its default is used: give one (in quotes, if it is the name Null), or remove the key", val.key)
		}
	}
	return fields
}

// list reads a sequence. A lone value counts as a list of one.
func (v value) list(limit int) (items []value) {
	switch {
	case !v.present():
	case !v.is(yaml.SequenceNode):
		items = append(items, v)
	case len(v.node.Content) > limit:
		v.failf("%q has %d entries; the limit is %d", v.key, len(v.node.Content), limit)
	default:
		for _, n := range v.node.Content {
			items = append(items, v.child(v.key, n).required())
		}
	}
	return items
}

// filter reads a list for which absence means everything.
func (v value) filter(everything string) []value {
	if v.is(yaml.SequenceNode) && len(v.node.Content) == 0 {
		v.warnf("%q is an empty list, which means %s: fill it, or remove the key", v.key, everything)
	}
	return v.list(maxNamed)
}

func (v value) text() string {
	if !v.present() {
		return ""
	}
	if !v.is(yaml.ScalarNode) || v.node.Value == "" {
		v.mustBe("a name")
	}
	return v.node.Value
}

// number returns 0 for an absent value.
func (v value) number(low, high float64) float64 {
	if !v.present() {
		return 0
	}
	// Unlike YAML's own rules, this reads a quoted number, and does not take 010 for octal.
	n, err := strconv.ParseFloat(v.node.Value, 64)
	if err != nil {
		v.mustBe("a plain number, such as 0.25")
		return 0
	} else if !(n >= low && n <= high) {
		v.mustBe(fmt.Sprintf("from %.6g to %.6g", low, high))
		return 0
	}
	return n
}

func (v value) float(low, high float64) float32 { return float32(v.number(low, high)) }

func (v value) radians(limit float64) float32 {
	return float32(v.number(-limit, limit) * math.Pi / 180)
}

func (v value) seconds(low, high float64) time.Duration { return duration(v.number(low, high)) }

func duration(seconds float64) time.Duration {
	return time.Duration(math.Round(seconds * float64(time.Second)))
}

func (v value) boolean() (b bool) {
	if v.present() && v.node.Decode(&b) != nil {
		v.mustBe("true or false")
	}
	return b
}

// oneOf returns the index of name in known, or reports the nearest and returns 0.
func (v value) oneOf(what, name string, known []string) int {
	i := slices.Index(known, name)
	if i >= 0 || v.r.err != nil {
		return max(i, 0)
	}
	if near := nearest(name, known); near != "" {
		v.failf("unknown %s %.80q; the nearest is %.80q", what, name, near)
	} else {
		v.failf("unknown %s %.80q; there is no named %s to choose", what, name, what)
	}
	return 0
}

// nearest returns the known name that the fewest edits make of name, ignoring case.
func nearest(name string, known []string) (best string) {
	fold := func(s string) string { return strings.ToLower(s[:min(len(s), 80)]) }
	a, fewest := fold(name), math.MaxInt
	for _, candidate := range known {
		b := fold(candidate)
		// Leaving letters out is cheap, so that "run" finds "Armature|Running" before "Hit".
		const omit, wrong = 1, 6
		row := make([]int, len(b)+1)
		for j := range row {
			row[j] = j * omit
		}
		for i := range len(a) {
			diagonal := row[0]
			row[0] += wrong
			for j := range len(b) {
				if a[i] != b[j] {
					diagonal += wrong
				}
				diagonal, row[j+1] = row[j+1], min(diagonal, row[j+1]+wrong, row[j]+omit)
			}
		}
		if candidate != "" && row[len(b)] < fewest {
			best, fewest = candidate, row[len(b)]
		}
	}
	return best
}
