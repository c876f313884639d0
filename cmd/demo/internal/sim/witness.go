package sim

import (
	"slices"
	"sync/atomic"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/cmd/demo/internal/bot"
	"github.com/afterblow/afterblow/cmd/demo/internal/level"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/systems"
)

// shotRange is that of an ability.Shot that gives none.
const shotRange = 200

// witness is a bot, and notes what its client showed it.
type witness struct {
	game    *afterblow.Game
	bot     *bot.Bot
	playing atomic.Bool
	last    ability.Input
	// screens is a ring of the latest frames.
	screens []screen
	frames  int

	watch stopwatch

	self        ecs.ID
	shots       map[act]shot
	swings      map[act][]ecs.ID
	steps       map[act]string // its own, with their sections
	sightings   map[ecs.ID][]sighting
	footings    []footing
	looks       []look
	gauges      []systems.Gauge
	regressions int
	stats       client.Stats
}

type screen struct {
	view       client.View
	characters []client.Character
	bodies     []level.Body
	level      string
}

// sighting is a step of another's combo, when it was first drawn.
type sighting struct {
	tick    uint32
	plays   uint8
	section string
}

func newWitness(config *Config, b *bot.Bot) *witness {
	return &witness{
		game: config.Game, bot: b, gauges: make([]systems.Gauge, len(config.Game.Abilities)),
		watch: stopwatch{tickRate: config.Game.TickRate, sendEvery: config.Game.SendEvery},
		// A press waits at most a tick for its command.
		screens: make([]screen, 4+2*config.FPS/config.Game.TickRate),
		shots:   map[act]shot{}, swings: map[act][]ecs.ID{}, steps: map[act]string{}, sightings: map[ecs.ID][]sighting{},
	}
}

// frame notes a frame, and returns the bot's answer to it.
func (w *witness) frame(f *client.Frame) ability.Input {
	if f.Self == nil {
		return ability.Input{}
	}
	w.self = f.Self.ID()
	for _, e := range f.Events {
		w.event(e)
	}
	w.readGauges(f.Self)
	w.watchCombos(f)
	s := &w.screens[w.frames%len(w.screens)]
	s.view, s.characters = f.View, append(s.characters[:0], f.Characters...)
	s.bodies, s.level = level.Drawn(s.bodies[:0], f), f.Level
	w.watchFeet(f, s.bodies)
	w.frames++
	playing := w.playing.Load()
	if w.game.Sight.On {
		w.lookAround(f)
	}
	if w.last = (ability.Input{Yaw: w.last.Yaw, Pitch: w.last.Pitch}); playing {
		w.last = w.bot.Play(f)
	}
	w.watch.frame(f, w.last, playing)
	return w.last
}

func (w *witness) event(e client.Event) {
	switch e := e.(type) {
	case client.Impact:
		a := act{e.Source, e.Generation, e.Index}
		if e.Predicted && e.Kind == systems.SwingAttack {
			w.swings[a] = append(w.swings[a], e.Target)
		}
		if i := slices.IndexFunc(w.screens, func(s screen) bool { return s.view == e.View }); i >= 0 && e.Predicted && e.Kind == systems.ShotAttack {
			w.shots[a] = w.test(e.Ray, &w.screens[i])
		}
	case client.Cue:
		if e.Source == w.self && e.State == client.CueStarted && w.isSection(e.Name) {
			a := act{e.Source, e.Generation, 1}
			for w.steps[a] != "" {
				a.index++
			}
			w.steps[a] = e.Name
		}
	}
}

// isSection reports whether a cue is the one that the arena starts with each
// step of a combo, which no frame rate can miss.
func (w *witness) isSection(cue string) bool {
	return slices.ContainsFunc(w.game.Abilities, func(d ability.Def) bool {
		return d.Combo != nil && slices.ContainsFunc(d.Combo.Steps, func(s ability.Step) bool { return s.Section == cue })
	})
}

// test is the shooter's own, against the hitboxes and bodies that it drew. It shares
// nothing with the framework's but the geometry.
func (w *witness) test(ray geom.Ray, drawn *screen) shot {
	s, nearest := shot{hitboxes: map[ecs.ID][]geom.Capsule{}}, float32(shotRange)
	if wall, ok := level.Named(drawn.level).Mesh().Raycast(ray, nearest); ok {
		nearest = wall.Distance
	}
	for i := range drawn.bodies {
		if d, ok := drawn.bodies[i].Raycast(ray, nearest); ok {
			nearest, s.body = d, drawn.bodies[i].ID
		}
	}
	rig := w.game.Kinds[0].Rig
	// Wide enough to hold the server's candidates even with rewind off.
	around := rig.Bounds().Center.Len() + rig.Bounds().Radius + 2
	for i := range drawn.characters {
		c := &drawn.characters[i]
		if _, near := ray.Capsule(geom.Capsule{A: c.Position, B: c.Position, Radius: around}); !near || c.ID == w.self || c.Stance == components.Down {
			continue
		}
		s.hitboxes[c.ID] = c.Hitboxes(nil)
		for j, hitbox := range s.hitboxes[c.ID] {
			if d, ok := ray.Capsule(hitbox); ok && d < nearest {
				nearest, s.target, s.body, s.hitbox = d, c.ID, 0, rig.Hitboxes()[j].Name
			}
		}
	}
	return s
}

// readGauges counts a frame on which a cooldown's time rose, unless a newer
// activation started it or a charge came back.
func (w *witness) readGauges(self *systems.Character) {
	rose := false
	for i := range w.gauges {
		was, is := w.gauges[i], self.Cooldown(w.game.Abilities[i].Name)
		newer := is.Generation != 0 && (was.Generation == 0 || int32(is.Generation-was.Generation) > 0)
		rose = rose || is.Remaining > was.Remaining && is.Charges <= was.Charges && !newer
		w.gauges[i] = is
	}
	if rose {
		w.regressions++
	}
}

func (w *witness) watchCombos(f *client.Frame) {
	for i := range f.Characters {
		c := &f.Characters[i]
		if c.ID == w.self || c.Montage != "combo" {
			continue
		}
		seen := w.sightings[c.ID]
		s := sighting{f.Moment.Tick, ecs.Get[components.Animation](f.Entities, c.ID).State.Plays, c.Section}
		// A respawn starts the count of plays again, so time tells those apart.
		if n := len(seen); n == 0 || seen[n-1].plays != s.plays || seen[n-1].section != s.section || int(s.tick-seen[n-1].tick) > 2*w.game.TickRate {
			w.sightings[c.ID] = append(seen, s)
		}
	}
}
