// Package docs holds the manual to the code.
package docs

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func files(t *testing.T, suffix string) map[string]string {
	t.Helper()
	found := map[string]string{}
	err := filepath.WalkDir("..", func(path string, d fs.DirEntry, err error) error {
		if err == nil && d.Name() == "node_modules" {
			return fs.SkipDir
		}
		if err != nil || !strings.HasSuffix(path, suffix) {
			return err
		}
		text, err := os.ReadFile(path)
		found[path] = string(text)
		return err
	})
	if err != nil || len(found) == 0 {
		t.Fatalf("found %d %s files: %v", len(found), suffix, err)
	}
	return found
}

// The tutorial's code is built by examples/tutorial instead.
func TestCodeInThePagesIsTakenFromCompiledCode(t *testing.T) {
	squeeze := func(s string) string { return strings.Join(strings.Fields(s), " ") }
	pages := files(t, ".md")
	for language, suffix := range map[string]string{"go": ".go", "c": ".c", "csharp": ".cs", "js": ".js"} {
		var source strings.Builder
		for _, text := range files(t, suffix) {
			source.WriteString(squeeze(text))
		}
		block := regexp.MustCompile("(?s)```" + language + "\r?\n(.*?)```")
		for path, text := range pages {
			for _, match := range block.FindAllStringSubmatch(text, -1) {
				if filepath.Base(path) != "tutorial.md" && !strings.Contains(source.String(), squeeze(match[1])) {
					t.Errorf("%s: no %s file has:\n%s", path, suffix, match[1])
				}
			}
		}
	}
}

func TestLinksLeadToFiles(t *testing.T) {
	code, link := regexp.MustCompile("(?s)```.*?```|`[^`]*`"), regexp.MustCompile(`\]\(([^):#]+)(#[^)]*)?\)`)
	for path, text := range files(t, ".md") {
		for _, match := range link.FindAllStringSubmatch(code.ReplaceAllString(text, ""), -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(path), match[1])); err != nil {
				t.Errorf("%s: %v", path, err)
			}
		}
	}
}
