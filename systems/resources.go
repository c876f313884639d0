package systems

import (
	"reflect"
	"slices"

	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/base/collide"
	"github.com/afterblow/afterblow/internal/base/hook"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/sim/abilities"
	"github.com/afterblow/afterblow/internal/store"
)

// private lists the components that only this package makes. They follow the
// game's in the store, and are never sent.
var private = []reflect.Type{
	characterComponent: reflect.TypeFor[Character](), playerComponent: reflect.TypeFor[Player](),
	reflect.TypeFor[control](), reflect.TypeFor[poseCache](), reflect.TypeFor[attackers](), reflect.TypeFor[reportedTags](), reflect.TypeFor[flight](),
	reflect.TypeFor[expiry](),
}

const characterComponent, playerComponent = 0, 1

func (w *World) maskOf(types ...reflect.Type) (mask store.Mask) {
	for _, t := range types {
		mask = mask.With(w.core.Store.Index(t))
	}
	return mask
}

// resources holds the addresses of the state that built-in systems share, and
// the queries behind the handles, so that no method has to look for them.
type resources struct {
	pass     *pass
	queues   *queues
	judging  *judging
	actions  *actionStack
	damages  *damageStack
	mailbox  *mailbox
	rounding *rounding
	space    *space
	strays   *strays
	hooks    *hooks
	bodies   *bodies
	scratch  *scratch
	moves    *moveBounds

	abilities *abilities.Match

	characters *ecs.Query[struct{ *Character }]
	players    *ecs.Query[struct{ *Player }]
	identities *ecs.Query[identified]
	nodes      *ecs.Query[nodeEntity]
	// characterMask and flightMask are the private components of each.
	characterMask, flightMask store.Mask
}

// pass is one run of the systems that are for each command. A tick has up to two.
type pass struct {
	first bool
	// begun is true once this tick has taken its first commands, and over once it has run them
	// all. predicting is true inside a predicted system.
	begun, over, predicting bool
	// characters are those that have a command, in order of ID.
	characters []*Character
}

// queues is what one system leaves for a later one.
type queues struct {
	attacks []attack
	swings  []swing
	// launches is a server's. A client's go to its driver.
	launches []flight
	blows    []blow
	// placements is a server's too, and placing those that are being spawned.
	placements, placing []placement
}

// scratch is the room in which characters meet the level. Each user has its own, so
// that none disturbs another.
type scratch struct {
	// behind is what a projectile is not to meet in this tick.
	behind        []ecs.ID
	met           metLists
	crossing      []crossing
	terrain       terrain
	action, query Obstacles
	collision     Collision
	outlook       outlook
	scene         engine.Scene
	solid         collide.Solid
}

type hooks struct {
	roster   hook.List[func(*Player, RosterChange)]
	damage   hook.List[func(*Damage)]
	death    hook.List[func(Death)]
	tag      hook.List[func(*Character, string, bool)]
	trigger  hook.List[func(ecs.ID, *Character, bool)]
	judge    hook.List[func(*Judgement)]
	crush    hook.List[func(*Character, ecs.ID)]
	impact   hook.List[func(*Collision)]
	place    hook.List[func(ecs.ID, *Character)]
	interest hook.List[func(*Player, ecs.ID) float32]
	sight    hook.List[func(*Player, ecs.ID) Sighting]
}

// maxNesting bounds actions that start actions, and damage that deals damage.
const maxNesting = 16

func (w *World) makeResources() {
	e := w.Entities()
	w.resources = resources{
		pass: ecs.Resource[pass](e), queues: ecs.Resource[queues](e), judging: ecs.Resource[judging](e),
		actions: ecs.Resource[actionStack](e), damages: ecs.Resource[damageStack](e), mailbox: ecs.Resource[mailbox](e),
		rounding: ecs.Resource[rounding](e), space: ecs.Resource[space](e), strays: ecs.Resource[strays](e), hooks: ecs.Resource[hooks](e),
		bodies: ecs.Resource[bodies](e), scratch: ecs.Resource[scratch](e),
		moves: ecs.Resource[moveBounds](e), nodes: ecs.NewQuery[nodeEntity](e),

		characters: ecs.NewQuery[struct{ *Character }](e), players: ecs.NewQuery[struct{ *Player }](e),
		characterMask: w.maskOf(reflect.TypeFor[Character](), reflect.TypeFor[control](), reflect.TypeFor[poseCache](),
			reflect.TypeFor[attackers](), reflect.TypeFor[reportedTags]()),
		flightMask: w.maskOf(reflect.TypeFor[flight]()),
	}
	ecs.NewQuery[parts](e) // for store.Pin
	w.abilities = abilities.NewMatch(w.core)
	w.judging.every, w.scratch.scene.Posers = 4, w.core.Posers
	for _, r := range []*Rewind{&w.judging.rewind, &w.judging.bodies, &w.judging.query, &w.judging.acting} {
		r.w, r.walls.w, r.scene.Posers = w, w, w.core.Posers
	}
	w.scratch.terrain.w, w.scratch.action.w, w.scratch.query.w = w, w, w
	w.bodies.start(w)
	w.mailbox.types = make([]messageType, len(w.rules.Messages))
	w.rounding.start(w)
	w.space.start(w)
	w.strays.watch(w)
	if w.core.Server {
		w.reserve()
		w.watchIdentities()
	}
	w.core.Store.Queried = store.Mask{} // it is to tell of the game's own
}

// reserve makes room for a busy tick in a small match. The buffers grow by
// themselves, but would take minutes to meet their largest tick.
func (w *World) reserve() {
	const n = 16
	c, r := w.core, &w.judging.rewind
	*w.queues = queues{attacks: make([]attack, 0, n), swings: make([]swing, 0, n), launches: make([]flight, 0, n), blows: make([]blow, 0, 2*n)}
	w.damages.assists, r.found, r.store = make([]*Character, 0, n), make([]Hit, 0, n), make([]geom.Capsule, 0, n*n)
	r.entrances, w.scratch.crossing = make([]entrance, 0, n), make([]crossing, 0, n)
	w.scratch.met = metLists{all: make([][]met, 0, 2*n), free: make([]int, 0, 2*n)}
	c.Events = slices.Grow(c.Events, 2*n)
	c.Bodies, c.Refs = slices.Grow(c.Bodies, 64*n), slices.Grow(c.Refs, 2*n)
}
