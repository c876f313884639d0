// Package docs holds the manual to the code.
package docs

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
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
	for language, suffix := range map[string]string{"go": ".go", "c": ".c", "csharp": ".cs", "js": ".js", "html": ".html"} {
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

func TestLinksLeadToFilesAndHeadings(t *testing.T) {
	code, link := regexp.MustCompile("(?s)```.*?```|`[^`]*`"), regexp.MustCompile(`\]\(([^):#]*)(#[^)]*)?\)`)
	heading, punctuation := regexp.MustCompile(`(?m)^#+ (.*?)\r?$`), regexp.MustCompile(`[^\w\- ]`)
	pages := files(t, ".md")
	for path, text := range pages {
		for _, match := range link.FindAllStringSubmatch(code.ReplaceAllString(text, ""), -1) {
			target := filepath.Join(filepath.Dir(path), cmp.Or(match[1], filepath.Base(path)))
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", path, err)
			} else if match[2] != "" && !slices.ContainsFunc(heading.FindAllStringSubmatch(pages[target], -1), func(h []string) bool {
				return "#"+strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(h[1]), ""), " ", "-") == match[2]
			}) {
				t.Errorf("%s: %s has no heading %s", path, target, match[2])
			}
		}
	}
}
