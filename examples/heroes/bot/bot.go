// Package bot plays a hero from what its client draws, as a person would.
package bot

import (
	"math"
	"math/rand/v2"
	"time"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/examples/heroes/rules"
	"github.com/afterblow/afterblow/geom"
)

// Bot is one player's hands.
type Bot struct {
	random *rand.Rand
	// post is where it stands beside the payload, until the match's time passes restless.
	post     geom.Vec3
	restless time.Duration
}

// New returns a bot. The same seed gives the same play.
func New(seed uint64) *Bot { return &Bot{random: rand.New(rand.NewPCG(seed, 0))} }

// reach is the distance in metres within which each hero uses its Primary, and its Secondary.
var reach = map[string][2]float32{
	"sniper": {60, 15}, "rocketeer": {30, 14}, "medic": {14, 25}, "guardian": {16, 25}, "engineer": {25, 15}, "duelist": {2.5, 12},
}

// Play returns the input for the next frame.
func (b *Bot) Play(f *client.Frame) (in ability.Input) {
	if f.Self == nil || len(f.Bodies) == 0 {
		return in
	}
	me := f.Character(f.Self.ID())
	if f.Phase == rules.Result {
		return ability.Input{Yaw: me.Yaw}
	}
	if f.Elapsed >= b.restless {
		b.post = geom.Direction(b.random.Float32()*2*math.Pi, 0).Scale(2.5 + 3*b.random.Float32())
		b.restless = f.Elapsed + time.Second + time.Duration(b.random.IntN(int(time.Second)))
		in.Pressed = rules.Jump * ability.Button(b.random.IntN(2))
	}
	goal := f.Bodies[0].Position.Add(b.post)
	in.Yaw, _ = goal.Sub(me.Position).Angles()
	if other := mark(f, me); other != nil {
		way := other.Position.Add(geom.Vec3{X: b.random.Float32() - 0.5, Y: 0.9 + 0.8*b.random.Float32()}).Sub(f.Eye)
		in.Yaw, in.Pitch = way.Angles()
		for i, button := range []ability.Button{rules.Primary, rules.Secondary} {
			if way.Len() < reach[me.Kind][i] {
				in.Held, in.Pressed = in.Held|button, in.Pressed|button
			}
		}
		if me.Kind == "duelist" && way.Len() < 12 {
			goal = other.Position
		}
	}
	in.SetHeading(goal.Sub(me.Position))
	return in
}

// mark returns the nearest living enemy or, for a medic, the nearest ally who is hurt.
func mark(f *client.Frame, me *client.Character) (nearest *client.Character) {
	for i := range f.Characters {
		c, wanted := &f.Characters[i], f.Characters[i].Team != me.Team
		if me.Kind == "medic" {
			wanted = !wanted && c != me && c.Attribute(ability.Health) < 200
		}
		if wanted && !c.Has(ability.Dead) && (nearest == nil || c.Position.Sub(me.Position).Len() < nearest.Position.Sub(me.Position).Len()) {
			nearest = c
		}
	}
	return nearest
}
