// Rig inspects glTF models and maps, and writes and bakes character files. See docs/characters.md and docs/levels.md.
package main

import (
	"fmt"
	"io"
	"log"
	"os"
	"strconv"
	"strings"

	"github.com/alecthomas/kong"
)

type commands struct {
	Info infoCommand `cmd:"" help:"List a model's joints and clips."`
	Init initCommand `cmd:"" help:"Write a character file for a model, and say what was guessed."`
	Bake bakeCommand `cmd:"" help:"Write a character as one file that loads without the importer."`
	Map  mapCommand  `cmd:"" help:"List what the importer finds in a map, and warn of what looks lost."`
	Pose poseCommand `cmd:"" help:"Print where a model's joints are at times in a clip."`
}

func main() {
	log.SetFlags(0) // for the importer's warnings
	log.SetPrefix("rig: ")
	if err := run(os.Args[1:], os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "rig:", printable(err.Error()))
		os.Exit(1)
	}
}

func run(args []string, out io.Writer) error {
	parser, err := kong.New(new(commands), kong.Name("rig"), kong.Description("Turns glTF models into Afterblow characters, and checks maps."),
		kong.Writers(out, os.Stderr), kong.BindTo(out, (*io.Writer)(nil)))
	if err != nil {
		return err
	}
	if len(args) == 0 {
		args = []string{"--help"}
	}
	ctx, err := parser.Parse(args)
	if err != nil {
		return err
	}
	return ctx.Run()
}

// printable quotes text that a terminal would act on, or that would not show.
func printable(s string) string {
	if s == "" || strings.ContainsFunc(s, func(r rune) bool { return !strconv.IsPrint(r) }) {
		return strconv.Quote(s)
	}
	return s
}
