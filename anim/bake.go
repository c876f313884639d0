package anim

import (
	"errors"
	"slices"

	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/base/pose"
)

// eachSection visits every section, with the numbers that name it in a State.
func (r *Rig) eachSection(visit func(s *section, number, index uint8)) {
	for m := range r.montages {
		for i := range r.montages[m].sections {
			visit(&r.montages[m].sections[i], uint8(m+1), uint8(i))
		}
	}
}

// pathSizes returns how many numbers a section's two paths hold.
func (r *Rig) pathSizes(s *section) (root, sockets int) {
	if s.rootMotion {
		root = 2 * s.points()
	}
	return root, 6 * len(r.sockets) * s.points()
}

// bakedSize returns the length of Rig.baked, and the number of points on all paths.
func (r *Rig) bakedSize() (size, points int64) {
	r.eachSection(func(s *section, _, _ uint8) {
		root, sockets := r.pathSizes(s)
		size, points = size+int64(root+sockets), points+int64(s.points())
	})
	return bakedHeader + size, points
}

// sharePaths gives each section its part of Rig.baked.
func (r *Rig) sharePaths() {
	rest := r.baked[bakedHeader:]
	r.eachSection(func(s *section, _, _ uint8) {
		root, sockets := r.pathSizes(s)
		s.rootPath, s.socketPath, rest = rest[:root], rest[root:root+sockets], rest[root+sockets:]
	})
}

// restore takes the baked tables from a file that has no clips.
func (r *Rig) restore(*Def) error {
	if size, _ := r.bakedSize(); int64(len(r.file.Baked)) != 4*size {
		return errors.New("the baked paths do not fit the montages")
	}
	r.baked = floats(r.file.Baked)
	r.sharePaths()
	return nil
}

// bake makes the clip tables, and everything that follows from them.
func (r *Rig) bake(def *Def) error {
	// Each point of a path costs a pose, so the limit on tables bounds the time that baking takes too.
	size, points := r.bakedSize()
	if 4*size > MaxTableBytes || points*int64(len(r.rest))*pose.BlockBytes > 4*MaxTableBytes {
		return errTooLarge
	}
	budget, err := r.resample(def, MaxTableBytes-4*int(size))
	if err != nil {
		return err
	}
	r.baked = make([]float32, size)
	r.sharePaths()
	r.bakeAim(def.Graph.Aim.Poses)
	r.bakeAdditive()
	e := r.NewEvaluator()
	r.measureArm(e)
	if err := r.bakeRootMotion(e, def.RootJoint, budget); err != nil {
		return err
	}
	r.eachSection(func(s *section, number, index uint8) {
		path := s.socketPath[:0]
		for i := range s.points() {
			state := State{Montage: number, Section: index, MontageTime: s.pointTime(i)}
			e.gather(r, &state, &state, 0)
			e.solve(r.shapeLinks)
			for k := range r.sockets {
				var c geom.Capsule
				e.place(&r.sockets[k], &c)
				path = append(path, c.A.X, c.A.Y, c.A.Z, c.B.X, c.B.Y, c.B.Z)
			}
		}
	})
	bounds, reach := r.bound()
	copy(r.baked, []float32{bounds.Center.X, bounds.Center.Y, bounds.Center.Z, bounds.Radius, reach})
	return nil
}

// packed shrinks a new rig's tables. What is baked has come from the exact ones, so it and the
// hash do not depend on how they are packed.
func packed(r *Rig, err error) (*Rig, error) {
	if err != nil {
		return nil, err
	}
	if r.HasClips() {
		r.measureGirths()
	}
	r.still.Pack()
	for _, c := range r.clips {
		if c.table != nil {
			c.table.Pack()
		}
	}
	return r, nil
}

// bakeRootMotion records the root's path in each section that asks, and has the section play a copy of its
// clip that stays in place.
func (r *Rig) bakeRootMotion(e *Evaluator, root, budget int) (err error) {
	copies := make(map[int]int)
	var links []pose.Link
	r.eachSection(func(s *section, _, _ uint8) {
		if !s.rootMotion || err != nil {
			return
		}
		if links == nil {
			links = r.ancestry(root)
		}
		c := r.clips[s.clip]
		for i := range s.points() {
			e.show(c.table, lerp(s.from, s.to, s.progress(s.pointTime(i))))
			e.solve(links)
			at := e.matrix(root).Column(3)
			s.rootPath[2*i], s.rootPath[2*i+1] = at.X, at.Z
		}
		if _, ok := copies[s.clip]; !ok {
			if budget -= c.table.Bytes(); budget < 0 {
				err = errTooLarge
				return
			}
			copies[s.clip] = len(r.clips)
			r.clips, r.clipNames = append(r.clips, clip{c.span, inPlace(e, *c.table, links)}), append(r.clipNames, r.clipNames[s.clip])
		}
		s.clip = copies[s.clip]
	})
	return err
}

// inPlace returns a copy of a table in which the last of the links stays over the spot where it starts.
func inPlace(e *Evaluator, table pose.Table, links []pose.Link) *pose.Table {
	table.Frames = slices.Clone(table.Frames)
	root := links[len(links)-1]
	var start geom.Vec3
	for i := range table.Times {
		e.inputs[0], e.count = pose.Input{From: table.Frame(i), To: table.Frame(i)}, 1
		e.solve(links)
		at := e.model[root.Joint+1].Column(3)
		if i == 0 {
			start = at
		}
		// Cramer's rule takes the travel into the parent's space.
		parent, travel := &e.model[root.Parent+1], geom.Vec3{X: at.X - start.X, Z: at.Z - start.Z}
		x, y, z := parent.Column(0), parent.Column(1), parent.Column(2)
		if volume := x.Dot(y.Cross(z)); volume != 0 {
			local := geom.Vec3{X: travel.Dot(y.Cross(z)), Y: travel.Dot(z.Cross(x)), Z: travel.Dot(x.Cross(y))}
			t := pose.Get(table.Frame(i), int(root.Joint))
			t.Translation = t.Translation.Sub(local.Scale(1 / volume))
			pose.Set(table.Frame(i), int(root.Joint), t)
		}
	}
	return &table
}
