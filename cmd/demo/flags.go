package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/cmd/demo/internal/arena"
	"github.com/afterblow/afterblow/cmd/demo/internal/level"
	"github.com/afterblow/afterblow/cmd/demo/internal/screen"
	"github.com/afterblow/afterblow/cmd/internal/pointflag"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/importer"
	"github.com/afterblow/afterblow/systems"
)

// GameFlags are what a server and its clients must agree on.
type GameFlags struct {
	Character string `placeholder:"FILE" xor:"character" help:"A character file (YAML) to play instead of the mannequin."`
	Model     string `placeholder:"FILE" xor:"model" help:"A glTF model: in place of the character file's own, or alone, with the rest guessed."`
	Rig       string `placeholder:"FILE" xor:"character,model" help:"A rig that 'rig bake' wrote."`
	Kit       string `placeholder:"FILE" help:"A kit to play instead of the one that 'demo kit' prints. A server follows each save."`
	Level     string `placeholder:"FILE" help:"A glTF map to play, in place of --map."`
	TickRate  int    `default:"128" help:"Ticks a second."`
	SendEvery int    `default:"2" help:"Ticks between two messages, each way."`
}

func (f GameFlags) options() (arena.Options, error) {
	if f.TickRate < 10 || f.TickRate > 256 {
		return arena.Options{}, fmt.Errorf("--tick-rate must lie from 10 to 256, not %d", f.TickRate)
	}
	if f.SendEvery < 1 || f.SendEvery > 8 {
		return arena.Options{}, fmt.Errorf("--send-every must lie from 1 to 8, not %d", f.SendEvery)
	}
	rig, err := f.rig()
	o := arena.Options{Rig: rig, TickRate: f.TickRate, SendEvery: f.SendEvery}
	if err == nil && f.Level != "" {
		o.Map, err = level.Load(f.Level)
	}
	return o, err
}

func (f GameFlags) game() (*afterblow.Game, error) {
	options, err := f.options()
	if err != nil {
		return nil, err
	}
	return arena.Load(options, f.Kit)
}

// rig returns nil for the mannequin.
func (f GameFlags) rig() (*anim.Rig, error) {
	switch {
	case f.Character != "":
		return importer.Character(f.Character, importer.Options{Model: f.Model})
	case f.Model != "":
		draft, err := importer.Guess(f.Model)
		if err != nil {
			return nil, err
		}
		for _, guess := range draft.Guesses {
			fmt.Fprintln(os.Stderr, "guessed:", guess)
		}
		return draft.Rig, nil
	case f.Rig != "":
		data, err := os.ReadFile(f.Rig)
		if err != nil {
			return nil, err
		}
		rig, err := anim.Load(data)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", f.Rig, err)
		}
		return rig, nil
	}
	return nil, nil
}

// MatchFlags are the server's own choices.
type MatchFlags struct {
	Map       string           `default:"arena" enum:"arena,yard" help:"Where to play: ${enum}. The yard has lifts, doors, a turntable and payloads."`
	Spawn     *pointflag.Point `placeholder:"X,Y,Z" help:"Where players start on a --level, which needs this if it has no spawns."`
	Mode      string           `default:"versus" enum:"versus,horde" help:"What to play: two teams, or a co-op against waves of monsters (${enum})."`
	Monsters  *int             `placeholder:"60" help:"How many a horde has at a time."`
	Rewind    *string          `placeholder:"ondemand" enum:"ondemand,nth,capsule,off" help:"How hits are judged: ${enum}."`
	Every     *int             `placeholder:"4" help:"The N of every-Nth rewind. Without --rewind, it chooses that mode."`
	RewindCap *time.Duration   `placeholder:"500ms" help:"How far back a shot may be judged."`
	Sight     bool             `help:"Send each player only the enemies that it could see."`
	Datagrams bool             `help:"Send commands and snapshots as datagrams, not on streams."`
}

// monsters returns how many a horde has.
func (f MatchFlags) monsters() int { return *cmp.Or(f.Monsters, new(arena.UsualMonsters)) }

// hosted returns a server's options, and its settings.
func hosted(game GameFlags, match MatchFlags) (o arena.Options, s afterblow.Settings, err error) {
	if s, err = match.settings(); err != nil {
		return o, s, err
	} else if o, err = game.options(); err != nil {
		return o, s, err
	}
	if match.Mode == "horde" {
		o.Monsters = match.monsters()
	}
	var spawn *geom.Vec3
	if match.Spawn != nil {
		spawn = &match.Spawn.Vec3
	}
	if o.Map != nil {
		s.Level, err = o.Map.Name, o.Map.Populate(spawn)
	} else if spawn != nil {
		err = errors.New("--spawn needs --level")
	}
	return o, s, err
}

func (f MatchFlags) settings() (afterblow.Settings, error) {
	switch {
	case f.monsters() < 1 || f.monsters() > arena.MostMonsters:
		return afterblow.Settings{}, fmt.Errorf("--monsters must lie from 1 to %d, not %d", arena.MostMonsters, f.monsters())
	case f.Monsters != nil && f.Mode != "horde":
		return afterblow.Settings{}, errors.New("--monsters needs --mode horde")
	case f.Every != nil && (*f.Every < 1 || *f.Every > 64):
		return afterblow.Settings{}, fmt.Errorf("--every must lie from 1 to 64, not %d", *f.Every)
	case f.RewindCap != nil && *f.RewindCap <= 0:
		return afterblow.Settings{}, errors.New("--rewind-cap must be above zero")
	}
	s := afterblow.Settings{Level: level.Maps[f.Map].Name, Datagrams: f.Datagrams}
	if f.Rewind != nil {
		s.Rewind = systems.RewindMode(slices.Index(screen.RewindModes, *f.Rewind))
	}
	if f.Every != nil {
		s.Every = *f.Every
	}
	if f.RewindCap != nil {
		s.RewindCap = *f.RewindCap
	}
	return s, nil
}
