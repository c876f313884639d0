package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/afterblow/afterblow/importer"
)

type initCommand struct {
	Model  string `arg:"" help:"A .glb or .gltf file."`
	Output string `short:"o" placeholder:"FILE" help:"Where to write. The default is the model's name with .yaml, in this folder."`
	Force  bool   `help:"Replace the output if it exists."`
}

func (c *initCommand) Run(out io.Writer) error {
	draft, err := importer.Guess(c.Model)
	if err != nil {
		return err
	}
	path := cmp.Or(c.Output, withExtension(filepath.Base(c.Model), ".yaml"))
	if err := save(path, draft.File(filepath.Dir(path)), c.Force, c.Model); err != nil {
		return err
	}
	_, err = fmt.Fprintf(out, "Wrote %s. Check these guesses:\n  %s\n", printable(path), strings.Join(draft.Guesses, "\n  "))
	return err
}

type bakeCommand struct {
	Character string `arg:"" help:"A character file."`
	Model     string `placeholder:"FILE" help:"Use this model instead of the one that the character file names."`
	Output    string `short:"o" placeholder:"FILE" help:"Where to write. The default is beside the character file, with .rig."`
	NoClips   bool   `help:"Keep only timings and baked paths, for a server that rewinds capsules."`
	Force     bool   `help:"Replace the output if it exists."`
}

func (c *bakeCommand) Run(out io.Writer) error {
	rig, err := importer.Character(c.Character, importer.Options{Model: c.Model})
	if err != nil {
		return err
	}
	if c.NoClips {
		rig = rig.WithoutClips()
	}
	data, err := rig.MarshalBinary()
	if err != nil {
		return err
	}
	path := cmp.Or(c.Output, withExtension(c.Character, ".rig"))
	if err := save(path, data, c.Force, c.Character, c.Model); err != nil {
		return err
	}
	hash := rig.Hash()
	_, err = fmt.Fprintf(out, "Wrote %s: %d bytes, %d joints, %d hitboxes, %d montages, hash %x\n",
		printable(path), len(data), len(rig.Joints()), len(rig.Hitboxes()), len(rig.Montages()), hash[:8])
	return err
}

func withExtension(path, extension string) string {
	return strings.TrimSuffix(path, filepath.Ext(path)) + extension
}

// save writes a whole file or none, and never over one of the inputs.
func save(path string, data []byte, force bool, inputs ...string) error {
	old, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return create(path, data)
	} else if err != nil {
		return err
	}
	for _, input := range inputs {
		if info, err := os.Stat(input); err == nil && os.SameFile(old, info) {
			return fmt.Errorf("%s is the input: name another file with --output", path)
		}
	}
	switch {
	case !old.Mode().IsRegular():
		return fmt.Errorf("%s is not a regular file: name one with --output", path)
	case !force:
		return fmt.Errorf("%s exists: replace it with --force, or name another file with --output", path)
	}
	fresh := fmt.Sprintf("%s.%d.tmp", path, os.Getpid())
	if err := create(fresh, data); err != nil {
		return err
	}
	if err = os.Rename(fresh, path); err != nil {
		os.Remove(fresh)
	}
	return err
}

func create(path string, data []byte) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	if err = cmp.Or(err, f.Close()); err != nil {
		os.Remove(path)
	}
	return err
}
