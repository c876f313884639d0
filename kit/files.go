package kit

import (
	"errors"
	"io"
	"io/fs"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/internal/base/yamlfile"
)

// version is the newest of the format.
const version = 2

// The limits of a kit, over all of its files. Aliases and `extends` count as often as
// they are used.
const (
	maxBytes  = 2 << 20
	maxFiles  = 512
	maxValues = 500_000
	maxDepth  = 32
	maxName   = 128 // bytes
)

// reader is one reading of a kit.
type reader struct {
	Loader
	source
	actions map[string]ability.Action

	yaml  yamlfile.Reader
	files []string
	bytes int
	// entries has each section's, in order, and named has them by section and name.
	entries map[string][]*entry
	named   map[[2]string]*entry
	// reading is the entry whose values are being decoded.
	reading *entry

	mistakes, warnings Mistakes
	// failures counts each time that a mistake is met, listed or not.
	failures int
	// incomplete is true once some of the kit cannot be read.
	incomplete bool
}

func newReader(l Loader, from source) *reader {
	r := &reader{Loader: l, source: from, actions: l.allActions(), entries: map[string][]*entry{}, named: map[[2]string]*entry{}}
	r.yaml = yamlfile.Reader{MaxValues: maxValues, MaxDepth: maxDepth, MaxText: maxName, Merge: "use `extends`", Report: r.report}
	return r
}

var lineNumber = regexp.MustCompile(`^(not valid YAML: )?line (\d+): `)

// include reads a file once, however many name it.
func (r *reader) include(name string, at value) {
	if slices.Contains(r.files, name) {
		return
	}
	if r.files = append(r.files, name); len(r.files) > maxFiles {
		at.abandon("a kit may have at most %d files", maxFiles)
		return
	}
	text, err := r.read(name)
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	if err != nil {
		at.abandon("cannot read %q: %v", name, err)
		return
	}
	root := r.root(name)
	if r.bytes += len(text); r.bytes > maxBytes {
		root.abandon("a kit may take at most %d MB, over all of its files", maxBytes>>20)
		return
	}
	node, err := yamlfile.Parse(text, "kit")
	if errors.Is(err, io.EOF) {
		root.abandon("the file is empty; a kit begins with `version: %d`", version)
	} else if err != nil {
		if match := lineNumber.FindStringSubmatch(err.Error()); match != nil {
			root.Line, _ = strconv.Atoi(match[2])
		}
		root.abandon("%s", lineNumber.ReplaceAllString(err.Error(), "$1"))
	} else if at := explosive(node, map[*yaml.Node]int{}); at != nil {
		root.Line = at.Line
		root.abandon("with its aliases written out, the file is endless or past the limit of %d values", maxValues)
	} else {
		r.file(value{Cursor: root.Enter(node), r: r})
	}
}

// explosive returns a node that is too large with its aliases written out, if there is
// one. It finds the size of each node once.
func explosive(n *yaml.Node, sizes map[*yaml.Node]int) *yaml.Node {
	sizes[n] = maxValues // for an alias within it
	size := 1
	for _, child := range n.Content {
		if child.Kind == yaml.AliasNode {
			size += max(sizes[child.Alias], 1)
		} else if len(child.Content) == 0 {
			size++
		} else if at := explosive(child, sizes); at != nil {
			return at
		} else {
			size += sizes[child]
		}
		if size > maxValues {
			return child
		}
	}
	sizes[n] = size
	return nil
}

func (r *reader) read(name string) ([]byte, error) {
	file, err := r.open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, int64(max(maxBytes-r.bytes, 0))+1))
}

func (r *reader) file(root value) {
	pairs, ok := root.pairs()
	if !ok {
		r.incomplete = true
		return
	}
	// The version comes first, as it explains any keys that a later one adds.
	if i := slices.IndexFunc(pairs, func(p value) bool { return p.Key == "version" }); i < 0 {
		root.Fail("`version: %d` is missing", version)
	} else if n, ok := pairs[i].Number(64); ok && n != 1 && n != version {
		pairs[i].abandon("version %v is not one that this release reads; the newest is %d", n, version)
		return
	} else {
		for i := range pairs {
			pairs[i].version = int(n)
		}
	}
	known := []string{"version", "include", "$schema"}
	for _, s := range sections {
		known = append(known, s.key)
	}
	for _, p := range pairs {
		if p.Key == "include" {
			for _, item := range p.items() {
				if name, ok := item.Text("a file's name", 1024); ok {
					r.include(r.beside(root.File, strings.ReplaceAll(name, `\`, "/")), item)
				}
			}
		}
	}
	for _, p := range pairs {
		if i := slices.Index(known, p.Key); i < 0 {
			p.unknown("section", p.Key, known)
			r.incomplete = true
		} else if i >= len(known)-len(sections) && !p.Null() {
			r.section(p)
		}
	}
}
