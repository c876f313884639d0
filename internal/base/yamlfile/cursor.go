package yamlfile

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Reader is one reading of some files, within the limits of their format.
type Reader struct {
	// MaxValues and MaxDepth bound the work that aliases can multiply: a value counts each time
	// that it is read. MaxText is the bytes of a key or a number.
	MaxValues, MaxDepth, MaxText int
	// Merge is what to write in place of a merge key.
	Merge string
	// Report is told of each mistake. A text that begins with "it" is about the value.
	Report func(at Cursor, text string)
	values int
}

// Spent reports whether a limit has stopped the reading.
func (r *Reader) Spent() bool { return r.values >= r.MaxValues }

// Cursor is a place in a file. Each method that reads one reports what is wrong with it.
type Cursor struct {
	Reader *Reader
	// Node is never an alias.
	Node *yaml.Node
	// Key is that of the nearest mapping's entry that holds the value.
	File, Key string
	Line      int

	path  *step
	depth int
}

// step is the last of a path. It is an index in a list, or with -1 a key.
type step struct {
	from  *step
	key   string
	index int
}

var plainKey = regexp.MustCompile(`^[\pL\pN_.$-]+$`)

// Path returns the way from the file's root, such as "abilities.rifle.do[1]".
func (c Cursor) Path() (path string) {
	for s := c.path; s != nil; s = s.from {
		switch {
		case s.index >= 0:
			path = fmt.Sprintf("[%d]%s", s.index, path)
		case plainKey.MatchString(s.key):
			path = "." + s.key + path
		default:
			path = "." + strconv.Quote(s.key) + path
		}
	}
	return strings.TrimPrefix(path, ".")
}

// Fail reports a mistake here.
func (c Cursor) Fail(format string, args ...any) { c.Reader.Report(c, fmt.Sprintf(format, args...)) }

// Enter moves to a node, with the same path.
func (c Cursor) Enter(n *yaml.Node) Cursor {
	if c.Node, c.Line, c.depth = n, n.Line, c.depth+1; n.Kind == yaml.AliasNode {
		c.Node = n.Alias
	}
	if c.Reader.values++; c.Reader.values == c.Reader.MaxValues {
		c.Fail("written out in full, the text expands past the limit of %d values", c.Reader.MaxValues)
	}
	return c
}

// Exhausted reports whether nothing more may be read below this value.
func (c Cursor) Exhausted() bool {
	if r := c.Reader; c.depth > r.MaxDepth && !r.Spent() {
		r.values = r.MaxValues
		c.Fail("values lie more than %d deep here", r.MaxDepth)
	}
	return c.Reader.Spent()
}

// Null reports whether the value is null, or blank.
func (c Cursor) Null() bool { return c.Node.ShortTag() == "!!null" }

// Blank reports whether nothing at all was written.
func (c Cursor) Blank() bool { return c.Null() && c.Node.Value == "" }

// MustBe reports that the value is of the wrong sort.
func (c Cursor) MustBe(what string) {
	switch {
	case c.Blank():
		c.Fail("it has no value: give it %s, or remove it", what)
	case c.Node.Kind == yaml.ScalarNode:
		c.Fail("it must be %s, not %.60q", what, c.Node.Value)
	case c.Node.Kind == yaml.SequenceNode:
		c.Fail("it must be %s, not a list of %d", what, len(c.Node.Content))
	default:
		c.Fail("it must be %s, not a mapping", what)
	}
}

// Pair is an entry of a mapping. Its value has the line of its key.
type Pair struct{ Name, Value Cursor }

// Pairs reads a mapping, in the file's order.
func (c Cursor) Pairs() (all []Pair, ok bool) {
	if c.Node.Kind != yaml.MappingNode {
		c.MustBe("a mapping of `name: value` pairs")
		return nil, false
	}
	lines := map[string]int{}
	for nodes := range slices.Chunk(c.Node.Content, 2) {
		if c.Exhausted() {
			return nil, false
		}
		if n := len(all); n > 0 && decimalComma(all[n-1].Value.Node, nodes[0], nodes[1]) {
			whole := *all[n-1].Value.Node
			whole.Value += "," + nodes[0].Value
			all[n-1].Value.Node = &whole
			continue
		}
		key, value := c.Enter(nodes[0]), c
		key.Key = "name"
		name, ok := key.Text("a name", c.Reader.MaxText)
		value.Key, value.path = name, &step{c.path, name, -1}
		value = value.Enter(nodes[1])
		value.Line = key.Line
		switch first, repeated := lines[name]; {
		case !ok:
		case repeated:
			value.Fail("it is given twice; the first is on line %d", first)
		case name == "<<":
			key.Fail("merge keys (<<) are not read: %s", c.Reader.Merge)
		default:
			lines[name], all = key.Line, append(all, Pair{key, value})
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

// Items reads a list. A lone value counts as a list of one.
func (c Cursor) Items() (all []Cursor) {
	if c.Node.Kind != yaml.SequenceNode {
		return []Cursor{c}
	}
	for i, n := range c.Node.Content {
		if c.Exhausted() {
			return nil
		}
		item := c
		item.path = &step{from: c.path, index: i}
		all = append(all, item.Enter(n))
	}
	return all
}

// Text reads a scalar that is not empty.
func (c Cursor) Text(what string, longest int) (string, bool) {
	if c.Node.Kind != yaml.ScalarNode || c.Node.Value == "" || c.Null() {
		c.MustBe(what)
		return "", false
	}
	if len(c.Node.Value) > longest {
		c.MustBe(fmt.Sprintf("%s of up to %d bytes", what, longest))
		return "", false
	}
	return c.Node.Value, true
}

// Number, unlike YAML's own rules, reads one in quotes, and does not take 010 for octal.
func (c Cursor) Number(bits int) (float64, bool) {
	if len(c.Node.Value) <= c.Reader.MaxText {
		if n, err := strconv.ParseFloat(strings.TrimSpace(c.Node.Value), bits); err == nil && !math.IsNaN(n) && !math.IsInf(n, 0) {
			return n, true
		}
	}
	c.MustBe("a plain number, such as 0.25")
	return 0, false
}

// Bool also reads the spellings of YAML 1.1.
func (c Cursor) Bool() (b, ok bool) {
	switch strings.ToLower(c.Node.Value[:min(len(c.Node.Value), len("false")+1)]) {
	case "true", "yes", "y", "on":
		return true, true
	case "false", "no", "n", "off":
		return false, true
	}
	c.MustBe("true or false")
	return false, false
}
