package kit

import (
	"cmp"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/internal/base/yamlfile"
	"github.com/afterblow/afterblow/internal/game/compile"
)

// maxMistakes is how many are reported.
const maxMistakes = 100

// Mistakes is all that is wrong with a kit, up to 100, in order of file and line.
type Mistakes []Mistake

// Mistake is one thing that is wrong with a kit.
type Mistake struct {
	File string
	// Line is zero, and Field empty, for a mistake that has no one place.
	Line int
	// Field is a path such as "abilities.rifle.cooldown.time".
	Field string
	Text  string
}

// Error has a line for each, in the form that editors follow.
func (all Mistakes) Error() string {
	lines := make([]string, len(all))
	for i, m := range all {
		place := m.File
		if m.Line > 0 {
			place += ":" + strconv.Itoa(m.Line)
		}
		if m.Field != "" {
			place += ": " + m.Field
		}
		// A file's text must not start a line of its own.
		lines[i] = strings.Map(func(r rune) rune { return max(r, ' ') }, place+": "+m.Text)
	}
	return strings.Join(lines, "\n")
}

// report lists a mistake once, however many entries inherit it.
func (r *reader) report(at yamlfile.Cursor, text string) {
	if r.failures++; r.reading != nil {
		r.reading.misread = true
	}
	r.incomplete = r.incomplete || r.yaml.Spent()
	r.mistakes.add(at, text)
}

func (all *Mistakes) add(at yamlfile.Cursor, text string) {
	if len(*all) >= maxMistakes {
		return
	}
	if m := (Mistake{at.File, at.Line, at.Path(), text}); !slices.Contains(*all, m) {
		*all = append(*all, m)
	}
}

// abandon reports a mistake that leaves part of the kit unread.
func (v value) abandon(format string, args ...any) {
	v.r.incomplete = true
	v.Fail(format, args...)
}

func (r *reader) sorted() Mistakes {
	slices.SortStableFunc(r.mistakes, func(a, b Mistake) int {
		return cmp.Or(slices.Index(r.files, a.File)-slices.Index(r.files, b.File), a.Line-b.Line)
	})
	return r.mistakes
}

// check finds the places of the mistakes that a server would find, and of what it would warn of.
func (r *reader) check(g *afterblow.Game) {
	taken := map[blamed]bool{}
	mistakes, warnings := compile.Check(g)
	for _, m := range mistakes {
		e, rest := r.entryAt(m.Where)
		if e == nil {
			r.root(r.files[0]).Fail("%s: %s", m.Where, m.Text)
			continue
		}
		// What is missing from an entry may only have been misread.
		if at, sure := e.blame(m, taken); !e.misread || sure {
			at.Fail("%s%s", rest, reword(r.ofTemplate(m), ""))
		}
	}
	for _, m := range warnings {
		if e, rest := r.entryAt(m.Where); e != nil {
			at, _ := e.blame(m, taken)
			at.warn("%s%s", rest, reword(m.Text, ""))
		}
	}
}

// ofTemplate returns a mistake's text, or a better one if what it misses is a template.
func (r *reader) ofTemplate(m compile.Mistake) string {
	for _, s := range sections {
		rest, ok := strings.CutPrefix(m.Text, "it names the "+s.what+" ")
		quoted, _ := strconv.QuotedPrefix(rest)
		name, _ := strconv.Unquote(quoted)
		if e := r.named[[2]string{s.key, name}]; ok && e != nil && e.template {
			return fmt.Sprintf("it names the %s %s, which is only a template: name one that extends it", s.what, quoted)
		}
	}
	return m.Text
}

// entryAt returns the entry that a mistake is in, and any more that is said of its place.
func (r *reader) entryAt(where string) (e *entry, rest string) {
	what, where, _ := strings.Cut(where, " ")
	quoted, _ := strconv.QuotedPrefix(where)
	name, _ := strconv.Unquote(quoted)
	if rest = strings.TrimSpace(where[len(quoted):]); rest != "" {
		rest += ", "
	}
	for _, s := range sections {
		if s.what == what {
			e = r.named[[2]string{s.key, name}]
		}
	}
	return e, rest
}

type blamed struct {
	where, text string
	note        int
}

var word = regexp.MustCompile(`\w+`)

// blame picks the entry's value that a mistake quotes, or else a field that it names.
// A mistake that is made twice is put in two places. It is sure of a value that was read.
func (e *entry) blame(m compile.Mistake, taken map[blamed]bool) (at value, sure bool) {
	words, best, most, quoted := word.FindAllString(m.Text, -1), -1, 0, 0
	for i, n := range e.notes {
		// An entry of a mapping has two notes, for its value and for its key.
		if i == 0 || n.Node != e.notes[i-1].Node {
			quoted = 0
		}
		if slices.ContainsFunc(m.Values, n.is) {
			quoted += 2 * len(words)
		}
		score := quoted
		if at := slices.Index(words, n.field); at >= 0 {
			score += len(words) - at
		}
		if score >= max(most, 1) && !taken[blamed{m.Where, m.Text, i}] {
			best, most = i, score
		}
	}
	if best < 0 {
		return e.value, false
	}
	taken[blamed{m.Where, m.Text, best}] = true
	n := e.notes[best]
	return n.value, n.read != nil && !reflect.ValueOf(n.read).IsZero()
}
