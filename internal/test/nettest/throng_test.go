package nettest

import (
	"fmt"
	"testing"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/systems"
)

// parade is some players who run side by side, 3 m apart, for one second.
func parade(t *testing.T, players int) (m *gametest.Match, all []*gametest.Player, characters []*systems.Character) {
	game := &afterblow.Game{Abilities: []ability.Def{
		{Name: "gun", Button: 1, Do: ability.Shot{Impact: ability.Impact{Damage: 1}}}, {Name: "aim", Button: 2, Cast: 5 * time.Second},
	}}
	m = must(gametest.New(gametest.Config{Game: game, Link: gametest.Link{RTT: 50 * ms}, Settings: afterblow.Settings{MaxPlayers: players}, OnMistake: t.Error}))
	for i := range players {
		all = append(all, must(m.Join(fmt.Sprint(i))))
	}
	for player := range m.World().Players() {
		i := len(characters)
		characters, all[i].Input.Forward = append(characters, m.World().SpawnCharacter(systems.Spawn{Player: player, Position: geom.Vec3{X: float32(3 * i)}})), 1
	}
	m.Run(time.Second)
	return m, all, characters
}

func TestAmongManyPlayersTheFarAreSentLessOftenAndHitAsDrawn(t *testing.T) {
	m, all, characters := parade(t, 65)
	lag := func(i int) time.Duration { return all[0].Frame().Character(characters[i].ID()).Lag }
	want(t, "lag at 3 m", lag(1), 0)
	between(t, "lag at 9 m", lag(3), 15*ms, 16*ms)
	between(t, "lag at 30 m", lag(10), 45*ms, 50*ms)

	// The shooter and the target leave the line, so that nobody stands between them.
	all[0].Input.Forward, all[10].Input.Forward = -1, -1
	m.Run(time.Second)
	all[0].Input.Forward, all[0].Input.Strafe = 0, 0
	m.Run(500 * ms)
	hits, edge := 0, geom.Vec3{Y: 1, Z: 0.25} // its trailing side, which a view of the wrong age would miss
	all[0].OnFrame = func(f *client.Frame) {
		all[0].Input.Yaw, all[0].Input.Pitch = f.Character(characters[10].ID()).Position.Add(edge).Sub(f.Eye).Angles()
	}
	m.World().OnDamage(func(d *systems.Damage) {
		if d.Target == characters[10] {
			hits++
		}
	})
	for range 5 {
		m.Run(100 * ms)
		all[0].Input.Pressed = 1
	}
	m.Run(300 * ms)
	want(t, "hits", hits, 5)

	all[20].Input.Yaw, _ = characters[0].Position().Sub(characters[20].Position()).Angles()
	all[20].Input.Forward, all[20].Input.Strafe, all[20].Input.Pressed = 0, 0.3, 2
	m.Run(time.Second)
	want(t, "lag of one who aims at the player", lag(20), 0)
}

func TestAllOf64PlayersAreDrawnOnTime(t *testing.T) {
	_, all, characters := parade(t, 64)
	want(t, "lag at 30 m", all[0].Frame().Character(characters[10].ID()).Lag, 0)
}
