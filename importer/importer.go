// Package importer reads the glTF files that artists export.
//
//   - Load a character that a YAML file describes: [Character].
//   - Play a bare model, or start a character file for it: [Guess].
//   - Load a level, with its bodies, triggers and spawn points: [Map]. For one mesh of it all: [Level].
//   - Find what a map has lost on its way from the artist: [InspectMap].
//   - Describe a character in Go instead of YAML: [Model].
//
// Every error is one line, which starts with the name of the file at fault. A game that ships baked rigs
// (see [anim.Load]) need not link this package. docs/characters.md is the reference for character files,
// and docs/levels.md for maps.
package importer

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/importer/internal/character"
	"github.com/afterblow/afterblow/importer/internal/guess"
	"github.com/afterblow/afterblow/importer/internal/model"
	"github.com/afterblow/afterblow/importer/internal/scene"
	"github.com/afterblow/afterblow/level"
)

// Options changes how Character reads a file. The zero value works.
type Options struct {
	// Model replaces the file's own model. It is relative to the working directory, whereas the path in
	// the file is relative to the file.
	Model string
	// Logger gets a warning for each likely mistake that does not stop the file from loading, such as a
	// key with no value. The default is slog.Default.
	Logger *slog.Logger
}

// Character builds the rig that a character file describes. Joint i of the rig is node i of the model.
func Character(path string, opts Options) (*anim.Rig, error) {
	if ext := strings.ToLower(filepath.Ext(path)); ext == ".glb" || ext == ".gltf" {
		return nil, inFile(path, errors.New(`it is a model, not a character file; "rig init" writes one for it`))
	}
	text, err := model.ReadFile(path, character.MaxBytes)
	if err != nil {
		return nil, inFile(path, err)
	}
	file, err := character.Parse(text)
	if err != nil {
		return nil, inFile(path, err)
	}
	var m *model.Model
	switch own := file.Model; {
	case opts.Model != "":
		if m, err = openAnimated(opts.Model); err != nil {
			return nil, err
		}
	case own == "":
		return nil, inFile(path, fmt.Errorf(`line %d: "model" is missing`, file.ModelLine))
	default:
		if !filepath.IsAbs(own) {
			own = filepath.Join(filepath.Dir(path), own)
		}
		if m, err = openAnimated(own); errors.Is(err, fs.ErrNotExist) {
			return nil, inFile(path, fmt.Errorf("line %d: %w; put the model there, or name your copy in its place", file.ModelLine, err))
		} else if err != nil {
			return nil, inFile(path, fmt.Errorf("line %d: %w", file.ModelLine, err))
		}
	}
	rig, err := build(file, m)
	for _, warning := range file.Warnings() { // which may be the cause of the error
		cmp.Or(opts.Logger, slog.Default()).Warn(inFile(path, errors.New(warning)).Error())
	}
	return rig, inFile(path, err)
}

// Draft is a character that was guessed from its model alone.
type Draft struct {
	Rig *anim.Rig
	// Guesses has a line for each thing guessed, fit to print: names from the model are quoted where they need it.
	Guesses []string

	model, body string
}

// Guess makes a character 1.8 m tall, with hitboxes fitted to the mesh and clips chosen by their names.
// It has a socket "weapon" and, if any clip moves, a montage "combo". It writes no file.
func Guess(modelPath string) (*Draft, error) {
	m, err := openAnimated(modelPath)
	if err != nil {
		return nil, err
	}
	d, err := draft(m)
	if err == nil {
		d.model, err = filepath.Abs(modelPath)
	}
	if err != nil {
		return nil, inFile(modelPath, err)
	}
	return d, nil
}

func draft(m *model.Model) (*Draft, error) {
	body, notes, err := guess.Character(m)
	if err != nil {
		return nil, err
	}
	d := &Draft{Guesses: notes, body: body}
	// The rig comes from the file's text, so a saved draft plays exactly like this one.
	file, err := character.Parse(d.text("model.glb"))
	if err == nil {
		d.Rig, err = build(file, m)
	}
	if err != nil {
		return nil, fmt.Errorf("no character could be guessed from it: %w", err)
	}
	return d, nil
}

// File returns the character file that gives d.Rig when it is saved in the folder dir.
func (d *Draft) File(dir string) []byte {
	if dir, err := filepath.Abs(dir); err == nil {
		if relative, err := filepath.Rel(dir, d.model); err == nil {
			return d.text(relative)
		}
	}
	return d.text(d.model)
}

func (d *Draft) text(modelPath string) []byte {
	return fmt.Appendf(nil, "version: %d\nmodel: %s\n%s", character.Version, guess.Quote(filepath.ToSlash(modelPath)), d.body)
}

// Model returns a Def that holds a model's nodes and clips, indexed as in the file, and nothing else.
// It also lists, ascending, the nodes that are joints of a skin or, without a skin, that a clip moves.
func Model(path string) (def anim.Def, joints []int, err error) {
	m, err := openAnimated(path)
	if err != nil {
		return anim.Def{}, nil, err
	}
	return anim.Def{Joints: m.Nodes, Clips: m.Clips}, m.Joints, nil
}

// Level returns every triangle of a model's default scene, where its nodes place it, in metres.
// Meshes may be compressed with meshopt but not with Draco.
func Level(path string) (*geom.Mesh, error) {
	m, err := model.Open(path)
	if err != nil {
		return nil, inFile(path, err)
	}
	vertices, indices, err := m.Triangles()
	if err != nil {
		return nil, inFile(path, err)
	}
	mesh, err := geom.NewMesh(vertices, indices)
	return mesh, inFile(path, err)
}

// Map reads a level, and names it after its file. A node whose name begins with the word "body",
// "trigger", "spawn" or "marker", as "body_lift" and "Spawn.001" do, becomes one of the level's Nodes or
// Spawns, under its whole name and with its extras. One that lies under a body rides it. Every other mesh
// is part of the nearest such node above it, or else of the level's Static part. Nodes that share a
// name, spawns apart, have their parents' put before it, as in "Door.001/body_door".
//
// Of a node's extras, Map reads "team", "shape", "health", "off", "characters", "attacks" and "sight".
func Map(path string) (level.Def, error) {
	m, def, err := readMap(path)
	if err != nil {
		return def, err
	}
	if _, maybe := scene.Stripped(m); maybe {
		slog.Warn(inFile(path, errors.New(maybeStripped)).Error())
	}
	return def, nil
}

// InspectMap is Map for a tool. It logs nothing, and returns a line, fit to print, for each thing in the
// file that looks meant for the level and is not in it.
func InspectMap(path string) (def level.Def, warnings []string, err error) {
	m, def, err := readMap(path)
	if err != nil {
		return def, nil, err
	}
	if _, maybe := scene.Stripped(m); maybe {
		warnings = append(warnings, maybeStripped)
	}
	return def, append(warnings, scene.Warnings(m)...), nil
}

const (
	repack        = "pack it with -kn -ke, which keep names and extras"
	maybeStripped = "gltfpack may have dropped names or custom properties: " + repack
)

func readMap(path string) (*model.Model, level.Def, error) {
	m, err := model.Open(path)
	if err != nil {
		return nil, level.Def{}, inFile(path, err)
	}
	if surely, _ := scene.Stripped(m); surely {
		return nil, level.Def{}, inFile(path, errors.New("gltfpack has dropped its names, and so any bodies, triggers and spawns: "+
			repack+", or read it with importer.Level if it is all static"))
	}
	def, err := scene.Read(m)
	if err != nil {
		return nil, level.Def{}, inFile(path, err)
	}
	def.Name = strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	return m, def, nil
}

func openAnimated(path string) (*model.Model, error) {
	m, err := model.Open(path)
	if err == nil {
		err = m.LoadAnimation()
	}
	return m, inFile(path, err)
}

func build(file *character.File, m *model.Model) (*anim.Rig, error) {
	def, err := file.Def(m)
	if err != nil {
		return nil, err
	}
	return anim.Build(def)
}

func inFile(path string, err error) error {
	if err == nil {
		return nil
	}
	if path == "" || strings.ContainsFunc(path, func(r rune) bool { return !strconv.IsPrint(r) }) {
		path = strconv.Quote(path)
	}
	return fmt.Errorf("%s: %w", path, err)
}
