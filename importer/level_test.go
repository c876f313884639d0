package importer

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/importer/internal/model"
)

// floor has a unit square at y = 0 that faces up, in node 0. It also returns the square's primitive.
func floor() (*fixture, object) {
	f := newFixture()
	p := object{
		"attributes": object{"POSITION": f.floats("VEC3", 0, 0, 0, 0, 0, 1, 1, 0, 0, 1, 0, 1)},
		"indices":    f.accessor("SCALAR", 5123, 6, []uint16{0, 1, 2, 2, 1, 3}),
	}
	f.add("nodes", object{"name": "floor", "mesh": f.add("meshes", object{"primitives": []object{p}})})
	return f, p
}

var floors = map[string]func(f *fixture, p object){
	"indexed":  func(*fixture, object) {},
	"strip":    func(_ *fixture, p object) { p["mode"] = 5; delete(p, "indices") },
	"mode 5.0": func(_ *fixture, p object) { p["mode"] = json.RawMessage("5.0"); delete(p, "indices") },
	"fan": func(f *fixture, p object) {
		p["mode"], p["indices"] = 6, f.accessor("SCALAR", 5121, 4, []uint8{0, 1, 3, 2})
	},
	"mirrored": func(f *fixture, _ object) {
		f.at("nodes", 0)["scale"], f.at("nodes", 0)["translation"] = []int{-1, 1, 1}, []int{1, 0, 0}
	},
	"meshopt triangles": func(f *fixture, _ object) {
		f.at("accessors", 1)["bufferView"] = f.packed("TRIANGLES", "", 2, 6, slices.Concat([]byte{0xe1, 0xf0, 0x10}, make([]byte, 16)))
	},
	"meshopt indices": func(f *fixture, _ object) {
		f.at("accessors", 1)["bufferView"] = f.packed("INDICES", "", 2, 6, []byte{0xd1, 0, 4, 4, 0, 5, 9, 0, 0, 0, 0})
	},
}

func TestLevelsStopShotsWhereTheirNodesPlaceThem(t *testing.T) {
	for name, change := range floors {
		t.Run(name, func(t *testing.T) {
			f, p := floor()
			change(f, p)
			root := f.add("nodes", object{"children": []int{0}, "scale": []int{10, 10, 10}, "translation": []int{0, 2, 0}})
			f.add("nodes", object{"name": "in no scene", "mesh": 0, "scale": []int{10, 10, 10}, "translation": []int{0, 4, 0}})
			f.add("scenes", object{"nodes": []int{root}})
			mesh, err := Level(save(t, t.TempDir(), "m.glb", f.glb()))
			if err != nil {
				t.Fatal(err)
			}
			for from, want := range map[geom.Vec3]bool{{X: 1, Y: 5, Z: 2}: true, {X: 9, Y: 5, Z: 8}: true, {X: 11, Y: 5, Z: 8}: false} {
				c, hit := mesh.Raycast(geom.Ray{Origin: from, Dir: geom.Vec3{Y: -1}}, 100)
				if hit != want || hit && !near(c.Point, geom.Vec3{X: from.X, Y: 2, Z: from.Z}) {
					t.Errorf("from %v: hit is %v, at %v", from, hit, c.Point)
				}
			}
			v, indices, _ := must(model.Parse(f.glb(), "")).Triangles()
			for i := range slices.Chunk(indices, 3) {
				if v[i[1]].Sub(v[i[0]]).Cross(v[i[2]].Sub(v[i[0]])).Y <= 0 {
					t.Errorf("triangle %v faces down", i)
				}
			}
		})
	}
}

func TestALevelThatWouldHaveHolesIsRefused(t *testing.T) {
	for want, change := range map[string]func(f *fixture, p object){
		"KHR_draco_mesh_compression, which is not supported": func(f *fixture, p object) {
			p["extensions"] = object{"KHR_draco_mesh_compression": object{}}
			delete(f.at("accessors", 0), "bufferView")
		},
		"EXT_mesh_gpu_instancing": func(f *fixture, _ object) {
			f.at("nodes", 0)["extensions"] = object{"EXT_mesh_gpu_instancing": object{}}
		},
		"vertex 4 is out of range": func(f *fixture, p object) { p["indices"] = f.accessor("SCALAR", 5121, 3, []uint8{0, 1, 4}) },
		"mesh 3 is out of range":   func(f *fixture, _ object) { f.at("nodes", 0)["mesh"] = 3 },
		"EXT_mesh_primitive_restart": func(f *fixture, p object) {
			p["mode"], f.doc["extensionsRequired"] = 5, []string{"EXT_mesh_primitive_restart"}
		},
		"mode 7 is unknown": func(_ *fixture, p object) { p["mode"] = 7 },
		"no triangles":      func(_ *fixture, p object) { p["mode"] = 1 },
	} {
		f, p := floor()
		change(f, p)
		_, err := Level(save(t, t.TempDir(), "m.glb", f.glb()))
		wantError(t, err, want)
	}
}

// The two files order their triangles differently, and meshopt's has quantised positions.
func TestARealMeshoptMeshHasTheSurfaceOfItsOriginal(t *testing.T) {
	var areas [2]float64
	for k, name := range []string{"Knight.glb", "Knight.meshopt.glb"} {
		m := must(model.Open(realModel(t, name)))
		sword := slices.IndexFunc(m.Nodes, func(j anim.Joint) bool { return j.Name == "2H_Sword" })
		v, indices, err := m.Triangles()
		if err != nil {
			t.Fatal(err)
		}
		if err := m.LoadAnimation(); err != nil {
			t.Fatal(err)
		}
		inSword := map[geom.Vec3]bool{}
		for _, p := range must(m.Flesh()).Points[sword] {
			inSword[p] = true
		}
		for i := range slices.Chunk(indices, 3) {
			if inSword[v[i[0]]] && inSword[v[i[1]]] && inSword[v[i[2]]] {
				areas[k] += float64(v[i[1]].Sub(v[i[0]]).Cross(v[i[2]].Sub(v[i[0]])).Len())
			}
		}
	}
	if ratio := areas[1] / areas[0]; !(ratio > 0.999 && ratio < 1.001) {
		t.Errorf("the sword's areas are %v", areas)
	}
}
