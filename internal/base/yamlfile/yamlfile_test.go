package yamlfile

import (
	"strings"
	"testing"
)

func TestValidYAMLAndJSONAreRead(t *testing.T) {
	for text, want := range map[string]string{
		"%YAML 1.2\n---\na: b":                      "b",
		"\ufeff# c\r\n\r\n%YAML 1.2\r\n---\r\na: b": "b",
		"a: \"b\n%YAML 1.2\"":                       "b %YAML 1.2",
		"a: b\n---\n---\n# nothing\n":               "b",
		`{"a": ".\/b\\/"}`:                          `./b\/`,
		"\ufeff" + `{"a": "\ud83d\uDD25\u00e9"}`:    "🔥é",
		`{"a": "\\ud83d\\udd25"}`:                   `\ud83d\udd25`,
		`a: '\/'`:                                   `\/`,
	} {
		if root, err := Parse([]byte(text), "kit"); err != nil {
			t.Errorf("%q: %v", text, err)
		} else if got := root.Content[1].Value; got != want {
			t.Errorf("%q gives %q", text, got)
		}
	}
}

func TestRefusalHasItsLineAndCause(t *testing.T) {
	for text, want := range map[string]string{
		"a: 1\n---\n# nothing\n---\nb: 2":       "line 4: a second document",
		"a: 1\n---\n---\nb: c: d":               "line 4: mapping values",
		"a: 1\n# caf\xe9\nb: 2":                 "line 2: it is not UTF-8: save the file as UTF-8",
		"a: 1\nb: \x01\nc: 2":                   "line 2: control characters",
		"a: 1\nb: 2\nc: *d\ne: 3":               "line 3: unknown anchor",
		"%YAML 2.0\n---\na: 1":                  "line 1: found incompatible",
		`{"a": "\ud83d"}`:                       "line 1: found invalid Unicode",
		"a:\n  b:\n    c: 1\n    d: 2\n   e: 3": "line 5: did not find expected key",
	} {
		if _, err := Parse([]byte(text), "kit"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v, want %s", text, err, want)
		}
	}
}
