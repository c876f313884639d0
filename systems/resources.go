package systems

import (
	"reflect"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/internal/base/hook"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/sim/abilities"
	"github.com/afterblow/afterblow/internal/sim/mail"
	"github.com/afterblow/afterblow/internal/sim/motion"
	"github.com/afterblow/afterblow/internal/sim/rounding"
	"github.com/afterblow/afterblow/internal/sim/scene"
	"github.com/afterblow/afterblow/internal/sim/schedule"
	"github.com/afterblow/afterblow/internal/sim/sight"
	"github.com/afterblow/afterblow/internal/store"
)

// private lists the components that only this package makes. They follow the
// game's in the store, and are never sent.
var private = []reflect.Type{
	characterComponent: reflect.TypeFor[Character](), playerComponent: reflect.TypeFor[Player](),
	reflect.TypeFor[control](), reflect.TypeFor[scene.Figure](), reflect.TypeFor[motion.Mover](), reflect.TypeFor[sight.Character](),
	reflect.TypeFor[attackers](), reflect.TypeFor[reportedTags](),
	reflect.TypeFor[scene.Expiry](),
}

const characterComponent, playerComponent = 0, 1

func maskOf(w *World, types ...reflect.Type) (mask store.Mask) {
	for _, t := range types {
		mask = mask.With(w.core.Store.Index(t))
	}
	return mask
}

// resources is the state that the handles and the built-in systems share.
type resources struct {
	scene     *scene.World
	motion    *motion.World
	abilities *abilities.Match
	fog       *sight.Fog
	rounding  *rounding.World

	input       engine.Input
	out         engine.Output
	pass        pass
	queues      Queues
	placements  Queue[placement]
	completions Queue[Completion]
	// thrown is what characters have launched since that queue was last taken.
	thrown []Flight
	// Each user of hit tests has its own, so that a hook can disturb none that is in use.
	rewinds struct{ attacks, actions, query, victim Rewind }
	// victim tests what is incoming, with the last of those.
	victim        scene.Victim
	spareIncoming []*incoming
	targets       []target
	actions       actionStack
	damages       damageStack
	mailbox       mailbox
	hooks         hooks
	scratch       scratch

	characters *ecs.Query[struct{ *Character }]
	players    *ecs.Query[struct{ *Player }]
	identities scene.Identities
	// characterMask is a character's private components.
	characterMask store.Mask
}

type pass struct {
	schedule.Pass
	// attacks counts those that the tick has queued.
	attacks int
	// targeted is true once the tick has listed its targets, and sent from its send to the next tick.
	targeted, sent bool
	// characters are those that have a command, in order of ID.
	characters []*Character
	// resting are the monsters that sit this tick out.
	resting []*Character
}

// scratch is room that would otherwise be allocated.
type scratch struct {
	query     Obstacles
	zones     scene.Obstacles
	collision Collision
	judgement Judgement
	riders    engine.Scene
	effects   []string
	hit       [1]ability.Hit
	// judged is the attacker's, while OnJudge hooks run.
	judged scene.View
}

type hooks struct {
	complete hook.List[func(Completion)]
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

func (r *resources) start(w *World) {
	core, e := w.core, w.Entities()
	r.scene, r.abilities = scene.New(core), abilities.NewMatch(core)
	r.fog = sight.New(core, r.scene)
	r.abilities.Watch(func(id ecs.ID) *abilities.Machine {
		if c := w.Character(id); c != nil {
			return &c.abilities
		}
		return nil
	})
	r.scene.HasTag = r.abilities.HasTag
	r.motion, r.scratch.riders.Posers = motion.New(core, r.scene), core.Posers
	for _, each := range []*Rewind{&r.rewinds.attacks, &r.rewinds.actions, &r.rewinds.query, &r.rewinds.victim} {
		each.w, each.tests = w, scene.NewRewind(r.scene)
	}
	r.victim.Rewind = r.rewinds.victim.tests
	r.characters, r.players = ecs.NewQuery[struct{ *Character }](e), ecs.NewQuery[struct{ *Player }](e)
	r.characterMask = maskOf(w, private...).Without(maskOf(w, reflect.TypeFor[Player](), reflect.TypeFor[scene.Expiry]()))
	ecs.NewQuery[parts](e) // for store.Pin
	r.mailbox = mailbox{make([]messageType, len(w.rules.Messages)), mail.Outbox{Core: core, Out: &r.out}}
	r.rounding = rounding.New(core, r.scene)
	r.actions.Core, r.actions.Scene = core, r.scene
	if core.Server {
		// The buffers grow by themselves, but would take minutes to meet their largest tick.
		const n = 16
		r.queues.Attacks.reserve(n)
		r.queues.Swings.reserve(n / 2)
		r.queues.Launches.reserve(n / 2)
		r.queues.Launches.taking, r.thrown = w.endLost, make([]Flight, 0, n/2)
		r.queues.Blows.reserve(2 * n)
		r.queues.Arrivals.reserve(n / 8)
		r.queues.Arrivals.taking = func(all []Arrival) {
			for i := range all {
				all[i].Flight.arrival.tick = core.Tick // one from the cap has come a tick early
			}
		}
		r.targets = make([]target, 0, n)
		w.reserveIncoming()
		r.damages.assists = make([]*Character, 0, n)
		r.out = engine.Output{Events: make([]engine.Event, 0, 2*n), Bodies: make([]byte, 0, 64*n), Refs: make([]ecs.ID, 0, 2*n)}
		r.identities.Start(r.scene)
	}
	core.Store.Asked, core.Store.Queried = store.Mask{}, store.Mask{} // they are to tell of the game's own
}
