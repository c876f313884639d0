package arena_test

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	_ "embed"
	"encoding/binary"
	"fmt"
	"hash"
	"io"
	"reflect"
	"testing"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/cmd/demo/internal/arena"
	"github.com/afterblow/afterblow/cmd/demo/internal/level"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/systems"
)

// commands is 40 s of four bots' play: for each tick, a line for each of them
// with forward, strafe, yaw and pitch in 1024ths, then held and pressed.
//
//go:embed testdata/commands.txt.gz
var commands []byte

// digest changes with the arena's rules, and must then change on every
// processor alike. CI checks it with GOAMD64=v1 and v3, on arm64 and in WebAssembly.
const digest = "597a3eedff570a439784d6ac07c775b0daad8749510a3a3eceb94386c8c4a188"

func add[T any](h hash.Hash, c *systems.Character) {
	for f, v := range reflect.ValueOf(ecs.Get[T](c.Entities(), c.ID())).Elem().Fields() {
		if v.Kind() == reflect.Slice {
			v = reflect.AppendSlice(reflect.MakeSlice(f.Type, 0, 64), v).Slice(0, digested[f.Name])
		}
		if err := binary.Write(h, binary.LittleEndian, v.Interface()); err != nil {
			panic(err)
		}
	}
}

// digested is the length to which each slice is padded, so that the digest stays when the game declares more.
var digested = map[string]int{"Base": 32, "Bonus": 32, "Spent": 32, "Carry": 32, "Bits": 2, "Timers": 64, "Granted": 1, "Paid": 64, "Slots": 64}

func TestRecordedCommandsGiveTheSameBitsEverywhere(t *testing.T) {
	unzipped, err := gzip.NewReader(bytes.NewReader(commands))
	if err != nil {
		t.Fatal(err)
	}
	text, err := io.ReadAll(unzipped)
	if err != nil {
		t.Fatal(err)
	}
	lines, h, hits := bytes.NewReader(text), sha256.New(), 0
	game := arena.New(arena.Options{Harmless: true})
	game.Systems = append(game.Systems, systems.System{Name: "replay", Before: ecs.Input, Server: func(w *systems.World) func() {
		for i := range 4 {
			w.SpawnCharacter(systems.Spawn{Position: level.Arena.Spawns(i%2 + 1)[i/2].Position})
		}
		w.OnJudge(func(j *systems.Judgement) {
			if j.Result == systems.Struck {
				hits++
			}
			fmt.Fprint(h, j.Hit.Target, j.Hit.Hitbox, j.Hit.Point, j.Ray)
			for _, c := range j.Candidates {
				fmt.Fprint(h, c.Rewound)
			}
		})
		return func() {
			for c := range w.Characters() {
				var in ability.Input
				if _, err := fmt.Fscanln(lines, &in.Forward, &in.Strafe, &in.Yaw, &in.Pitch, &in.Held, &in.Pressed); err != nil {
					t.Fatal(err)
				}
				in.Forward, in.Strafe, in.Yaw, in.Pitch = in.Forward/1024, in.Strafe/1024, in.Yaw/1024, in.Pitch/1024
				c.Drive(in)
				add[components.Transform](h, c)
				add[components.Motion](h, c)
				add[components.Animation](h, c)
				add[components.Attributes](h, c)
				add[components.Tags](h, c)
				add[components.Modifiers](h, c)
				add[components.Cooldowns](h, c)
				add[components.Abilities](h, c)
				add[components.Effects](h, c)
				add[components.Combo](h, c)
			}
		}
	}})
	m, err := gametest.New(gametest.Config{Game: game, Settings: afterblow.Settings{Rewind: systems.OnDemand}})
	if err != nil {
		t.Fatal(err)
	}
	m.RunUntil(time.Minute, func() bool { return lines.Len() == 0 })
	if s := m.Stats(); s.Shots < 200 || s.ComboSteps < 10 || hits < 50 {
		t.Errorf("the recording is too tame to prove much: %d shots, %d combo steps, %d hits", s.Shots, s.ComboSteps, hits)
	}
	if got := fmt.Sprintf("%x", h.Sum(nil)); got != digest {
		t.Errorf("the digest is %s, want %s", got, digest)
	}
}
