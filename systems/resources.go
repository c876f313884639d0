package systems

import (
	"reflect"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/sim/abilities"
	"github.com/afterblow/afterblow/internal/sim/actor"
	"github.com/afterblow/afterblow/internal/sim/incoming"
	"github.com/afterblow/afterblow/internal/sim/mail"
	"github.com/afterblow/afterblow/internal/sim/scene"
	"github.com/afterblow/afterblow/internal/sim/step"
	"github.com/afterblow/afterblow/internal/store"
)

// private lists the components that only this package makes. They follow the
// game's in the store, and are never sent.
var private = []reflect.Type{characterComponent: reflect.TypeFor[Character](), playerComponent: reflect.TypeFor[Player](), reflect.TypeFor[reportedTags]()}

const characterComponent, playerComponent = 0, 1

// resources is the state that the handles and the built-in systems share.
type resources struct {
	actors   *actor.World
	scene    *scene.World // the actors'
	runner   *step.Runner
	incoming *incoming.World[waiting]

	pass        pass
	queues      Queues
	completions Queue[Completion]
	// thrown is what characters have launched since that queue was last taken.
	thrown []Flight
	// Each user of hit tests has its own, so that a hook can disturb none that is in use.
	rewinds struct{ attacks, actions, query, victim Rewind }
	targets []target
	actions actionStack
	damages damageStack
	mailbox *mail.Box
	hooks   hooks
	scratch scratch

	characters *ecs.Query[struct{ *Character }]
	players    *ecs.Query[struct{ *Player }]
	// characterMask is those of the private components that a character has.
	characterMask store.Mask
}

type pass struct {
	// attacks counts those that the tick has queued.
	attacks int
	// targeted is the step that has listed the targets.
	targeted uint64
	// characters are those that have a command, in order of ID.
	characters []*Character
	// resting are the monsters that sit this tick out.
	resting []*Character
}

// scratch is room that would otherwise be allocated.
type scratch struct {
	query     Obstacles
	collision Collision
	judgement Judgement
	riders    engine.Scene
	hit       [1]ability.Hit
	// judged is the attacker's, while OnJudge hooks run.
	judged scene.View
}

// maxNesting bounds actions that start actions, and damage that deals damage.
const maxNesting = 16

func (r *resources) start(w *World) {
	core, e := w.core, w.Entities()
	r.scene, r.actions.World.World, r.scratch.riders.Posers = r.actors.Scene, r.actors, core.Posers
	r.actors.Abilities.Watch(func(id ecs.ID) *abilities.Machine {
		if c := w.Character(id); c != nil {
			return &c.actor.Abilities
		}
		return nil
	})
	for _, each := range []*Rewind{&r.rewinds.attacks, &r.rewinds.actions, &r.rewinds.query, &r.rewinds.victim} {
		each.w, each.tests = w, scene.NewRewind(r.scene)
	}
	r.incoming = incoming.New[waiting](r.actors, r.rewinds.victim.tests, (*incomingHost)(w))
	r.characters, r.players = ecs.NewQuery[struct{ *Character }](e), ecs.NewQuery[struct{ *Player }](e)
	r.characterMask = actor.MaskOf(core, reflect.TypeFor[Character](), reflect.TypeFor[reportedTags]())
	r.mailbox = mail.New(r.actors)
	if core.Server {
		// The buffers grow by themselves, but would take minutes to meet their largest tick.
		const n = 16
		r.queues.Attacks.reserve(n)
		r.queues.Swings.reserve(n / 2)
		r.queues.Launches.reserve(n / 2)
		r.queues.Launches.taking, r.thrown = func(all []Flight) { endLost(w, all) }, make([]Flight, 0, n/2)
		r.queues.Blows.reserve(2 * n)
		r.queues.Arrivals.reserve(n / 8)
		r.queues.Arrivals.taking = func(all []Arrival) {
			for i := range all {
				all[i].Flight.arrival.Tick = core.Tick // one from the cap has come a tick early
			}
		}
		r.targets = make([]target, 0, n)
		r.damages.assists = make([]*Character, 0, n)
	}
}
