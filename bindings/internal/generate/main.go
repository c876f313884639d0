// Generate writes the C, C# and TypeScript forms of package layout. Run it with go generate.
package main

import (
	"log"
	"os"
	"path/filepath"
)

func main() {
	files, err := generate("layout.go")
	if err != nil {
		log.Fatal(err)
	}
	for name, text := range files {
		if err := os.WriteFile(filepath.Join("../..", name), []byte(text), 0o666); err != nil {
			log.Fatal(err)
		}
	}
}

const banner = "// Code generated from bindings/internal/layout. DO NOT EDIT.\n"

// generate returns each file, by its path under bindings.
func generate(source string) (map[string]string, error) {
	d, err := describe(source)
	if err != nil {
		return nil, err
	}
	return map[string]string{"c/afterblow_layout.h": d.c(), "csharp/Afterblow/Runtime/Layout.cs": d.csharp(), "ts/src/layout.js": d.javascript()}, nil
}
