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
}

// ErrAbsent says that there is no folder to read.
var ErrAbsent = errors.New("it needs AFTERBLOW_LEVELS: see docs/performance.md")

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
		from, to := r.Corners[0], r.Corners[len(r.Corners)-1]
		routes = append(routes, Route{geom.Vec3{X: from[0], Y: from[1], Z: from[2]}, geom.Vec3{X: to[0], Y: to[1], Z: to[2]}, r.Length})
	}
	def, err = importer.Map(filepath.Join(folder, name+".glb"))
	return def, routes, err
}
