package main

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/afterblow/afterblow/bindings/internal/layout"
)

func TestBindingsAreNotStale(t *testing.T) {
	files, err := generate("../layout/layout.go")
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range files {
		if got, _ := os.ReadFile(filepath.Join("../..", name)); strings.ReplaceAll(string(got), "\r\n", "\n") != want {
			t.Errorf("bindings/%s is stale: run go generate ./bindings/...", name)
		}
	}
}

// versions has the digest of each layout that there has been.
var versions = map[int]string{1: "e9c63c4159c54abf", 2: "aa3bc61949bcd030", 3: "c09a3db637bb018a"}

func TestOffsetsAreGosAndChangeOnlyWithTheVersion(t *testing.T) {
	d, err := describe("../layout/layout.go")
	if err != nil {
		t.Fatal(err)
	}
	h := sha256.New()
	for _, r := range d.structs {
		for _, f := range r.fields {
			fmt.Fprintln(h, r.name, f.name, f.typ, f.list, f.offset)
		}
	}
	if got := fmt.Sprintf("%x", h.Sum(nil)[:8]); got != versions[layout.Version] {
		t.Errorf("the layout's digest is %s: it needs a new Version", got)
	}
	for _, typ := range []reflect.Type{reflect.TypeFor[layout.Frame](), reflect.TypeFor[layout.Input](), reflect.TypeFor[layout.Character](), reflect.TypeFor[layout.Value]()} {
		for i, f := range d.record(typ.Name()).fields {
			if want := typ.Field(i); f.offset != int(want.Offset) {
				t.Errorf("%v.%s is at %d, not %d", typ, f.name, want.Offset, f.offset)
			}
		}
	}
}
