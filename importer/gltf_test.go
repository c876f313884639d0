package importer

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"math"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/geom"
)

// tipAt returns where node 1 is at a time in the first clip.
func tipAt(t *testing.T, path string, seconds float32) geom.Vec3 {
	t.Helper()
	def, _, err := Model(path)
	if err != nil {
		t.Fatal(err)
	}
	poses := make([]anim.JointPose, len(def.Joints))
	must(anim.Build(def)).NewEvaluator().ClipPose(0, seconds, poses)
	return poses[1].Position
}

var slid = geom.Vec3{X: 0.5, Y: 1}

// traits change the slider, and say where its tip then is after a quarter of a second.
var traits = []struct {
	name   string
	change func(f *fixture)
	want   geom.Vec3
}{
	{"linear", func(*fixture) {}, slid},
	{"step", func(f *fixture) { f.animate("translation", "STEP", 0, 1) }, geom.Vec3{Y: 1}},
	{"cubic spline", func(f *fixture) {
		f.animate("translation", "CUBICSPLINE", 0, f.floats("VEC3", 9, 9, 9, 0, 0, 0, 0, 0, 1, 0, 0, 0, 2, 0, 0, 9, 9, 9))
	}, geom.Vec3{X: 0.3125, Y: 1, Z: 0.140625}},
	{"late first key", func(f *fixture) { f.animate("translation", "LINEAR", f.floats("SCALAR", 0.2, 0.4), 1) }, slid},
	{"zero-length clip", func(f *fixture) {
		f.animate("translation", "LINEAR", f.floats("SCALAR", 0), f.floats("VEC3", 0, 0, 3))
	}, geom.Vec3{Y: 1, Z: 3}},
	{"strided", func(f *fixture) {
		output := f.accessor("VEC3", 5126, 2, []float32{9, 0, 0, 0, 9, 9, 2, 0, 0})
		f.at("accessors", output)["byteOffset"], f.at("bufferViews", output)["byteStride"] = 4, 20
		f.animate("translation", "LINEAR", 0, output)
	}, slid},
	{"sparse", func(f *fixture) { sparse(f, 1) }, geom.Vec3{Y: 1, Z: 1}},
	{"sparse over zeros", func(f *fixture) { sparse(f, 1); delete(f.at("accessors", 1), "bufferView") }, geom.Vec3{Y: 1, Z: 1}},
	{"normalised shorts", func(f *fixture) { normalised(f, 5122, []int16{0, 0, 0, -32768, 0, 0}) }, geom.Vec3{X: -0.25, Y: 1}},
	{"normalised bytes", func(f *fixture) { normalised(f, 5121, []uint8{0, 0, 0, 255, 0, 0}) }, geom.Vec3{X: 0.25, Y: 1}},
	{"scaled and rotated parent", func(f *fixture) {
		f.add("nodes", object{"children": []int{0}, "scale": []int{100, 100, 100}, "rotation": []float64{0, 0, math.Sqrt2 / 2, math.Sqrt2 / 2}})
	}, geom.Vec3{X: -100, Y: 50}},
	{"mirroring matrix", func(f *fixture) {
		f.add("nodes", object{"children": []int{0}, "matrix": []int{0, 0, 2, 0, 0, 3, 0, 0, 2, 0, 0, 0, 5, 0, 0, 1}})
	}, geom.Vec3{X: 5, Y: 3, Z: 1}},
	{"parent scaled to nothing", func(f *fixture) { f.add("nodes", object{"children": []int{0}, "scale": []int{0, 0, 0}}) }, geom.Vec3{}},
	{"two skins", func(f *fixture) { f.add("skins", object{"joints": []int{1}}) }, slid},
	{"no skin", func(f *fixture) { delete(f.doc, "skins") }, slid},
	{"unnamed joints", func(f *fixture) { delete(f.at("nodes", 0), "name"); delete(f.at("nodes", 1), "name") }, slid},
	{"same-named joints", func(f *fixture) { f.at("nodes", 0)["name"] = "tip" }, slid},
	{"names that are not plain text", func(f *fixture) {
		f.at("nodes", 0)["name"], f.at("nodes", 1)["name"], f.at("animations", 0)["name"] = "null", "a: \"b\"\n\x1b[2J#\u2028é", "1e3"
	}, slid},
	{"missing image", func(f *fixture) { f.add("images", object{"uri": "absent.png"}) }, slid},
	{"mesh and texture extensions", func(f *fixture) {
		f.doc["extensionsRequired"] = []string{"KHR_draco_mesh_compression", "KHR_mesh_quantization", "KHR_texture_basisu", "KHR_materials_unlit"}
	}, slid},
	{"morph and pointer channels", func(f *fixture) {
		clip := f.at("animations", 0)
		clip["channels"] = append(clip["channels"].([]object),
			object{"sampler": 0, "target": object{"node": 1, "path": "weights"}}, object{"sampler": 0, "target": object{"node": 1, "path": "pointer"}})
	}, slid},
	{"integers as decimals and exponents", func(f *fixture) {
		f.at("nodes", 0)["children"], f.at("skins", 0)["joints"] = json.RawMessage("[1.0]"), json.RawMessage("[-0.0, 10E-1]")
		f.at("accessors", 1)["count"], f.at("accessors", 1)["componentType"] = json.RawMessage("2.000"), json.RawMessage("5.126e+3")
		f.at("nodes", 0)["name"] = `a "1.0\`
	}, slid},
	{"a later version that 2.0 can read", func(f *fixture) { f.doc["asset"] = object{"version": "2.1", "minVersion": "2.0"} }, slid},
	{"an unknown extension that is optional", func(f *fixture) { f.doc["extensionsUsed"] = []string{"ACME_bones"} }, slid},
	{"4,096 joints", func(f *fixture) { chain(f, 4096) }, slid},
	{"meshopt exponents", func(f *fixture) {
		f.at("accessors", 1)["bufferView"] = f.packed("ATTRIBUTES", "EXPONENTIAL", 12, 2, packAttributes(12, []uint32{0, 0, 0, 0xfe000008, 0, 0x02ffffff}))
	}, geom.Vec3{X: 0.5, Y: 1, Z: -1}},
	{"meshopt quaternions", func(f *fixture) {
		// A quarter turn about Z, first with W left out and then with Z.
		view := f.packed("ATTRIBUTES", "QUATERNION", 8, 2, packAttributes(8, []int16{0, 0, 2047, 2047, 2047, 0, 0, 2046}))
		f.animate("rotation", "LINEAR", 0, f.add("accessors", object{"bufferView": view, "type": "VEC4", "componentType": 5122, "normalized": true, "count": 2}))
	}, geom.Vec3{X: -1}},
}

func sparse(f *fixture, index uint16) {
	f.at("accessors", 1)["sparse"] = object{"count": 1,
		"indices": object{"bufferView": f.view([]uint16{index}), "componentType": 5123},
		"values":  object{"bufferView": f.view([]float32{0, 0, 4})}}
}

func normalised(f *fixture, component int, data any) {
	output := f.accessor("VEC3", component, 2, data)
	f.at("accessors", output)["normalized"] = true
	f.animate("translation", "LINEAR", 0, output)
}

func chain(f *fixture, length int) {
	joints := []int{0, 1}
	for i := 2; i < length; i++ {
		f.at("nodes", i-1)["children"] = []int{i}
		joints = append(joints, f.add("nodes", object{}))
	}
	f.at("skins", 0)["joints"] = joints
}

func TestModelsAreReadAsExportersWriteThem(t *testing.T) {
	for _, c := range traits {
		t.Run(c.name, func(t *testing.T) {
			f := slider()
			c.change(f)
			path := save(t, t.TempDir(), "m.glb", f.glb())
			if got := tipAt(t, path, 0.25); !near(got, c.want) {
				t.Errorf("the tip is at %v; want %v", got, c.want)
			}
			if _, err := Guess(path); err != nil {
				t.Error(err)
			}
		})
	}
}

func TestANameThatLooksLikeANumberIsKept(t *testing.T) {
	f, name := slider(), `Bone.001 "3.0" 1e2`
	f.at("nodes", 1)["name"] = name
	if def, _, err := Model(save(t, t.TempDir(), "m.glb", f.glb())); err != nil || def.Joints[1].Name != name {
		t.Errorf("got %v, %v", def.Joints, err)
	}
}

func TestBuffersMayBeEmbeddedOrBesideTheModel(t *testing.T) {
	f, dir := slider(), t.TempDir()
	if err := os.Mkdir(filepath.Join(dir, "bin"), 0o700); err != nil {
		t.Fatal(err)
	}
	f.bin = append(f.bin, 0xfb, 0xef, 0xbe, 0xff, 0xff) // so that its base64 has each of + / =
	encoded := base64.StdEncoding.EncodeToString(f.bin)
	save(t, dir, "bin/a b.bin", f.bin)
	save(t, dir, "è:#1.bin", f.bin)
	for name, data := range map[string][]byte{
		"percent-encoded":     f.json("data:application/octet-stream," + url.PathEscape(string(f.bin))),
		"escaped base64":      f.json("data:application/octet-stream;base64," + url.QueryEscape(encoded)),
		"unpadded":            f.json("data:application/octet-stream;base64," + strings.TrimRight(encoded, "=")),
		"capitals":            f.json("DATA:application/octet-stream;a=b;BASE64," + encoded),
		"reserved characters": f.json("%C3%A8%3A%231.bin"),
		"embedded":            f.embedded(),
		"byte order mark":     slices.Concat([]byte("\ufeff"), f.embedded()),
		"escaped":             f.json("./bin/a%20b.bin"),
		"backslash":           f.json(`bin\a b.bin`),
	} {
		if got := tipAt(t, save(t, dir, "m.gltf", data), 0.25); !near(got, slid) {
			t.Errorf("%s: the tip is at %v", name, got)
		}
	}
}

func TestBuffersNeverComeFromOutsideTheModelsFolder(t *testing.T) {
	f, outside := slider(), t.TempDir()
	bin, dir := save(t, outside, "a.bin", f.bin), filepath.Join(outside, "model")
	if err := os.Mkdir(dir, 0o700); err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a URL was fetched") }))
	defer server.Close()
	for _, uri := range []string{"../a.bin", "%2e%2e/a.bin", `..\a.bin`, bin, "file://" + bin, server.URL + "/a.bin"} {
		_, _, err := Model(save(t, dir, "m.gltf", f.json(uri)))
		wantError(t, err, "model's folder")
	}
	_, _, err := Model(save(t, dir, "m.gltf", f.json("absent.bin")))
	wantError(t, err, "m.gltf", "absent.bin")
	save(t, dir, "short.bin", f.bin[:9])
	_, _, err = Model(save(t, dir, "m.gltf", f.json("short.bin")))
	wantError(t, err, "truncated")
}

var faults = []struct {
	want   string
	change func(f *fixture)
}{
	{"cycle", func(f *fixture) { f.at("nodes", 1)["children"] = []int{0} }},
	{"cycle", func(f *fixture) { f.add("nodes", object{"children": []int{2}}) }},
	{"child of both", func(f *fixture) { f.add("nodes", object{"children": []int{1}}) }},
	{"node 7 is out of range", func(f *fixture) { f.at("nodes", 1)["children"] = []int{7} }},
	{"node -1 is out of range", func(f *fixture) { f.at("skins", 0)["joints"] = []int{-1} }},
	{"accessor 9 is out of range", func(f *fixture) { f.animate("translation", "LINEAR", 0, 9) }},
	{"sampler 0 is out of range", func(f *fixture) { delete(f.at("animations", 0), "samplers") }},
	{"buffer view 9 is out of range", func(f *fixture) { f.at("accessors", 1)["bufferView"] = 9 }},
	{"buffer 9 is out of range", func(f *fixture) { f.at("bufferViews", 1)["buffer"] = 9 }},
	{"out of range", func(f *fixture) { f.at("bufferViews", 1)["byteOffset"] = math.MaxInt }},
	{"out of range", func(f *fixture) { f.at("accessors", 1)["count"] = 4_000_000 }},
	{"index 2 is out of range", func(f *fixture) { sparse(f, 2) }},
	{"NaN", func(f *fixture) {
		f.animate("scale", "LINEAR", 0, f.floats("VEC3", 1, 1, 1, 1, float32(math.NaN()), 1))
	}},
	{"infinite", func(f *fixture) { f.at("nodes", 1)["translation"] = []float64{1e300, 0, 0} }},
	{"node 1: its scale has 2 numbers, not 3", func(f *fixture) { f.at("nodes", 1)["scale"] = []int{2, 2} }},
	{"its matrix has 12 numbers", func(f *fixture) { f.at("nodes", 1)["matrix"] = make([]int, 12) }},
	{"backwards", func(f *fixture) { f.animate("scale", "LINEAR", f.floats("SCALAR", 1, 0), 1) }},
	{"need 6 values", func(f *fixture) { f.animate("scale", "CUBICSPLINE", 0, 1) }},
	{`path "Translation" is unknown`, func(f *fixture) { f.animate("Translation", "LINEAR", 0, 1) }},
	{"not VEC4", func(f *fixture) { f.animate("rotation", "LINEAR", 0, 1) }},
	{`"BEZIER" is unknown`, func(f *fixture) { f.animate("scale", "BEZIER", 0, 1) }},
	{"component type 5130", func(f *fixture) { f.at("accessors", 1)["componentType"] = 5130 }},
	{"stride", func(f *fixture) { f.at("bufferViews", 1)["byteStride"] = 4 }},
	{`"ACME_bones"`, func(f *fixture) { f.doc["extensionsRequired"] = []string{"ACME_bones"} }},
	{`"ACME_mesh_warp"`, func(f *fixture) { f.doc["extensionsRequired"] = []string{"ACME_mesh_warp"} }},
	{`"ACME_flight_paths"`, func(f *fixture) { f.doc["extensionsRequired"] = []string{"ACME_flight_paths"} }},
	{`"KHR_materials_unlit2"`, func(f *fixture) { f.doc["extensionsRequired"] = []string{"KHR_materials_unlit2"} }},
	{`minVersion is "2.1"`, func(f *fixture) { f.doc["asset"] = object{"version": "2.1", "minVersion": "2.1"} }},
	{`minVersion is "2.10"`, func(f *fixture) { f.doc["asset"] = object{"version": "2.10", "minVersion": "2.10"} }},
	{`minVersion is "3.0"`, func(f *fixture) { f.doc["asset"] = object{"version": "2.0", "minVersion": "3.0"} }},
	{`version is "2.x"`, func(f *fixture) { f.doc["asset"] = object{"version": "2.x"} }},
	{"number 1.5", func(f *fixture) { f.at("accessors", 1)["count"] = 1.5 }},
	{"data URI has no comma", func(f *fixture) { f.add("buffers", object{"uri": "data:AAAA"}) }},
	{"data URI: invalid URL escape", func(f *fixture) { f.add("buffers", object{"uri": "data:,%zz"}) }},
	{"data URI: illegal base64", func(f *fixture) { f.add("buffers", object{"uri": "data:;base64,A?AA"}) }},
	{"not a glTF 2", func(f *fixture) { f.doc["asset"] = object{"version": "1.0"} }},
	{"truncated", func(f *fixture) { f.add("buffers", object{"byteLength": math.MaxInt32}) }},
	{"limit is 600 s", func(f *fixture) { f.animate("scale", "LINEAR", f.floats("SCALAR", 0, 1e8), 1) }},
	{"limit is 4194304", func(f *fixture) {
		f.at("accessors", 1)["count"] = math.MaxInt32
		delete(f.at("accessors", 1), "bufferView")
	}},
	{"limit is 65536", func(f *fixture) { f.doc["nodes"] = make([]struct{}, 70_000) }},
	{"it has 70002 nodes", func(f *fixture) { f.doc["Nodes"] = make([]struct{}, 70_000) }}, // the same key, twice
	{"limit is 4096", func(f *fixture) { f.doc["animations"] = make([]struct{}, 5000) }},
	{"cannot hold", func(f *fixture) {
		f.at("accessors", 1)["bufferView"] = f.packed("ATTRIBUTES", "", 12, 1<<24, []byte{0xa0})
	}},
	{"damaged", func(f *fixture) {
		f.at("accessors", 1)["bufferView"] = f.packed("ATTRIBUTES", "", 12, 2, packAttributes(12, make([]byte, 24))[:200])
	}},
}

func TestBrokenModelsAreRefusedBeforeMemoryIsSpentOnThem(t *testing.T) {
	for _, c := range faults {
		t.Run(c.want, func(t *testing.T) {
			f := slider()
			c.change(f)
			path := save(t, t.TempDir(), "m.glb", f.glb())
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			_, _, err := Model(path)
			runtime.ReadMemStats(&after)
			wantError(t, err, path)
			wantError(t, errors.Unwrap(err), c.want)
			if spent := after.TotalAlloc - before.TotalAlloc; spent > 4<<20 {
				t.Errorf("refusing it took %d bytes", spent)
			}
		})
	}
}

func TestASkeletonPastTheLimitIsRefused(t *testing.T) {
	f := slider()
	chain(f, anim.MaxJoints)
	_, _, err := Model(save(t, t.TempDir(), "m.glb", f.glb()))
	wantError(t, err, "the limit for a character is 8191")
}

func TestAModelCutShortAnywhereIsRefused(t *testing.T) {
	dir := t.TempDir()
	for _, whole := range [][]byte{slider().glb(), slider().embedded()} {
		for n := 4; n < len(whole); n += 7 {
			_, _, err := Model(save(t, dir, "m", whole[:n]))
			wantError(t, err, "truncated")
		}
	}
}

func TestAFileThatIsNoModelIsNamedInOneLine(t *testing.T) {
	dir := t.TempDir()
	_, err := Guess(save(t, dir, "m.fbx", bytes.Repeat([]byte("Kaydara FBX"), 9)))
	wantError(t, err, "m.fbx: not a glTF file")
	_, err = Guess(dir)
	wantError(t, err, "not a regular file")
	_, err = Guess(filepath.Join(dir, "a\nb.glb"))
	wantError(t, err, `a\nb.glb`)
	if !errors.Is(err, os.ErrNotExist) {
		t.Errorf("%v does not wrap ErrNotExist", err)
	}
}
