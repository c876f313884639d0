// Package routes reads the real levels, and their reference routes, from the folder that AFTERBLOW_LEVELS names.
package routes

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"

	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/importer"
	"github.com/afterblow/afterblow/level"
)

// Route is one that Detour found. Its length is as seen from above.
type Route struct {
	From, To geom.Vec3
	Length   float32
	Corners  []geom.Vec3
}

// ErrAbsent says that there is no folder to read.
var ErrAbsent = errors.New("it needs AFTERBLOW_LEVELS: see docs/internals/performance.md")

// Load returns the level NAME.glb, and the routes in NAME.routes.json.
func Load(name string) (def level.Def, routes []Route, err error) {
	folder := os.Getenv("AFTERBLOW_LEVELS")
	if folder == "" {
		return def, nil, ErrAbsent
	}
	data, err := os.ReadFile(filepath.Join(folder, name+".routes.json"))
	if err != nil {
		return def, nil, err
	}
	var file struct {
		Routes []struct {
			Length  float32
			Corners [][3]float32
		}
	}
	if err := json.Unmarshal(data, &file); err != nil {
		return def, nil, err
	}
	for _, r := range file.Routes {
		var corners []geom.Vec3
		for _, c := range r.Corners {
			corners = append(corners, geom.Vec3{X: c[0], Y: c[1], Z: c[2]})
		}
		routes = append(routes, Route{corners[0], corners[len(corners)-1], r.Length, corners})
	}
	def, err = importer.Map(filepath.Join(folder, name+".glb"))
	return def, routes, err
}
