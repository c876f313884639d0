// Package build finds a level's walkable surface. It works a tile at a time, so that its memory is
// small and stays in the cache:
//
//  1. raster.go files the triangles in narrow columns, as the solid spans that they make.
//  2. floors.go joins the tops of those that can be stood on, and pares them by the walker's radius.
//     steps.go finds the steps that the body cannot take.
//  3. regions.go groups the rest into regions, of which none lies above itself.
//  4. outline.go traces and straightens each region's outline.
//  5. convex.go divides that into convex faces, and sheets.go notes their heights.
//
// Then stitch.go joins the regions and tiles, and links.go finds the drops and the jumps.
package build

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/nav/navmesh"
	"github.com/afterblow/afterblow/level"
)

const (
	// tileCells is the side of a tile, without the padding that it shares with its neighbours.
	tileCells = 128
	// MaxTiles bounds the time that a build takes, and MaxAreas the names of areas.
	MaxTiles, MaxAreas = 1 << 16, 255
	none               = navmesh.None
)

// builder holds a build's settings, its result so far, and the memory that each tile reuses.
type builder struct {
	mesh *navmesh.Mesh
	// cell is a column's side, in metres, and originX and originZ the corner of the first.
	cell             float32
	originX, originZ float64
	// margin is the walker's radius in cells. A tile with its padding is side cells across.
	margin, padding, side int32
	// climb is the most that neighbours differ in height, and spread that all of a cell's do.
	height, climb, spread float32
	// bump is the height of what a round foot rolls over, whatever its shape.
	// rise is the most that a slope gains in a cell.
	bump, rise float32
	// left and top are the tile's first cell, counting its padding.
	left, top int32

	raster
	ground
	stepTests
	regions
	outlines
	sheets
	seams      []seam
	seamHeight []float32
}

// triangle has X and Z in cells, and Y in metres.
type triangle struct {
	corners  [3]geom.Vec3
	walkable bool
}

type triangleLevel interface {
	geom.Level
	Triangles() (vertices []geom.Vec3, indices []uint32)
}

// Mesh builds the surface of a level for a walker.
func Mesh(def *level.Def, w navmesh.Walker) (*navmesh.Mesh, error) {
	b := &builder{mesh: &navmesh.Mesh{Walker: w, Shafts: map[string]navmesh.Prism{}}}
	switch static := def.Static.(type) {
	case nil:
		const far = geom.MaxCoordinate
		b.mesh.Sheets = []navmesh.Sheet{{Width: 1, Depth: 1, Heights: []float32{0}}}
		b.addFace([]geom.Vec3{{X: -far, Z: -far}, {X: far, Z: -far}, {X: far, Z: far}, {X: -far, Z: far}}, 0)
	case triangleLevel:
		b.mesh.Level = static
		if err := b.tiles(static); err != nil {
			return nil, err
		}
		b.stitch()
	default:
		return nil, fmt.Errorf("it needs the level's triangles: use a geom.Mesh, or give the %T a Triangles method like that one's", static)
	}
	b.mesh.Index()
	if err := markAreas(b.mesh, def.Areas); err != nil {
		return nil, err
	}
	links, err := markedLinks(b.mesh, def)
	if err != nil {
		return nil, err
	}
	b.mesh.SetLinks(append(links, findLinks(b.mesh)...))
	return b.mesh, nil
}

func (b *builder) tiles(static triangleLevel) error {
	w := &b.mesh.Walker
	b.margin = int32(min(max(math.Ceil(float64(w.Radius/0.25)), 3), 32))
	b.cell, b.padding = w.Radius/float32(b.margin), b.margin+1
	b.side = tileCells + 2*b.padding
	rise := b.cell * float32(math.Sqrt(float64(1-w.MinGroundY*w.MinGroundY))) / w.MinGroundY
	// The controller keeps some millimetres from both the floor and the ceiling.
	const slack, skins = 0.002, 0.01
	b.height, b.climb, b.spread = max(w.Height, 2*w.Radius)+skins, max(w.Step, rise)+slack, max(w.Step+rise/2, 2*rise)+slack
	b.bump, b.rise = w.Radius*(1-w.MinGroundY), rise+slack
	b.prepareStepTests()

	triangles := b.triangles(static)
	type key struct{ x, z int32 }
	over, listed := map[key]*[]int32{}, 0
	var lastKey key
	var list *[]int32                                 // of lastKey, since one triangle is nearly always beside the last
	for _, walkable := range [...]bool{true, false} { // only a tile with some ground is built
		for i := range triangles {
			t := &triangles[i]
			if t.walkable != walkable {
				continue
			}
			p, q, r := &t.corners[0], &t.corners[1], &t.corners[2]
			tiles := func(p, q, r int32) (first, last int32) {
				return max(min(p, q, r)-b.padding, 0) / tileCells, (max(p, q, r) + b.padding) / tileCells
			}
			x0, x1 := tiles(int32(p.X), int32(q.X), int32(r.X))
			z0, z1 := tiles(int32(p.Z), int32(q.Z), int32(r.Z))
			for z := z0; z <= z1; z++ {
				for x := x0; x <= x1; x++ {
					if k := (key{x, z}); list == nil || k != lastKey {
						lastKey, list = k, over[k]
					}
					if (list != nil || walkable) && (x0 == x1 || z0 == z1 || b.covered(t, x, z) >= 0) {
						if list == nil {
							list = new([]int32)
							over[lastKey] = list
						}
						*list = append(*list, int32(i))
					}
					if listed++; len(over) > MaxTiles || listed > 64*geom.MaxTriangles {
						side := float64(tileCells * b.cell)
						return fmt.Errorf("it is too large: a walker of radius %g m may have %.1f km² of ground", w.Radius, MaxTiles*side*side/1e6)
					}
				}
			}
		}
	}
	for _, k := range slices.SortedFunc(maps.Keys(over), func(a, b key) int { return cmp.Or(cmp.Compare(a.z, b.z), cmp.Compare(a.x, b.x)) }) {
		b.left, b.top = k.x*tileCells-b.padding, k.z*tileCells-b.padding
		list := *over[k]
		if t := &triangles[list[0]]; len(list) == 1 && b.covered(t, k.x, k.z) > 0 {
			b.plain(t)
			continue
		}
		b.clearColumns()
		for _, i := range list {
			b.draw(&triangles[i])
		}
		b.findFloors()
		b.pare()
		for _, r := range b.findRegions() {
			b.outline(r)
		}
	}
	return nil
}

// triangles returns those with any area, and sets the origin.
func (b *builder) triangles(static triangleLevel) []triangle {
	vertices, indices := static.Triangles()
	var left, top float32 = geom.MaxCoordinate, geom.MaxCoordinate
	for _, i := range indices {
		left, top = lesser(left, vertices[i].X), lesser(top, vertices[i].Z)
	}
	// A wall that lay exactly between two columns would fill both.
	cell := float64(b.cell)
	b.originX, b.originZ = float64(left)-0.37*cell, float64(top)-0.37*cell
	all := make([]triangle, 0, len(indices)/3)
	for face := range slices.Chunk(indices, 3) {
		normal := vertices[face[1]].Sub(vertices[face[0]]).Cross(vertices[face[2]].Sub(vertices[face[0]]))
		if length := normal.Len(); length > 0 {
			t := triangle{walkable: max(normal.Y, -normal.Y) >= (b.mesh.Walker.MinGroundY-1e-4)*length}
			for i, v := range face {
				t.corners[i] = geom.Vec3{X: float32((float64(vertices[v].X) - b.originX) / cell), Y: vertices[v].Y, Z: float32((float64(vertices[v].Z) - b.originZ) / cell)}
			}
			all = append(all, t)
		}
	}
	return all
}

// covered returns 1 if a triangle covers all of a tile and its padding, -1 if it surely misses them, and else 0.
func (b *builder) covered(t *triangle, x, z int32) int {
	corner, side := navmesh.Point{X: float32(x*tileCells - b.padding), Z: float32(z*tileCells - b.padding)}, float32(b.side)
	all := 0
	for i := range 3 {
		from := navmesh.Flat(t.corners[i])
		along := navmesh.Flat(t.corners[(i+1)%3]).Sub(from)
		inward, inside := along.Cross(navmesh.Flat(t.corners[(i+2)%3]).Sub(from)), 0
		if max(inward, -inward) < along.Len() { // too thin to tell which side is which
			return 0
		}
		for _, offset := range [...]navmesh.Point{{}, {X: side}, {Z: side}, {X: side, Z: side}} {
			if along.Cross(corner.Add(offset).Sub(from))*inward >= 0 {
				inside++
			}
		}
		if all += inside; inside == 0 {
			return -1
		}
	}
	return all / 12
}

// plain adds a tile that is all one triangle as one face, so that a vast floor costs little.
func (b *builder) plain(t *triangle) {
	slope, low, high := t.slope(), b.padding, b.padding+tileCells
	y := func(x, z int32) float32 {
		return t.corners[0].Y + slope.Dot(navmesh.Point{X: float32(b.left + x), Z: float32(b.top + z)}.Sub(navmesh.Flat(t.corners[0])))
	}
	b.raw = b.raw[:0]
	for side, at := range [...]vertex{{x: high, z: low}, {x: high, z: high}, {x: low, z: high}, {x: low, z: low}} {
		for i := range int32(tileCells) {
			x, z := at.x+i*steps[(side+1)%4].x, at.z+i*steps[(side+1)%4].z
			b.raw = append(b.raw, vertex{x: x, z: z, y: y(x, z), open: true, kept: i == 0})
		}
	}
	sheet := navmesh.Sheet{Corner: navmesh.Flat(b.metres(low, low, 0)), PerMetre: 1 / (sheetCells * b.cell), Width: 1, Depth: 1}
	if slope != (navmesh.Point{}) {
		sheet.Width, sheet.Depth = tileCells/sheetCells, tileCells/sheetCells
	}
	for i := range sheet.Width * sheet.Depth {
		sheet.Heights = append(sheet.Heights, y(low+i%sheet.Width*sheetCells+sheetCells/2, low+i/sheet.Width*sheetCells+sheetCells/2))
	}
	b.sheet, b.layered = int32(len(b.mesh.Sheets)), b.layered[:0]
	b.mesh.Sheets, b.loops = append(b.mesh.Sheets, sheet), append(b.loops[:0], loop{0, int32(len(b.raw))})
	b.listSides()
	b.divide()
}

// metres returns the corner of one of the tile's cells.
func (b *builder) metres(x, z int32, y float32) geom.Vec3 {
	return geom.Vec3{X: float32(b.originX + float64(b.left+x)*float64(b.cell)), Y: y, Z: float32(b.originZ + float64(b.top+z)*float64(b.cell))}
}

// addFace adds one with walls all round.
func (b *builder) addFace(corners []geom.Vec3, sheet int32) {
	m := b.mesh
	first, face := int32(len(m.Edges)), int32(len(m.Faces))
	for i, at := range corners {
		m.Edges = append(m.Edges, navmesh.Edge{From: at, Next: first + int32((i+1)%len(corners)), Twin: none, Face: face})
	}
	m.Faces = append(m.Faces, navmesh.Face{Edge: first, Sheet: sheet})
}

func markAreas(m *navmesh.Mesh, areas []level.Area) error {
	if len(areas) == 0 {
		return nil
	}
	s := navmesh.NewSurface(m)
	for _, a := range areas {
		area := navmesh.Area{Name: a.Name, Cost: cmp.Or(a.Cost, 1)}
		if !(area.Cost > 0) {
			return fmt.Errorf("area %q: its Cost is %g, and must be above zero", a.Name, a.Cost)
		} else if h := a.HalfSize; !(min(h.X, h.Z) > 0 && h.Y >= 0 && h.Len()+a.Position.Len()+a.Yaw*a.Yaw < math.MaxFloat32) {
			return fmt.Errorf("area %q: it needs a finite place, and a HalfSize above zero", a.Name)
		}
		area.Cost = min(area.Cost, navmesh.Forbidden)
		if !slices.Contains(m.Areas, area) {
			if m.Areas = append(m.Areas, area); len(m.Areas) > MaxAreas {
				return errors.New("its areas have over 255 different names and costs")
			}
		}
		prism := navmesh.Around(geom.Upright(a.Position, a.Yaw), geom.Box{Min: a.HalfSize.Scale(-1), Max: a.HalfSize}, 0)
		prism.Floor, prism.Roof = prism.Floor-m.Walker.Height/4, prism.Roof+m.Walker.Height/4 // so that a flat mark on the ground counts
		s.Mark(&prism, uint8(slices.Index(m.Areas, area)+1))
	}
	m.Graph = s.Graph
	m.Index()
	return nil
}
