// Command bench measures the server: each stage and system of a tick, and then the rows of
// docs/internals/performance.md, each against its target.
//
//	go run ./bench
//	go run ./bench --only colyseus-server --json
//	go test ./bench -run - -bench .
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

type command struct {
	Only string `help:"Measure one row or table, or the rows whose names begin with a word: ${names}." placeholder:"NAME"`
	JSON bool   `help:"Print each row as a line of JSON, and a table as one array of arrays." name:"json"`
	Role string `hidden:""`
}

func main() {
	var c command
	slog.SetLogLoggerLevel(slog.LevelError) // the workloads leave out the yard, whose zone some abilities name
	ctx := kong.Parse(&c, kong.Name("bench"), kong.Description("Measure the server against its targets."), kong.Vars{"names": names()})
	ctx.FatalIfErrorf(c.run(os.Stdout, os.Stderr))
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

func names() string {
	var all []string
	for _, t := range tables {
		all = append(all, t.name)
	}
	for _, r := range rows {
		all = append(all, r.name)
	}
	return strings.Join(all, ", ")
}

func (c command) run(out, progress io.Writer) error {
	if c.Role != "" {
		return play(c.Role)
	}
	tables := slices.DeleteFunc(slices.Clone(tables), func(t table) bool { return c.Only != t.name && (c.Only != "" || c.JSON) })
	exact := slices.ContainsFunc(rows, func(r row) bool { return r.name == c.Only })
	rows := slices.DeleteFunc(slices.Clone(rows), func(r row) bool {
		return c.Only != r.name && c.Only != "" && (exact || !strings.HasPrefix(r.name, c.Only+"-"))
	})
	if len(tables)+len(rows) == 0 {
		return fmt.Errorf("there is no row %q; there are %s", c.Only, names())
	}
	bar := progressbar.NewOptions(len(tables)+len(rows), progressbar.OptionSetWriter(progress), progressbar.OptionShowCount(),
		progressbar.OptionSetPredictTime(false), progressbar.OptionClearOnFinish(), progressbar.OptionSetVisibility(c.Only == "" && isTerminal(progress)))
	defer func() { _ = bar.Finish() }()
	step := func(name string, measure func()) {
		bar.Describe(name)
		measure()
		_ = bar.Add(1)
		_ = bar.Clear()
	}
	for _, t := range tables {
		var cells [][]string
		var err error
		if step(t.name, func() { cells, err = t.measure() }); err != nil {
			return fmt.Errorf("%s: %w", t.name, err)
		}
		if !c.JSON {
			t.print(out, cells)
		} else if err := json.NewEncoder(out).Encode(cells); err != nil {
			return err
		}
	}
	var failed []error
	for _, r := range rows {
		var f figure
		var err error
		step(r.name, func() { f, err = r.measure() })
		switch _, absent := errors.AsType[skipped](err); {
		case absent && c.Only == "":
			fmt.Fprintf(progress, "%-24s skipped: %v\n", r.name, err)
		case err != nil:
			failed = append(failed, fmt.Errorf("%s: %w", r.name, err))
		case c.JSON:
			fmt.Fprintln(progress, f.note)
			failed = append(failed, r.printJSON(out, f))
		default:
			r.print(out, f)
		}
	}
	return errors.Join(failed...)
}
