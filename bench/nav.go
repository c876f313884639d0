package main

import (
	_ "embed"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/nav/build"
	"github.com/afterblow/afterblow/internal/nav/navmesh"
	"github.com/afterblow/afterblow/internal/nav/steer"
	"github.com/afterblow/afterblow/internal/test/routes"
	"github.com/afterblow/afterblow/level"
	"github.com/afterblow/afterblow/nav"
)

// recast is peers/recast.cc with zdm2 loaded, and a mesh for the default character.
type recast struct {
	*child
	def    level.Def
	routes []routes.Route
	// cell is the largest whole fraction of the radius at which it finds every route.
	cell float32
}

type recastAnswer struct {
	Nanoseconds, Distance float64
	Lengths               []float64
}

// defaultWalker is the default character, as nav.Build has it.
var defaultWalker = navmesh.Walker{Radius: 0.35, Height: 1.8, Step: 0.35, MinGroundY: 0.69670671, Gravity: 20, Drop: 4}

func (r *recast) say(words ...any) (answer recastAnswer, err error) {
	return answer, r.ask([]byte(strings.NewReplacer("{", "", "}", "", "[", "", "]", "").Replace(fmt.Sprintln(words...))), &answer)
}

func (r *recast) build() (recastAnswer, error) {
	return r.say("build", defaultWalker.Radius, defaultWalker.Height, defaultWalker.Step, 45.84, r.cell)
}

// withRecast compiles the peer against the system's library, and measures beside it.
func withRecast(measure func(*recast) (figure, error)) func() (figure, error) {
	return func() (f figure, err error) {
		r := new(recast)
		if r.def, r.routes, err = routes.Load("zdm2"); errors.Is(err, routes.ErrAbsent) {
			return f, skipped(err.Error())
		} else if err != nil {
			return f, err
		}
		folder, err := os.MkdirTemp("", "recast")
		if err != nil {
			return f, err
		}
		defer os.RemoveAll(folder)
		program := filepath.Join(folder, "recast")
		compile := exec.Command("c++", "-O2", "-I/usr/include/recastnavigation", "-x", "c++", "-", "-o", program, "-lRecast", "-lDetour", "-lDetourCrowd")
		compile.Stdin = strings.NewReader(recastSource)
		if out, err := compile.CombinedOutput(); err != nil {
			first, _, _ := strings.Cut(string(out), "\n")
			return f, skipped(fmt.Sprintf("it needs a C++ compiler and librecast-dev: %v %s", err, first))
		}
		if r.child, err = start(anyCore, program); err != nil {
			return f, err
		}
		defer r.stop()
		if err := r.load(); err != nil {
			return f, err
		}
		return measure(r)
	}
}

//go:embed peers/recast.cc
var recastSource string

func (r *recast) load() error {
	vertices, indices := r.def.Static.(*geom.Mesh).Triangles()
	var ends []geom.Vec3
	for _, route := range r.routes {
		ends = append(ends, route.From, route.To)
	}
	_, err := r.say("level", len(vertices), vertices, len(indices), indices)
	if err == nil {
		_, err = r.say("routes", len(r.routes), ends)
	}
	for parts := float32(1); parts <= 4 && err == nil; parts++ {
		var found recastAnswer
		r.cell = defaultWalker.Radius / parts
		if _, err = r.build(); err == nil {
			found, err = r.say("paths", 1)
		}
		if err == nil && !slices.Contains(found.Lengths, 0) {
			return nil
		}
	}
	return errors.Join(err, errors.New("no size of cell gives Detour every route"))
}

func navBuild(r *recast) (figure, error) {
	var p pairs
	for range 11 {
		theirs, err := r.build()
		if err != nil {
			return figure{}, err
		}
		runtime.GC()
		if p.add(timed(func() { _, err = build.Mesh(&r.def, defaultWalker) }), theirs.Nanoseconds); err != nil {
			return figure{}, err
		}
	}
	return noted(median(p.ratios), "%.0f ms against %.0f ms, with its cells of %.3f m", median(p.over)/1e6, median(p.under)/1e6, r.cell), nil
}

func navPath(r *recast) (figure, error) {
	mesh, err := nav.Build(r.def, afterblow.Movement{}, nav.Options{})
	if err != nil {
		return figure{}, err
	}
	q, err := nav.NewQuery(nav.NewSurface(mesh), 0, nil)
	if err != nil {
		return figure{}, err
	}
	const repeats = 100
	var p pairs
	var path nav.Path
	var length, lost float64
	for range 15 {
		theirs, err := r.say("paths", repeats)
		if err != nil {
			return figure{}, err
		}
		length = 0
		count := float64(repeats * len(r.routes))
		p.add(timed(func() {
			for range repeats {
				for _, route := range r.routes {
					if q.Path(route.From, route.To, &path) != nav.Found {
						lost++
					}
					length += float64(path.Length)
				}
			}
		})/count, theirs.Nanoseconds/count)
		length /= repeats * sum(theirs.Lengths)
	}
	if lost > 0 {
		return figure{}, errors.New("a route was not found")
	}
	return noted(median(p.ratios), "%.2f µs against %.2f µs, and %.3f of its length", median(p.over)/1e3, median(p.under)/1e3, length), nil
}

// navCrowd has each steer every walker at each step. Four targets run along paths, and the walkers are
// told where they are twice a second. Ours are moved as DetourCrowd moves its own, and that is timed too.
func navCrowd(r *recast) (figure, error) {
	const walkers, targets, speed, seconds, steps, rounds = 500, 4, 4, 0.05, 10, 60
	mesh, err := build.Mesh(&r.def, defaultWalker)
	if err != nil {
		return figure{}, err
	}
	ground, random := steer.NewGround(navmesh.NewSurface(mesh)), rand.New(rand.NewPCG(1, 2))
	filter := navmesh.Filter{Costs: mesh.Costs()}
	wander := func(from navmesh.Place, way navmesh.Point) navmesh.Place {
		return ground.Slide(from, navmesh.Flat(from.Vec3).Add(way), &filter)
	}
	var crowd steer.Crowd
	all, places, starts := make([]steer.Walker, walkers), make([]navmesh.Place, walkers), make([]geom.Vec3, walkers)
	goals, runners := make([]steer.Goal, targets), make([]navmesh.Place, targets)
	for i := range goals {
		goals[i] = steer.Goal{Ground: ground, Filter: filter, Target: uint32(i + 1)}
		runners[i], _ = ground.Nearest(r.routes[i].To, 1, &filter)
	}
	for i := range all {
		near, _ := ground.Nearest(r.routes[i%len(r.routes)].From, 1, &filter)
		places[i] = wander(near, navmesh.Point{X: random.Float32()*4 - 2, Z: random.Float32()*4 - 2})
		starts[i], all[i].Position = places[i].Vec3, places[i].Vec3
		crowd.Add(&all[i], ground, filter)
		crowd.Send(&all[i], &goals[i%targets], 0)
		all[i].Speed, all[i].Grounded = speed, true
	}
	if _, err := r.say("crowd", walkers, speed, starts); err != nil {
		return figure{}, err
	}
	var p pairs
	var theirs recastAnswer
	search := navmesh.NewSearch(ground.Surface)
	for round := range rounds {
		at := make([]geom.Vec3, targets)
		for i := range runners {
			end, _ := ground.Nearest(r.routes[(round/20+1)*targets+i].To, 1, &filter)
			search.BeginFor(runners[i], end, filter)
			search.Reach(runners[i], new(1<<30))
			corners, _ := search.Route(runners[i], nil, 1)
			runners[i] = wander(runners[i], navmesh.Flat(corners[0].Sub(runners[i].Vec3).Shorten(3*seconds*steps)))
			at[i], goals[i].Position = runners[i].Vec3, runners[i].Vec3
		}
		if theirs, err = r.say("chase", seconds, steps, targets, at); err != nil {
			return figure{}, err
		}
		p.add(timed(func() {
			for range steps {
				crowd.Tick(seconds, nav.SearchSteps)
				for i := range all {
					w := &all[i]
					crowd.Steer(w, seconds)
					w.Velocity = w.Velocity.Add(w.Heading.At(0).Scale(speed).Sub(w.Velocity).Shorten(50 * seconds))
					places[i] = wander(places[i], navmesh.Flat(w.Velocity).Scale(seconds))
					w.Position = places[i].Vec3
				}
			}
		})/steps, theirs.Nanoseconds/steps)
	}
	var distance float64
	for i := range all {
		distance += float64(all[i].Position.Sub(goals[i%targets].Position).Len()) / walkers
	}
	return noted(sum(p.over)/sum(p.under), "%.0f µs a step against %.0f µs; they end %.1f m and %.1f m from their targets", mean(p.over)/1e3, mean(p.under)/1e3, distance, theirs.Distance), nil
}
