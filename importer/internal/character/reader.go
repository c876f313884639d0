package character

import (
	"fmt"
	"iter"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/afterblow/afterblow/internal/base/spell"
	"github.com/afterblow/afterblow/internal/base/yamlfile"
	"go.yaml.in/yaml/v3"
)

// maxValues bounds the work that aliases can multiply.
const maxValues = 1 << 20

const maxWarnings = 100

// reader keeps the first mistake. After one, every value reads as absent, so callers check once.
type reader struct {
	err      error
	warnings []string
}

// value is a place in the file. An absent one has no Node, and the line of the mapping that lacks it.
type value struct {
	yamlfile.Cursor
	r *reader
}

func rootOf(doc *yaml.Node) value {
	r := new(reader)
	format := &yamlfile.Reader{MaxValues: maxValues, MaxDepth: math.MaxInt, MaxText: MaxBytes, Merge: "write the keys out", Report: r.report}
	return r.at(yamlfile.Cursor{Reader: format, Key: "the file"}.Enter(doc))
}

func (r *reader) report(at yamlfile.Cursor, text string) {
	if rest, ok := strings.CutPrefix(text, "it "); ok {
		text = fmt.Sprintf("%q %s", at.Key, rest)
	}
	if r.err == nil {
		r.err = fmt.Errorf("line %d: %s", at.Line, text)
	}
}

// at reads a null as absent.
func (r *reader) at(c yamlfile.Cursor) value {
	if c.Null() {
		c.Node = nil
	}
	return value{c, r}
}

// absent returns a key that the value lacks.
func (v value) absent(key string) value {
	v.Node, v.Key = nil, key
	return v
}

// warnf notes a likely mistake that version 1 allows, and so cannot be refused.
func (v value) warnf(format string, args ...any) {
	warning := fmt.Sprintf("line %d: %s", v.Line, fmt.Sprintf(format, args...))
	if len(v.r.warnings) < maxWarnings && !slices.Contains(v.r.warnings, warning) {
		v.r.warnings = append(v.r.warnings, warning)
	}
}

func (v value) present() bool          { return v.Node != nil && v.r.err == nil }
func (v value) is(kind yaml.Kind) bool { return v.present() && v.Node.Kind == kind }

func (v value) required() value {
	if v.Node == nil {
		v.Fail("%q is missing", v.Key)
	}
	return v
}

// entries yields a mapping's keys and values in the file's order.
func (v value) entries(limit int) iter.Seq2[value, value] {
	return func(yield func(key, val value) bool) {
		if !v.present() {
			return
		}
		pairs, _ := v.Pairs()
		if len(pairs) > limit {
			pairs[limit].Name.Fail("%q is past its limit of %d entries", v.Key, limit)
		}
		for _, p := range pairs {
			if v.r.err != nil || !yield(v.r.at(p.Name), v.r.at(p.Value)) {
				return
			}
		}
	}
}

// fields reads a mapping that may have only the given keys. The result has them all.
func (v value) fields(keys ...string) map[string]value {
	fields := make(map[string]value, len(keys))
	for _, key := range keys {
		fields[key] = v.absent(key)
	}
	for key, val := range v.entries(maxValues) {
		key.oneOf("key", val.Key, keys)
		if fields[val.Key] = val; val.Node == nil {
			val.warnf("%q has no value, so its default is used: give one (in quotes, if it is the name Null), or remove the key", val.Key)
		}
	}
	return fields
}

// list reads a sequence. A lone value counts as a list of one.
func (v value) list(limit int) (items []value) {
	switch {
	case !v.present():
	case v.is(yaml.SequenceNode) && len(v.Node.Content) > limit:
		v.Fail("%q has %d entries; the limit is %d", v.Key, len(v.Node.Content), limit)
	default:
		for _, item := range v.Items() {
			items = append(items, v.r.at(item).required())
		}
	}
	return items
}

// filter reads a list for which absence means everything.
func (v value) filter(everything string) []value {
	if v.is(yaml.SequenceNode) && len(v.Node.Content) == 0 {
		v.warnf("%q is an empty list, which means %s: fill it, or remove the key", v.Key, everything)
	}
	return v.list(maxNamed)
}

func (v value) text() (name string) {
	if v.present() {
		name, _ = v.Text("a name", MaxBytes)
	}
	return name
}

// number returns 0 for an absent value.
func (v value) number(low, high float64) float64 {
	if !v.present() {
		return 0
	}
	n, ok := v.Number(64)
	if ok && (n < low || n > high) {
		v.MustBe(fmt.Sprintf("from %.6g to %.6g", low, high))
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
	if v.present() {
		b, _ = v.Bool()
	}
	return b
}

// oneOf returns the index of name in known, or reports the nearest and returns 0.
func (v value) oneOf(what, name string, known []string) int {
	i := slices.Index(known, name)
	if i >= 0 || v.r.err != nil {
		return max(i, 0)
	}
	if near := spell.Nearest(name, known); near != "" {
		v.Fail("unknown %s %.80q; the nearest is %.80q", what, name, near)
	} else {
		v.Fail("unknown %s %.80q; there is no named %s to choose", what, name, what)
	}
	return 0
}
