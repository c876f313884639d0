// Package tutorial follows docs/tutorial.md in an empty folder, as a reader would.
package tutorial

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"go/format"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	// The page's code imports these. Importing them here too downloads what they
	// need, and keeps go test from reusing a result once they have changed.
	_ "github.com/afterblow/afterblow/gametest"
	_ "github.com/afterblow/afterblow/server"
	_ "github.com/afterblow/afterblow/transport/quic"
)

// A block is commands to run, or a file, whose name is the line above it.
var block = regexp.MustCompile("(?s)(?:`([^`\n]+)`\n\n)?```(go|sh)\n(.*?)```")

// reader is at a terminal.
type reader struct {
	*testing.T
	ctx context.Context
	dir string
}

func TestThePageLeadsFromAnEmptyFolderToAPlayedGame(t *testing.T) {
	r := newReader(t)
	page := r.follow("../../docs/tutorial.md")
	imports := regexp.MustCompile(`"`+module+`[^"]*"`).FindAllString(page, -1)
	if slices.Sort(imports); len(slices.Compact(imports)) > 5 {
		t.Errorf("a first game imports more than five of our packages: %s", imports)
	}
	r.play()
	r.missWithoutRewind(page)
}

func newReader(t *testing.T) *reader {
	if testing.Short() {
		t.Skip("it builds a module, so it does not run with -short")
	}
	ctx, cancel := context.WithTimeout(t.Context(), 8*time.Minute)
	t.Cleanup(cancel)
	return &reader{t, ctx, t.TempDir()}
}

// follow writes a page's files and runs its commands. It returns the page.
func (r *reader) follow(path string) string {
	page := strings.ReplaceAll(r.read(path), "\r\n", "\n")
	for _, b := range block.FindAllStringSubmatch(page, -1) {
		if name, language, text := b[1], b[2], b[3]; language == "go" {
			r.write(name, text)
		} else {
			for line := range strings.Lines(text) {
				r.obey(strings.Fields(line))
			}
		}
	}
	return page
}

func (r *reader) check(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *reader) read(path string) string {
	text, err := os.ReadFile(path)
	r.check(err)
	return string(text)
}

func (r *reader) write(name, text string) {
	if tidy, err := format.Source([]byte(text)); !strings.HasSuffix(name, ".go") || string(tidy) != text {
		r.Fatalf("the block %q needs a file's name above it, and gofmt (%v):\n%s", name, err, text)
	}
	path := filepath.Join(r.dir, name)
	r.check(os.MkdirAll(filepath.Dir(path), 0o755))
	r.check(os.WriteFile(path, []byte(text), 0o644))
}

func (r *reader) command(words ...string) *exec.Cmd {
	cmd := exec.CommandContext(r.ctx, words[0], words[1:]...)
	cmd.Dir = r.dir
	cmd.Env = append(cmd.Environ(), "GOWORK=off", "GOPROXY=off")
	return cmd
}

func (r *reader) obey(words []string) {
	switch words[0] {
	case "mkdir":
		r.check(os.Mkdir(filepath.Join(r.dir, words[1]), 0o755))
	case "cd":
		r.dir = filepath.Join(r.dir, words[1])
		// With the clone's sums, nothing is asked of the network.
		r.check(os.WriteFile(filepath.Join(r.dir, "go.sum"), []byte(r.read("../../go.sum")), 0o644))
	default:
		clone, err := filepath.Abs("../..")
		r.check(err)
		for i := range words {
			words[i] = strings.Replace(words[i], "../afterblow", clone, 1)
		}
		if out, err := r.command(words...).CombinedOutput(); err != nil {
			r.Fatalf("%s: %v\n%s", strings.Join(words, " "), err, out)
		}
	}
}

// play builds the programs first, since ending "go run" would not end them.
func (r *reader) play() {
	bin := r.TempDir() + string(filepath.Separator)
	r.obey([]string{"go", "build", "-o", bin, "./server", "./client"})
	ctx, cancel := context.WithTimeout(r.ctx, time.Minute)
	defer cancel()
	terminal := reader{r.T, ctx, r.dir}

	var log, annSaw, bobSaw bytes.Buffer
	server := terminal.command(bin + "server")
	server.Stderr = &log
	out, err := server.StdoutPipe()
	r.check(err)
	r.check(server.Start())
	printed, _ := bufio.NewReader(out).ReadString('\n')
	flags, ok := strings.CutPrefix(printed, "go run ./client ")
	if !ok {
		cancel()
		r.Fatalf("the server printed %q and ended with %v\n%s", printed, server.Wait(), &log)
	}
	join := func(name string, saw *bytes.Buffer) *exec.Cmd {
		cmd := terminal.command(append([]string{bin + "client", "-name", name}, strings.Fields(flags)...)...)
		cmd.Stdout, cmd.Stderr = saw, saw
		r.check(cmd.Start())
		return cmd
	}
	ann, bob := join("Ann", &annSaw), join("Bob", &bobSaw)
	ended := fmt.Sprint(ann.Wait(), bob.Wait(), server.Wait())

	score := regexp.MustCompile(`\w+ scored \d\n\w+ scored \d\n$`)
	annsScore, bobsScore := score.FindString(annSaw.String()), score.FindString(bobSaw.String())
	if ended != "<nil> <nil> <nil>" || annsScore != bobsScore || !strings.Contains(annsScore, "scored 3") ||
		!strings.Contains(annSaw.String()+bobSaw.String(), "hit!") {
		r.Errorf("Ann, Bob and the server ended with %s\nAnn:\n%s\nBob:\n%s\nthe server:\n%s", ended, &annSaw, &bobSaw, &log)
	}
}

// missWithoutRewind makes the change that the page invites, which also shows
// that its tests can fail.
func (r *reader) missWithoutRewind(page string) {
	setting := regexp.MustCompile("`(Settings: .*?)`").FindStringSubmatch(page)
	if setting == nil {
		r.Fatal("the page no longer suggests a setting")
	}
	path := filepath.Join(r.dir, "duel_test.go")
	changed := strings.NewReplacer(
		"RunTwice: true,", "RunTwice: true, "+setting[1]+",",
		"import (", `import ("github.com/afterblow/afterblow/systems"`,
	).Replace(r.read(path))
	r.check(os.WriteFile(path, []byte(changed), 0o644))
	if out, _ := r.command("go", "test", ".").CombinedOutput(); !bytes.Contains(out, []byte("Bob has 100 health")) {
		r.Errorf("without rewind:\n%s", out)
	}
}
