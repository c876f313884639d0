package importer

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/geom"
)

type object = map[string]any

// fixture is a glTF file under construction.
type fixture struct {
	doc object
	bin []byte
}

func newFixture() *fixture { return &fixture{doc: object{"asset": object{"version": "2.0"}}} }

func (f *fixture) add(list string, o object) int {
	old, _ := f.doc[list].([]object)
	f.doc[list] = append(old, o)
	return len(old)
}

func (f *fixture) at(list string, i int) object { return f.doc[list].([]object)[i] }

func (f *fixture) view(data any) int {
	start := len(f.bin)
	f.bin = must(binary.Append(f.bin, binary.LittleEndian, data))
	view := f.add("bufferViews", object{"buffer": 0, "byteOffset": start, "byteLength": len(f.bin) - start})
	f.bin = append(f.bin, make([]byte, -len(f.bin)&3)...)
	return view
}

func (f *fixture) accessor(kind string, component, count int, data any) int {
	return f.add("accessors", object{"bufferView": f.view(data), "type": kind, "componentType": component, "count": count})
}

func (f *fixture) floats(kind string, values ...float32) int {
	return f.accessor(kind, 5126, len(values)/map[string]int{"SCALAR": 1, "VEC3": 3, "VEC4": 4, "MAT4": 16}[kind], values)
}

// packed adds a view that holds a meshopt stream.
func (f *fixture) packed(mode, filter string, stride, count int, stream []byte) int {
	view := f.view(stream)
	v := f.at("bufferViews", view)
	v["extensions"] = object{"EXT_meshopt_compression": object{"buffer": 0, "byteOffset": v["byteOffset"],
		"byteLength": len(stream), "byteStride": stride, "count": count, "mode": mode, "filter": filter}}
	v["buffer"], v["byteOffset"], v["byteLength"] = 1, 0, stride*count
	f.doc["extensionsRequired"] = []string{"EXT_meshopt_compression"}
	return view
}

// packAttributes encodes up to 16 elements with whole-byte deltas.
func packAttributes(stride int, elements any) []byte {
	data, stream := must(binary.Append(nil, binary.LittleEndian, elements)), []byte{0xa0}
	for lane := range stride {
		var deltas [16]byte
		for i := 1; i < len(data)/stride; i++ {
			d := int8(data[i*stride+lane] - data[(i-1)*stride+lane])
			deltas[i] = byte(d<<1 ^ d>>7)
		}
		stream = append(append(stream, 3), deltas[:]...)
	}
	return slices.Concat(stream, make([]byte, 32-stride), data[:stride])
}

// animate replaces the clips with one that moves node 0.
func (f *fixture) animate(path, interpolation string, input, output int) {
	f.doc["animations"] = []object{{
		"channels": []object{{"sampler": 0, "target": object{"node": 0, "path": path}}},
		"samplers": []object{{"input": input, "output": output, "interpolation": interpolation}},
	}}
}

// slider has a joint that slides from x = 0 to x = 2 in a second, and a child 1 above it. Accessor 0
// holds the times and accessor 1 the places.
func slider() *fixture {
	f := newFixture()
	f.add("nodes", object{"name": "base", "children": []int{1}})
	f.add("nodes", object{"name": "tip", "translation": []int{0, 1, 0}})
	f.add("skins", object{"joints": []int{0, 1}})
	f.animate("translation", "LINEAR", f.floats("SCALAR", 0, 1), f.floats("VEC3", 0, 0, 0, 2, 0, 0))
	return f
}

func (f *fixture) json(uri string) []byte {
	if _, set := f.doc["buffers"]; !set {
		f.add("buffers", object{"byteLength": len(f.bin), "uri": uri})
		f.add("buffers", object{"byteLength": 1 << 10}) // meshopt's placeholder
		defer delete(f.doc, "buffers")
	}
	return must(json.Marshal(f.doc))
}

func (f *fixture) embedded() []byte {
	return f.json("data:application/gltf-buffer;base64," + base64.StdEncoding.EncodeToString(f.bin))
}

func (f *fixture) glb() []byte { return glb(f.json(""), f.bin) }

func glb(text, bin []byte) []byte {
	text = slices.Concat(text, bytes.Repeat([]byte(" "), -len(text)&3))
	size := func(n int) []byte { return binary.LittleEndian.AppendUint32(nil, uint32(n)) }
	return slices.Concat([]byte("glTF"), size(2), size(28+len(text)+len(bin)),
		size(len(text)), []byte("JSON"), text, size(len(bin)), []byte("BIN\x00"), bin)
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func save(t testing.TB, dir, name string, data []byte) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func realModel(t *testing.T, name string) string {
	dir := os.Getenv("AFTERBLOW_RIGS")
	if dir == "" {
		t.Skip("set AFTERBLOW_RIGS to a folder of real models to run this test")
	}
	return filepath.Join(dir, name)
}

func near(a, b geom.Vec3) bool { return a.Sub(b).Len() < 2e-3 }

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("no error; want one with %q", parts)
	}
	for _, part := range parts {
		if !strings.Contains(err.Error(), part) || strings.ContainsAny(err.Error(), "\n\r\x1b") {
			t.Errorf("got %q; want one line with %q", err, part)
		}
	}
}

func hitboxes(rig *anim.Rig, s anim.State) map[string]geom.Capsule {
	capsules, named := make([]geom.Capsule, len(rig.Hitboxes())), map[string]geom.Capsule{}
	rig.NewEvaluator().Hitboxes(&s, &s, 0, capsules)
	for i, h := range rig.Hitboxes() {
		named[h.Name] = capsules[i]
	}
	return named
}
