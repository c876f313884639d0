// Package rules is all of Brawl that is not drawing or plumbing. Penguins skate
// on a floe, shove each other into the sea, and score while they have the
// fishing hole to themselves. The server, the browser and the tests share it.
package rules

import (
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/systems"
)

// The buttons.
const (
	Slam ability.Button = 1 << iota
	Throw
)

// The phases of a round.
const (
	Playing uint8 = iota
	Won
)

// The floe and the hole are circles about the origin. Lengths are in metres.
const (
	FloeRadius, HoleRadius      = 11, 2.2
	PenguinRadius, WalrusRadius = 0.5, 0.85

	FishToWin   = 15
	FishTime    = time.Second // alone at the hole, for each fish
	RespawnTime = 2 * time.Second
	Interval    = 5 * time.Second // between rounds
	MaxShout    = 60              // characters
)

// Rush builds from 0 to 1 while a character skates fast, and powers its next
// slam. Its owner predicts it; everyone sees it, as a warning.
type Rush struct {
	Level float32 `net:"step=1/4096"`
}

// Reach returns the radius of a slam made now.
func (r Rush) Reach() float32 { return 1.5 + float32(1.5*r.Level) }

// Catch is a player's score. It is on the player's entity, which outlives a swim.
type Catch struct{ Fish uint8 }

// Shout is what a player says, and Shouted is the server passing it on.
type (
	Shout   struct{ Text string }
	Shouted struct {
		Player ecs.ID
		Text   string
	}
)

// Game returns Brawl with a number of walruses. Only the server's number counts.
func Game(walruses int) *afterblow.Game {
	return &afterblow.Game{
		Name: "brawl", Version: "1", TickRate: 60,
		Kinds: []afterblow.Kind{
			{Name: "penguin", Movement: afterblow.Movement{Off: true, Radius: PenguinRadius}, Abilities: []string{"slam", "throw"}},
			{
				Name: "walrus", Movement: afterblow.Movement{Off: true, Radius: WalrusRadius, Solid: true},
				Abilities: []string{"charge"}, Attributes: ability.Amounts{ability.MoveSpeed: 2.5},
			},
		},
		Abilities: []ability.Def{
			{Name: "slam", Button: Slam, Cooldown: ability.Cooldown{Time: time.Second}, Do: ability.Func(slam)},
			{
				Name: "throw", Button: Throw, Repeat: true, Do: ability.Launch("snowball"),
				Cooldown: ability.Cooldown{Time: 900 * time.Millisecond},
			},
			{ // A walrus rears up first, which gives a penguin time to leave.
				Name: "charge", Button: Slam, Repeat: true, Cast: 600 * time.Millisecond, Owns: []string{"State.Rearing"},
				Cooldown: ability.Cooldown{Time: 2 * time.Second}, Do: ability.Func(slam),
			},
		},
		Projectiles: []ability.Projectile{{Name: "snowball", Speed: 16, Radius: 0.25, Life: time.Second, Impact: shove(4)}},
		Components:  []ecs.Component{ecs.Predicted[Rush]("rush").To(ecs.Everyone), ecs.Replicated[Catch]("catch")},
		Messages:    []afterblow.Message{afterblow.ToServer[Shout]("shout"), afterblow.ToClient[Shouted]("shouted")},
		Systems: []systems.System{
			{Name: "skate", Predicted: skate},
			{Name: "sea", Server: sea},
			{Name: "fishing", Server: fishing},
			{Name: "shouting", Server: shouting},
			{Name: "herd", Server: func(w *systems.World) func() { return herd(w, walruses) }},
		},
	}
}

// shove does no damage: on ice, the slide that follows is the harm.
func shove(speed float32) ability.Impact {
	return ability.Impact{Knockback: speed, KnockbackFor: 100 * time.Millisecond}
}

// slam spends the rush on a wider, harder shove of everyone around.
func slam(c ability.Context) {
	self := c.Self()
	rush := ecs.Get[Rush](self.Entities(), self.ID())
	c.Burst(ability.Burst{Radius: rush.Reach(), Impact: shove(7 + float32(9*rush.Level))}, self.Position().Add(geom.Vec3{Y: 0.9}))
	c.Cue("slam", self.Position())
	rush.Level = 0
}

// skate is the movement rule: velocity only eases towards what the player asks for.
func skate(w *systems.World) func(*systems.Character) {
	const grip, fast = 1.6, 4 // per second; metres a second
	dt := float32(w.TickTime().Seconds())
	return func(c *systems.Character) {
		rush := ecs.Get[Rush](c.Entities(), c.ID())
		if !c.Alive() {
			rush.Level = 0
			return
		}
		wish := c.Input().Heading().Scale(c.Attribute(ability.MoveSpeed))
		velocity := c.Velocity().Lerp(wish, grip*dt)
		c.Slide(velocity)
		if velocity.Len() > fast {
			rush.Level = min(1, rush.Level+dt)
		} else {
			rush.Level = max(0, rush.Level-float32(dt/4))
		}
	}
}

// shore returns a character's own place near the edge, and the yaw that faces the hole.
func shore(id ecs.ID) (geom.Vec3, float32) {
	yaw := geom.WrapAngle(float32(id) * 2.4) // the golden angle keeps any two apart
	return geom.Direction(yaw, 0).Scale(-0.7 * FloeRadius), yaw
}

// sea puts players on the floe, takes whoever slides off it, and gives them back.
func sea(w *systems.World) func() {
	w.OnRoster(func(p *systems.Player, change systems.RosterChange) {
		if change == systems.Joined {
			ecs.Set(w.Entities(), p.ID(), Catch{})
			at, yaw := shore(p.ID())
			w.SpawnCharacter(systems.Spawn{Player: p, Position: at, Yaw: yaw})
		}
	})
	return func() {
		for c := range w.Characters() {
			life := ecs.Get[components.Life](w.Entities(), c.ID())
			if !life.Dead && c.Position().Len() > FloeRadius {
				w.Hurt(systems.Damage{Target: c, Amount: c.Attribute(ability.Health), Cause: "sea"})
			} else if life.Dead && time.Duration(w.Tick()-life.DiedTick)*w.TickTime() > RespawnTime {
				c.Respawn(shore(c.ID()))
			}
		}
	}
}

// fishing is the win condition.
func fishing(w *systems.World) func() {
	var angler *systems.Player
	var since time.Duration
	return func() {
		if phase, lasted := w.Phase(); phase == Won {
			if lasted > Interval {
				newRound(w)
			}
			return
		}
		if alone := aloneAtHole(w); alone != angler || alone == nil {
			angler, since = alone, w.Elapsed()
		} else if w.Elapsed()-since >= FishTime {
			since = w.Elapsed()
			catch := ecs.Get[Catch](w.Entities(), angler.ID())
			if catch.Fish++; catch.Fish == FishToWin {
				angler = nil
				w.SetPhase(Won)
			}
		}
	}
}

func aloneAtHole(w *systems.World) (alone *systems.Player) {
	for p := range w.Players() {
		if p.Character().Position().Len() < HoleRadius {
			if alone != nil {
				return nil
			}
			alone = p
		}
	}
	return alone
}

func newRound(w *systems.World) {
	for catch := range ecs.NewQuery[struct{ *Catch }](w.Entities()).All() {
		catch.Fish = 0
	}
	for c := range w.Characters() {
		c.Respawn(shore(c.ID()))
	}
	w.SetPhase(Playing)
}

func shouting(w *systems.World) func() {
	systems.OnMessage(w, func(from *systems.Player, m Shout) {
		text := []rune(m.Text)
		systems.Send(w, nil, Shouted{from.ID(), string(text[:min(len(text), MaxShout)])})
	})
	return nil
}

// herd spawns the walruses and sends each after the nearest penguin.
func herd(w *systems.World, count int) func() {
	walruses := make([]*systems.Character, count)
	for i := range walruses {
		at := geom.Direction(float32(i)*2.4, 0).Scale(2 * HoleRadius)
		walruses[i] = w.SpawnCharacter(systems.Spawn{Kind: "walrus", Team: 1, Position: at})
	}
	return func() {
		for _, walrus := range walruses {
			var in ability.Input
			nearest := float32(2 * FloeRadius)
			for p := range w.Players() {
				if to := p.Character().Position().Sub(walrus.Position()); p.Character().Alive() && to.Len() < nearest {
					nearest, in.Forward = to.Len(), 1
					in.Yaw, _ = to.Angles()
				}
			}
			if nearest < 2.5 {
				in.Held = Slam
			}
			walrus.Drive(in)
		}
	}
}
