// Package yamlfile parses the files that people type.
package yamlfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

// Parse returns the root of a file's one document, which holds one of some thing.
// The error for an empty file is io.EOF.
func Parse(text []byte, thing string) (*yaml.Node, error) {
	text = respell(text)
	first, second, err := documents(text)
	switch {
	case err != nil:
		return nil, syntaxError(err, text)
	case first == nil:
		return nil, io.EOF
	case second != nil:
		return nil, fmt.Errorf("line %d: a second document starts here; a file holds one %s", second.Line, thing)
	}
	return first.Content[0], nil
}

// documents returns the first, and the next that is not empty.
func documents(text []byte) (first, second *yaml.Node, err error) {
	for dec := yaml.NewDecoder(bytes.NewReader(text)); ; {
		doc := new(yaml.Node)
		switch err := dec.Decode(doc); {
		case errors.Is(err, io.EOF):
			return first, nil, nil
		case err != nil:
			return nil, nil, err
		case first == nil:
			first = doc
		case doc.Content[0].ShortTag() != "!!null":
			return first, doc, nil
		}
	}
}

var (
	directive = regexp.MustCompile(`^((?:\s*[#%].*\n)*\s*%YAML[ \t]+1\.)2\b`)
	escape    = regexp.MustCompile(`\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\.`)
)

// respell rewrites, line for line, what the library refuses of YAML 1.2 and JSON: the version, `\/`, and
// surrogate pairs. The versions read alike here, as a Cursor interprets scalars itself.
func respell(text []byte) []byte {
	text = bytes.TrimPrefix(text, []byte("\ufeff"))
	if !json.Valid(text) {
		return directive.ReplaceAll(text, []byte("${1}1"))
	}
	return escape.ReplaceAllFunc(text, func(e []byte) []byte {
		var s string
		if (e[1] == '/' || len(e) > 2) && json.Unmarshal(fmt.Appendf(nil, `"%s"`, e), &s) == nil {
			return []byte(s)
		}
		return e
	})
}

// misplaced matches the errors for which the library gives the line of the block, not that of the fault.
var misplaced = regexp.MustCompile(`^line \d+: (did not find expected (?:key|'-' indicator))`)

// locate returns an error's text, beginning with its line: the first at which the text so far has that error.
func locate(err error, text []byte) string {
	cause := misplaced.ReplaceAllString(strings.TrimPrefix(err.Error(), "yaml: "), "$1")
	if bytes.HasPrefix(text, []byte("\xff\xfe")) || bytes.HasPrefix(text, []byte("\xfe\xff")) { // UTF-16
		return strings.TrimPrefix(err.Error(), "yaml: ")
	}
	lines := bytes.SplitAfter(text, []byte("\n"))
	if i := slices.IndexFunc(lines, func(l []byte) bool { return !utf8.Valid(l) }); i >= 0 {
		return fmt.Sprintf("line %d: it is not UTF-8: save the file as UTF-8", i+1)
	}
	if strings.HasPrefix(cause, "line ") {
		return cause
	}
	return fmt.Sprintf("line %d: %s", sort.Search(len(lines), func(n int) bool {
		_, _, sofar := documents(bytes.Join(lines[:n], nil))
		return sofar != nil && sofar.Error() == err.Error()
	}), cause)
}

var invisible = regexp.MustCompile(`(?m)^ *\t|^[^#\n]*\x{a0}`)

var slashes = regexp.MustCompile(`(?m)^(?:[^#\n]*[ \t,])?/[/*]`)

// syntaxError adds the two causes that cannot be seen in an editor, and those that pasting brings.
func syntaxError(err error, text []byte) error {
	message := "not valid YAML: " + locate(err, text)
	if at := invisible.FindIndex(text); at != nil {
		message += fmt.Sprintf(" (line %d has a tab or a no-break space where YAML needs plain spaces)", 1+bytes.Count(text[:at[0]], []byte("\n")))
	}
	if bytes.HasPrefix(bytes.TrimSpace(text), []byte("```")) {
		message += " (remove the ``` lines of Markdown around it)"
	}
	if at := slashes.FindIndex(text); at != nil {
		message += fmt.Sprintf(" (a comment begins with #, and line %d has // or /*)", 1+bytes.Count(text[:at[0]], []byte("\n")))
	}
	return errors.New(message)
}
