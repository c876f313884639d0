package importer

import (
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/importer/internal/character"
	"github.com/afterblow/afterblow/importer/internal/model"
)

func checkOneLine(t *testing.T, err error) {
	if err != nil && strings.ContainsFunc(err.Error(), func(r rune) bool { return !strconv.IsPrint(r) }) {
		t.Errorf("the error %q is not one line of text", err)
	}
}

// FuzzModel takes the chunks apart, so that a change of length does not just break the GLB header.
// Without a binary chunk, the text is the whole file.
func FuzzModel(f *testing.F) {
	add := func(x *fixture) {
		if text := x.json(""); len(text) < 4096 {
			f.Add(text, x.bin)
		}
	}
	for _, c := range traits {
		x := slider()
		c.change(x)
		add(x)
	}
	for _, change := range floors {
		x, p := floor()
		change(x, p)
		add(x)
	}
	add(skinned())
	f.Add(slider().glb(), []byte{})
	f.Add(must(os.ReadFile("testdata/dummy.gltf")), []byte{})
	f.Fuzz(func(t *testing.T, data, bin []byte) {
		if len(bin) > 0 {
			data = glb(data, bin)
		}
		m, err := model.Parse(data, "")
		if checkOneLine(t, err); err != nil {
			return
		}
		vertices, indices, err := m.Triangles()
		if err == nil {
			_, err = geom.NewMesh(vertices, indices)
		}
		checkOneLine(t, err)
		if err = m.LoadAnimation(); err == nil {
			_, err = draft(m)
		}
		checkOneLine(t, err)
	})
}

func FuzzCharacter(f *testing.F) {
	f.Add(must(os.ReadFile("testdata/version1.yaml")))
	f.Add(must(Guess("testdata/dummy.gltf")).File("testdata"))
	f.Add([]byte("version: 1\nstates: {a: &x {clip: Idle}, b: *x}\nhitboxes: {Head: {radius: 1}}\n"))
	m := must(openAnimated("testdata/dummy.gltf"))
	f.Fuzz(func(t *testing.T, text []byte) {
		file, err := character.Parse(text)
		if err == nil {
			_, err = build(file, m)
		}
		checkOneLine(t, err)
	})
}
