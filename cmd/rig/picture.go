package main

import (
	"bytes"
	"cmp"
	"errors"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"math"
	"os"
	"slices"

	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/base/collide"
	"github.com/afterblow/afterblow/nav"
)

// canvas is a level from above, with +X to the right and +Z down.
type canvas struct {
	*image.RGBA
	corner   geom.Vec3
	perMetre float32
}

const pictureSide, pictureMargin = 1400, 20

// draw writes a picture. Ground goes from blue to yellow as it rises, and is grey where it is out of reach.
func (g *ground) draw(file string, way nav.Path) error {
	var all, reached []nav.Face
	for f := range g.mesh.Faces() {
		f.Corners = slices.Clone(f.Corners)
		all = append(all, f)
	}
	if len(all) == 0 {
		return errors.New("it has no walkable ground to draw")
	}
	for _, f := range g.reached {
		reached = append(reached, f)
	}
	if len(reached) == 0 {
		reached = all
	}
	box, heights := boxAround(all), boxAround(reached)
	size := box.Max.Sub(box.Min)
	c := canvas{corner: box.Min, perMetre: pictureSide / max(size.X, size.Z)}
	c.RGBA = image.NewRGBA(image.Rect(0, 0, int(size.X*c.perMetre)+2*pictureMargin, int(size.Z*c.perMetre)+2*pictureMargin))
	draw.Draw(c, c.Rect, image.NewUniform(color.RGBA{20, 22, 26, 255}), image.Point{}, draw.Src)
	for _, f := range all {
		c.fill(f.Corners, color.RGBA{58, 60, 66, 255})
	}
	slices.SortFunc(reached, func(a, b nav.Face) int {
		p, q := a.Corners[0], b.Corners[0]
		return cmp.Or(cmp.Compare(height(a), height(b)), cmp.Compare(p.X, q.X), cmp.Compare(p.Z, q.Z))
	})
	for _, f := range reached {
		up := (height(f) - heights.Min.Y) / max(heights.Max.Y-heights.Min.Y, 1)
		shade := color.RGBA{uint8(50 + 190*up), uint8(110 + 110*up), uint8(190 - 100*up), 255}
		if f.Area != "" {
			shade.R, shade.G = 170, shade.G/2
		}
		c.fill(f.Corners, shade)
		for i, from := range f.Corners {
			c.line(from, f.Corners[(i+1)%len(f.Corners)], 0, color.RGBA{shade.R / 4 * 3, shade.G / 4 * 3, shade.B / 4 * 3, 255})
		}
	}
	for l := range g.mesh.Links() {
		start := collide.Grow(geom.Box{Min: l.From, Max: l.From}, 0.5)
		if !slices.ContainsFunc(reached, func(f nav.Face) bool { return boxAround([]nav.Face{f}).Overlaps(start) }) {
			continue
		}
		orange := color.RGBA{255, 140, 40, 255}
		c.line(l.From, l.To, 0, orange)
		c.line(l.To, l.To, 2, orange)
	}
	for i := 1; i < len(way.Corners); i++ {
		c.line(way.Corners[i-1].Position, way.Corners[i].Position, 2, color.RGBA{240, 40, 60, 255})
	}
	for _, s := range g.def.Spawns {
		c.line(s.Position, s.Position, 6, color.RGBA{255, 255, 255, 255})
	}
	var data bytes.Buffer
	if err := png.Encode(&data, c.RGBA); err != nil {
		return err
	}
	return os.WriteFile(file, data.Bytes(), 0o666)
}

func boxAround(faces []nav.Face) geom.Box {
	box := collide.Around(faces[0].Corners[0], faces[0].Corners[0])
	for _, f := range faces {
		for _, p := range f.Corners {
			box = collide.Union(box, geom.Box{Min: p, Max: p})
		}
	}
	return box
}

func height(f nav.Face) (y float32) {
	for _, p := range f.Corners {
		y += p.Y / float32(len(f.Corners))
	}
	return y
}

func (c *canvas) pixel(p geom.Vec3) (x, y float32) {
	return (p.X-c.corner.X)*c.perMetre + pictureMargin, (p.Z-c.corner.Z)*c.perMetre + pictureMargin
}

// along visits the pixels of a line.
func (c *canvas) along(from, to geom.Vec3, visit func(x, y int)) {
	steps := min(int(to.Sub(from).Flat().Len()*c.perMetre), 4*pictureSide) + 1
	for i := range steps + 1 {
		x, y := c.pixel(from.Lerp(to, float32(i)/float32(steps)))
		visit(int(x), int(y))
	}
}

func (c *canvas) line(from, to geom.Vec3, radius int, shade color.RGBA) {
	c.along(from, to, func(x, y int) {
		draw.Draw(c.RGBA, image.Rect(x-radius, y-radius, x+radius+1, y+radius+1), image.NewUniform(shade), image.Point{}, draw.Src)
	})
}

// fill paints a convex outline.
func (c *canvas) fill(corners []geom.Vec3, shade color.RGBA) {
	rows := map[int][2]int{}
	for i, from := range corners {
		c.along(from, corners[(i+1)%len(corners)], func(x, y int) {
			ends, ok := rows[y]
			if !ok {
				ends = [2]int{math.MaxInt, math.MinInt}
			}
			rows[y] = [2]int{min(ends[0], x), max(ends[1], x)}
		})
	}
	for y, ends := range rows {
		for x := ends[0]; x <= ends[1]; x++ {
			c.SetRGBA(x, y, shade)
		}
	}
}
