package kit

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/internal/base/spell"
)

// value is a place in a file. Each method that reads one reports what is wrong with it.
type value struct {
	r           *reader
	node        *yaml.Node
	file, path  string
	line, depth int
	// version is that of its file's format.
	version int
}

// pair is a value in a mapping.
type pair struct {
	key string
	value
}

var plainKey = regexp.MustCompile(`^[\pL\pN_.$-]{1,128}$`)

// child takes a step that is a key, an index in brackets, or nothing.
func (v value) child(step string, n *yaml.Node) value {
	c := v
	c.node, c.line, c.depth = n, n.Line, v.depth+1
	if n.Kind == yaml.AliasNode {
		c.node = n.Alias
	}
	if c.path += step; v.path == "" {
		c.path = strings.TrimPrefix(step, ".")
	}
	if v.r.values++; v.r.values == maxValues {
		c.abandon("with its aliases and `extends`, the kit expands past the limit of %d values", maxValues)
	}
	return c
}

// exhausted reports whether nothing more may be read below this value.
func (v value) exhausted() bool {
	if v.depth > maxDepth && v.r.values < maxValues {
		v.r.values = maxValues
		v.abandon("values lie more than %d deep here", maxDepth)
	}
	return v.r.values >= maxValues
}

func (v value) null() bool { return v.node.ShortTag() == "!!null" }

// blank reports whether nothing at all was written.
func (v value) blank() bool { return v.null() && v.node.Value == "" }

func (v value) mustBe(what string) {
	switch {
	case v.blank():
		v.fail("it has no value: give it %s, or remove it", what)
	case v.node.Kind == yaml.ScalarNode:
		v.fail("it must be %s, not %.60q", what, v.node.Value)
	case v.node.Kind == yaml.SequenceNode:
		v.fail("it must be %s, not a list", what)
	default:
		v.fail("it must be %s, not a mapping", what)
	}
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
	v.fail("there is no %s %q%s", what, name, hint)
}

// pairs reads a mapping, in the file's order.
func (v value) pairs() (all []pair, ok bool) {
	if v.node.Kind != yaml.MappingNode {
		v.mustBe("a mapping of `name: value` pairs")
		return nil, false
	}
	lines := map[string]int{}
	for nodes := range slices.Chunk(v.node.Content, 2) {
		if v.exhausted() {
			return nil, false
		}
		if n := len(all); n > 0 && decimalComma(all[n-1].node, nodes[0], nodes[1]) {
			whole := *all[n-1].node
			whole.Value += "," + nodes[0].Value
			all[n-1].node = &whole
			continue
		}
		key := v.child("", nodes[0])
		name, ok := key.text("a name", maxName)
		step := name
		if !plainKey.MatchString(name) {
			step = strconv.Quote(name)
		}
		p := pair{name, v.child("."+step, nodes[1])}
		p.line = key.line
		switch first, repeated := lines[name]; {
		case !ok:
		case repeated:
			p.fail("it is given twice; the first is on line %d", first)
		case name == "<<":
			key.fail("merge keys (<<) are not read: use `extends`")
		default:
			lines[name], all = p.line, append(all, p)
		}
	}
	return all, true
}

var splitNumber = regexp.MustCompile(`^-?\d+,\d+[a-z]*$`)

// decimalComma reports whether a key is the rest of the value before it, as YAML reads {a: 1,5}.
func decimalComma(before, key, given *yaml.Node) bool {
	return given.Kind == yaml.ScalarNode && given.Value == "" && key.Line == before.Line &&
		key.Column == before.Column+len(before.Value)+1 && splitNumber.MatchString(before.Value+","+key.Value)
}

// items reads a list. A lone value counts as a list of one.
func (v value) items() (all []value) {
	if v.node.Kind != yaml.SequenceNode {
		return []value{v}
	}
	for i, n := range v.node.Content {
		if v.exhausted() {
			return nil
		}
		all = append(all, v.child("["+strconv.Itoa(i)+"]", n))
	}
	return all
}

func (v value) text(what string, longest int) (string, bool) {
	if v.node.Kind != yaml.ScalarNode || v.node.Value == "" || v.null() {
		v.mustBe(what)
		return "", false
	}
	if len(v.node.Value) > longest {
		v.mustBe(fmt.Sprintf("%s of up to %d bytes", what, longest))
		return "", false
	}
	return v.node.Value, true
}

// number, unlike YAML's own rules, reads one in quotes, and does not take 010 for octal.
func (v value) number(bits int) (float64, bool) {
	n, err := strconv.ParseFloat(strings.TrimSpace(v.node.Value[:min(len(v.node.Value), maxName)]), bits)
	if err != nil || math.IsNaN(n) || math.IsInf(n, 0) || len(v.node.Value) > maxName {
		v.mustBe("a plain number, such as 0.25")
		return 0, false
	}
	return n, true
}

func (v value) duration() (time.Duration, bool) {
	text := strings.Join(strings.Fields(v.node.Value[:min(len(v.node.Value), maxName)]), "")
	if text == "endless" {
		return ability.Endless, true
	}
	d, err := time.ParseDuration(text)
	if err != nil || d < 0 || len(v.node.Value) > maxName {
		v.mustBe("a time with its unit, such as 250ms or 1.5s")
		return 0, false
	}
	return d, true
}

func (v value) boolean() (b, ok bool) {
	switch strings.ToLower(v.node.Value[:min(len(v.node.Value), maxName)]) {
	case "true", "yes", "on":
		return true, true
	case "false", "no", "off":
		return false, true
	}
	v.mustBe("true or false")
	return false, false
}
