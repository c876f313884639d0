package sim

import (
	"cmp"
	"sync/atomic"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/cmd/demo/internal/bot"
	"github.com/afterblow/afterblow/cmd/demo/internal/level"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/gametest/agreement"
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
	audit   *agreement.Witness
	watch   stopwatch
	lookout lookout
	// received is the client's count of bytes as it began to play, and as it last did.
	client   func() *client.Client
	received [2]uint64

	self        ecs.ID
	shots       map[act]shot
	looks       []look
	gauges      []systems.Gauge
	regressions int
}

func newWitness(config *Config, b *bot.Bot, audit *agreement.Audit) *witness {
	w := &witness{
		game: config.Game, bot: b, gauges: make([]systems.Gauge, len(config.Game.Abilities)),
		watch: stopwatch{tickRate: config.Game.TickRate, sendEvery: config.Game.SendEvery},
		shots: map[act]shot{},
	}
	w.audit = audit.Witness(w.test)
	return w
}

// frame notes a frame, and returns the bot's answer to it.
func (w *witness) frame(f *client.Frame) ability.Input {
	if f.Self == nil {
		return ability.Input{}
	}
	w.self = f.Self.ID()
	w.audit.Frame(f)
	w.readGauges(f.Self)
	playing := w.playing.Load()
	if w.lookout.frame(f, playing); playing {
		w.received[1] = w.client().Stats().BytesReceived
		w.received[0] = cmp.Or(w.received[0], w.received[1])
	}
	if w.game.Sight.On {
		w.lookAround(f)
	}
	if w.last = (ability.Input{Yaw: w.last.Yaw, Pitch: w.last.Pitch}); playing {
		w.last = w.bot.Play(f)
	}
	w.watch.frame(f, w.last, playing)
	return w.last
}

// test is the shooter's own, against the hitboxes and bodies that it drew. It shares
// nothing with the framework's but the geometry.
func (w *witness) test(fired client.Impact, drawn *agreement.Screen) []agreement.Hit {
	ray := fired.Ray
	s, nearest := shot{hitboxes: map[ecs.ID][]geom.Capsule{}}, float32(shotRange)
	if wall, ok := level.In(w.game, drawn.Level).Mesh().Raycast(ray, nearest); ok {
		nearest = wall.Distance
	}
	for _, b := range drawn.Bodies {
		if d, ok := (*level.Body)(&b).Raycast(ray, nearest); ok {
			nearest, s.body = d, b.ID
		}
	}
	rig := w.game.Kinds[0].Rig
	// Wide enough to hold the server's candidates even with rewind off.
	around := rig.Bounds().Center.Len() + rig.Bounds().Radius + 2
	for i := range drawn.Characters {
		c := &drawn.Characters[i]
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
	if w.shots[act{fired.Source, fired.Generation, fired.Index}] = s; s.target == 0 {
		return nil
	}
	return []agreement.Hit{{Target: s.target, Hitbox: s.hitbox}}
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
