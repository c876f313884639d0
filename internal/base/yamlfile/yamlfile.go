// Package yamlfile parses the files that people type.
package yamlfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Parse returns the root of a file's one document, which holds one of some thing.
// The error for an empty file is io.EOF.
func Parse(text []byte, thing string) (*yaml.Node, error) {
	var doc, second yaml.Node
	dec := yaml.NewDecoder(bytes.NewReader(text))
	err := dec.Decode(&doc)
	if errors.Is(err, io.EOF) {
		return nil, err
	}
	if err == nil {
		if err = dec.Decode(&second); err == nil && second.Content[0].ShortTag() != "!!null" {
			return nil, fmt.Errorf("line %d: a second document starts here; a file holds one %s", second.Line, thing)
		}
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, syntaxError(err, text)
	}
	return doc.Content[0], nil
}

var invisible = regexp.MustCompile(`(?m)^ *\t|^[^#\n]*\x{a0}`)

// syntaxError adds the two causes that cannot be seen in an editor, and one that pasting brings.
func syntaxError(err error, text []byte) error {
	message := "not valid YAML: " + strings.TrimPrefix(err.Error(), "yaml: ")
	if at := invisible.FindIndex(text); at != nil {
		message += fmt.Sprintf(" (line %d has a tab or a no-break space where YAML needs plain spaces)", 1+bytes.Count(text[:at[0]], []byte("\n")))
	}
	if bytes.HasPrefix(bytes.TrimSpace(text), []byte("```")) {
		message += " (remove the ``` lines of Markdown around it)"
	}
	return errors.New(message)
}
