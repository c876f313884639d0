package main

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing/fstest"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/bench/scenes"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/game/compile"
	"github.com/afterblow/afterblow/kit"
	recorded "github.com/afterblow/afterblow/record"
)

// tool is work that is done outside a match. Its prepare makes an input of some size in a folder.
type tool struct {
	name, of string
	usual    int
	prepare  func(dir string, n int) (cost, error)
}

var tools = []tool{
	{"rig-map", "triangles", 20_000, func(dir string, n int) (cost, error) { return rigMap(dir, n, 10) }},
	{"rig-map-nodes", "bodies and spawns", 200, func(dir string, n int) (cost, error) { return rigMap(dir, 2000, n) }},
	{"rig-bake", "joints in 10 clips", 60, func(dir string, n int) (cost, error) { return rigBake(dir, n, 10) }},
	{"rig-bake-clips", "clips of 60 joints", 20, func(dir string, n int) (cost, error) { return rigBake(dir, 60, n) }},
	{"kit-load", "abilities and effects", 100, loadKit},
	{"recording-open", "seconds", 6, readRecording(func(*recorded.Reader) error { return nil })},
	{"recording-seek", "seconds, 50 seeks", 6, readRecording(func(r *recorded.Reader) (err error) {
		s, random := r.Summary(), rand.New(rand.NewPCG(1, 2))
		for i := 0; i < 50 && err == nil; i++ {
			_, err = r.Frame(history.Moment{Tick: s.First + random.Uint32N(s.Last-s.First)})
		}
		return err
	})},
	{"recording-play", "seconds", 6, readRecording(func(r *recorded.Reader) (err error) {
		s := r.Summary()
		for tick := s.First; tick < s.Last && err == nil; tick += 2 {
			_, err = r.Frame(history.Moment{Tick: tick})
			for _, failed := range r.Events(tick, tick+1) {
				err = cmp.Or(err, failed)
			}
		}
		return err
	})},
	{"recording-shots", "seconds", 6, readRecording(func(r *recorded.Reader) (err error) {
		for shot, failed := range r.Judgements(r.Summary().First, r.Summary().Last) {
			if err = cmp.Or(err, failed); err == nil {
				_, err = r.Drawn(shot)
			}
		}
		return err
	})},
}

func (t tool) measure(dir string, n int) (costs, error) {
	run, err := t.prepare(dir, n)
	least := math.Inf(1)
	for i := 0; i < 2 && err == nil; i++ {
		var took float64
		took, err = run()
		least = min(least, took)
	}
	if err != nil {
		return nil, fmt.Errorf("%s at %d: %w", t.name, n, err)
	}
	return costs{"tool ms": least / 1e6}, nil
}

// rig returns the cost of that program, which it builds once.
func rig(dir string, args ...string) (cost, error) {
	program := filepath.Join(dir, "rig.exe")
	if _, err := os.Stat(program); err != nil {
		if text, err := exec.Command("go", "build", "-o", program, "./cmd/rig").CombinedOutput(); err != nil {
			return nil, fmt.Errorf("it needs the repository's root as the present folder: %w %s", err, text)
		}
	}
	return func() (float64, error) {
		cmd := exec.Command(program, args...)
		cmd.Dir = dir
		if text, err := cmd.CombinedOutput(); err != nil {
			return 0, fmt.Errorf("%w: %s", err, text)
		}
		return float64(cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()), nil
	}, nil
}

// object is part of a glTF file.
type object = map[string]any

// model gathers a glTF file's buffer.
type model struct {
	data             []byte
	views, accessors []object
}

func (m *model) accessor(values any, count, component int, shape string) int {
	at := len(m.data)
	m.data, _ = binary.Append(m.data, binary.LittleEndian, values) // all are slices of numbers
	m.views = append(m.views, object{"buffer": 0, "byteOffset": at, "byteLength": len(m.data) - at})
	m.accessors = append(m.accessors, object{"bufferView": len(m.accessors), "componentType": component, "count": count, "type": shape})
	return len(m.accessors) - 1
}

func (m *model) write(dir string, file object, roots []int) error {
	file["asset"], file["scene"], file["scenes"] = object{"version": "2.0"}, 0, []object{{"nodes": roots}}
	file["buffers"], file["bufferViews"], file["accessors"] = []object{{"uri": "model.bin", "byteLength": len(m.data)}}, m.views, m.accessors
	text, err := json.Marshal(file)
	return errors.Join(err, os.WriteFile(filepath.Join(dir, "model.gltf"), text, 0o600), os.WriteFile(filepath.Join(dir, "model.bin"), m.data, 0o600))
}

const glFloat, glUint = 5126, 5125

func rigMap(dir string, triangles, things int) (cost, error) {
	var m model
	vertices, indices := scenes.Terrain(triangles)
	ground := object{"attributes": object{"POSITION": m.accessor(vertices, len(vertices), glFloat, "VEC3")}, "indices": m.accessor(indices, len(indices), glUint, "SCALAR")}
	nodes, roots, random := []object{{"name": "ground", "mesh": 0}}, []int{0}, rand.New(rand.NewPCG(3, 4))
	for i := range things {
		name := fmt.Sprint([]string{"body_", "spawn_", "trigger_"}[i%3], i)
		nodes, roots = append(nodes, object{"name": name, "translation": []float64{90*random.Float64() - 45, 0, 90*random.Float64() - 45}}), append(roots, i+1)
	}
	run, err := rig(dir, "map", "model.gltf")
	return run, cmp.Or(err, m.write(dir, object{"nodes": nodes, "meshes": []object{{"primitives": []object{ground}}}}, roots))
}

func rigBake(dir string, joints, clips int) (cost, error) {
	var m model
	var times, turns []float32
	for key := range 31 {
		sin, cos := math.Sincos(0.2 * math.Sin(float64(key)*math.Pi/15))
		times, turns = append(times, float32(key)/30), append(turns, float32(sin), 0, 0, float32(cos))
	}
	samplers := []object{{"input": m.accessor(times, 31, glFloat, "SCALAR"), "output": m.accessor(turns, 31, glFloat, "VEC4")}}
	var nodes, channels, animations []object
	character := "version: 1\nmodel: model.gltf\nhitboxes:\n"
	for i := range joints {
		nodes = append(nodes, object{"name": fmt.Sprint("j", i), "translation": []float64{0.02, 0.1, 0}})
		channels = append(channels, object{"sampler": 0, "target": object{"node": i, "path": "rotation"}})
		if i > 0 {
			children, _ := nodes[(i-1)/2]["children"].([]int)
			nodes[(i-1)/2]["children"] = append(children, i)
		}
		if i%4 == 0 {
			character += fmt.Sprintf("  j%d: {radius: 0.1}\n", i)
		}
	}
	character += "states: {idle: c0}\nsockets: {weapon: {joint: j9, radius: 0.1}}\nmontages:\n"
	for i := range clips {
		animations = append(animations, object{"name": fmt.Sprint("c", i), "samplers": samplers, "channels": channels})
		character += fmt.Sprintf("  m%d: {sections: {s: c%d}}\n", i, i)
	}
	run, err := rig(dir, "bake", "--force", "hero.yaml")
	return run, cmp.Or(err, m.write(dir, object{"nodes": nodes, "animations": animations}, []int{0}), os.WriteFile(filepath.Join(dir, "hero.yaml"), []byte(character), 0o600))
}

// loadKit reads a kit, and compiles it as a server does.
func loadKit(_ string, n int) (cost, error) {
	effects, abilities := []byte("version: 2\neffects:\n"), []byte("abilities:\n  gun: {template: true, button: use, cooldown: {time: 1s}}\n")
	for i := range n {
		effects = fmt.Appendf(effects, "  e%d: {duration: 2s, period: 500ms, damage: 1, grants: [State.s%d]}\n", i, i)
		abilities = fmt.Appendf(abilities, "  a%d: {extends: gun, blocked_by: [State.s%d], do: [{shot: {impact: {damage: 5, effects: [e%d]}}}, {cue: c%d}]}\n", i, i, i, i)
	}
	files := fstest.MapFS{"kit.yaml": {Data: append(effects, abilities...)}}
	return func() (took float64, err error) {
		took = timed(func() {
			var g *afterblow.Game
			if g, err = (kit.Loader{Game: &afterblow.Game{}, Buttons: map[string]ability.Button{"use": 1}}).LoadFS(files, "kit.yaml"); err == nil {
				_, err = compile.New(g)
			}
		})
		return took, err
	}, nil
}

// readRecording opens some seconds of the scene "recording" at its usual size, and reads them.
func readRecording(read func(*recorded.Reader) error) func(string, int) (cost, error) {
	return func(dir string, seconds int) (cost, error) {
		path := filepath.Join(dir, fmt.Sprint(seconds, ".rec"))
		_, err := os.Stat(path)
		if err != nil {
			err = recordScene(path, seconds)
		}
		return func() (took float64, err error) {
			took = timed(func() {
				var r *recorded.Reader
				if r, err = recorded.Open(path); err == nil {
					err = cmp.Or(read(r), r.Close())
				}
			})
			return took, err
		}, err
	}
}

func recordScene(path string, seconds int) error {
	f := featureNamed("recording")
	s, err := f.At(f.Usual)
	if err != nil {
		return err
	}
	var file bytes.Buffer
	recorder, done := recorderOf(s, &file)
	m, err := openGametest(s, recorder)
	if err == nil {
		m.Run(time.Duration(seconds)*time.Second - m.Elapsed())
	}
	return cmp.Or(err, done(), os.WriteFile(path, file.Bytes(), 0o600))
}

func featureNamed(name string) scenes.Feature {
	return scenes.All[slices.IndexFunc(scenes.All, func(f scenes.Feature) bool { return f.Name == name })]
}
