// Package kit reads a game's attributes, abilities, effects, projectiles, slots and
// kinds from YAML or JSON, into the same declarations that Go makes. docs/kits.md is
// the manual of the files.
//
//   - Say what a kit may name: [Loader].
//   - Read one: [Loader.Load], or [Loader.LoadFS] for one that is embedded.
//   - Follow a designer's edits: [Loader.Watch], and server.Server.Retune.
//   - Give editors completion: [Loader.Schema].
//   - Show what is wrong in an editor of your own: [Mistakes].
package kit

//go:generate go run ./internal/generate

import (
	"cmp"
	"io/fs"
	"log/slog"
	"os"
	"path"
	"path/filepath"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/anim"
)

// Loader holds the parts of a game that are code. The zero value reads a kit that
// names none of them.
type Loader struct {
	// Game is the rest of the game: its level, systems and so on. It is not changed. A
	// kit's declarations follow any that it has.
	Game *afterblow.Game
	// Buttons, Rigs and Filters give those the names by which a kit knows them.
	Buttons map[string]ability.Button
	Rigs    map[string]*anim.Rig
	Filters map[string]ability.Filter
	// Actions are the game's own. The exported fields of one are its parameters, in
	// snake case; their values here are the defaults, and a `doc:"..."` tag describes
	// one in the schema. An ability.Func has none, and is written as a bare name.
	Actions map[string]ability.Action
	// Adjust, if set, may change each game that is read, before it is checked.
	Adjust func(*afterblow.Game)
	// Logger is warned of likely mistakes, each with its line. The default is slog.Default.
	Logger *slog.Logger
}

// Load returns the game with the kit in a file, and in those that the file includes. The
// error is a [Mistakes], with every one that it found.
func (l Loader) Load(path string) (*afterblow.Game, error) {
	return l.load(disk(func(string) {}), filepath.Clean(path))
}

// LoadFS is Load for a file system.
func (l Loader) LoadFS(fsys fs.FS, name string) (*afterblow.Game, error) {
	return l.load(source{fsys.Open, func(from, name string) string { return path.Join(path.Dir(from), name) }}, name)
}

// source is where files are.
type source struct {
	open func(name string) (fs.File, error)
	// beside returns the name of a file that another includes.
	beside func(from, name string) string
}

// disk tells of each file before it is opened.
func disk(opening func(name string)) source {
	return source{
		open: func(name string) (fs.File, error) {
			opening(name)
			return os.Open(name)
		},
		beside: func(from, name string) string {
			if filepath.IsAbs(name) {
				return filepath.Clean(name)
			}
			return filepath.Join(filepath.Dir(from), name)
		},
	}
}

func (l Loader) load(from source, name string) (*afterblow.Game, error) {
	r := newReader(l, from)
	g := new(afterblow.Game)
	if l.Game != nil {
		*g = *l.Game
	}
	g.Tunable = true
	// With a file missing, every name in it would be reported too.
	if r.include(name, r.root(name)); !r.incomplete {
		r.declare(g)
	}
	if !r.incomplete {
		if l.Adjust != nil {
			l.Adjust(g)
		}
		r.check(g)
	}
	if len(r.mistakes) > 0 {
		return nil, r.sorted()
	}
	for _, w := range r.warnings {
		cmp.Or(l.Logger, slog.Default()).Warn(Mistakes{w}.Error())
	}
	return g, nil
}
