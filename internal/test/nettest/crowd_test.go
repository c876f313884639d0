package nettest

import (
	"slices"
	"testing"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/host/match"
	"github.com/afterblow/afterblow/systems"
	"github.com/afterblow/afterblow/transport"
)

// throng is a player at the origin, and forty monsters who run past in lanes 2 m apart.
func throng(t *testing.T, link gametest.Link, extra ...systems.System) (*gametest.Match, *gametest.Player, []*systems.Character) {
	game := &afterblow.Game{TickRate: 60, Systems: extra, Abilities: []ability.Def{
		{Name: "shout", Button: 1, Do: ability.Cue("shout")}, {Name: "aim", Button: 2, Cast: 5 * time.Second},
	}}
	m, err := gametest.New(gametest.Config{Game: game, Link: link, Seed: 1, OnMistake: t.Error})
	if err != nil {
		t.Fatal(err)
	}
	p, err := m.Join("ann")
	if err != nil {
		t.Fatal(err)
	}
	for player := range m.World().Players() {
		m.World().SpawnCharacter(systems.Spawn{Player: player})
	}
	var all []*systems.Character
	for i := range 40 {
		all = append(all, m.World().SpawnCharacter(systems.Spawn{Position: geom.Vec3{X: float32(2 * (i + 2)), Z: -12}}))
		all[i].Drive(ability.Input{Forward: 0.5})
	}
	m.Run(2 * time.Second)
	return m, p, all
}

func TestFarMonstersMoveSeldomAndAsFarAndKeepTheGamesRules(t *testing.T) {
	commands := map[ecs.ID]int{}
	m, _, all := throng(t, gametest.Link{}, systems.System{Name: "count", Predicted: func(*systems.World) func(*systems.Character) {
		return func(c *systems.Character) { commands[c.ID()]++ }
	}})
	far, moves := all[39], 0
	from, last := far.Position(), far.Position()
	clear(commands)
	m.RunUntil(2*time.Second, func() bool {
		if far.Position() != last {
			moves, last = moves+1, far.Position()
		}
		return false
	})
	between(t, "moves in two seconds", moves, 29, 31)
	between(t, "metres", last.Sub(from).Len(), 5.75, 6.25)
	between(t, "runs of the game's predicted system", commands[far.ID()], 119, 122)
}

func TestACrowdIsDrawnSmoothlyAtAnyDistance(t *testing.T) {
	for _, link := range []gametest.Link{{}, {RTT: 150 * ms, Loss: 0.05}} {
		m, p, all := throng(t, link)
		last, frames, jerks := map[ecs.ID]geom.Vec3{}, 0, 0
		p.OnFrame = func(f *client.Frame) {
			for _, c := range all {
				at := f.Character(c.ID()).Position
				if was, drawn := last[c.ID()]; drawn {
					if frames++; at.Z-was.Z < 0.02 || at.Z-was.Z > 0.11 { // a frame's share is 0.05, and twice that as it catches up
						jerks++
					}
				}
				last[c.ID()] = at
			}
		}
		m.Run(4 * time.Second)
		between(t, "lag of a near one", p.Frame().Character(all[1].ID()).Lag, 0, 35*ms)
		m.Run(16 * time.Second) // in which some fall from each rate to the next
		between(t, "share of frames in which a monster stood or leapt", float64(jerks)/float64(frames), 0, link.Loss/5)
		between(t, "lag of a far one", p.Frame().Character(all[39].ID()).Lag, 100*ms, 270*ms)
	}
}

func TestAFarMonstersCueWaitsUntilItIsDrawnThere(t *testing.T) {
	m, p, all := throng(t, gametest.Link{RTT: 50 * ms})
	far, heard := all[39], 0
	p.OnFrame = func(f *client.Frame) {
		for _, e := range f.Events {
			if cue, ok := e.(client.Cue); ok {
				heard++
				after := f.Moment.Since(history.Moment{Tick: cue.Tick}) - float32(f.Character(far.ID()).Lag.Seconds()*60)
				between(t, "ticks from the cue to where its source is drawn", after, 0, 3)
			}
		}
	}
	far.Drive(ability.Input{Forward: 0.5, Pressed: 1})
	m.Run(time.Second)
	want(t, "cues", heard, 1)
}

func TestAFarMonsterThatAimsAtThePlayerIsDrawnOnTime(t *testing.T) {
	m, p, all := throng(t, gametest.Link{RTT: 50 * ms})
	yaw, _ := all[39].Position().Scale(-1).Angles()
	all[39].Drive(ability.Input{Forward: 0.5, Yaw: yaw, Pressed: 2})
	all[38].Drive(ability.Input{Forward: 0.5, Pressed: 2})
	m.Run(time.Second)
	want(t, "lag of the one that aims at the player", p.Frame().Character(all[39].ID()).Lag, 0)
	between(t, "lag of one that aims elsewhere", p.Frame().Character(all[38].ID()).Lag, 200*ms, 270*ms)
}

func TestANarrowLinkIsNotFloodedForACrowd(t *testing.T) {
	m, p, all := throng(t, gametest.Link{RTT: 50 * ms})
	for i := range 260 {
		all = append(all, m.World().SpawnCharacter(systems.Spawn{Position: geom.Vec3{X: float32(i%16 - 8), Z: float32(i/16 - 8)}}))
	}
	p.SetLink(gametest.Link{RTT: 50 * ms, BytesPerSecond: 12_000})
	var worst time.Duration
	for step := range 100 {
		for i, c := range all {
			c.Drive(ability.Input{Forward: 1, Yaw: float32(step + i)})
		}
		if m.Run(100 * ms); step > 40 {
			worst = max(worst, p.Client().Stats().RTT)
		}
	}
	between(t, "the longest round trip", worst, 50*ms, 300*ms)
}

func TestSolidCharactersPassThoseOfSomeLayersAndTheirAllies(t *testing.T) {
	game := &afterblow.Game{Kinds: []afterblow.Kind{
		{Name: "hero", Movement: afterblow.Movement{Solid: true, PassesAllies: true, Passes: []string{"small"}}},
		{Name: "rat", Movement: afterblow.Movement{Solid: true, Layer: "small"}},
	}}
	for _, c := range []struct {
		walker, other string
		team          uint8
		passes        bool
	}{{"hero", "hero", 1, true}, {"hero", "hero", 2, false}, {"hero", "rat", 2, true}, {"rat", "hero", 2, true}, {"rat", "rat", 1, false}} {
		m, err := gametest.New(gametest.Config{Game: game, Link: gametest.Link{RTT: 100 * ms}, OnMistake: t.Error})
		if err != nil {
			t.Fatal(err)
		}
		p, _ := m.Join("ann")
		for player := range m.World().Players() {
			player.SetTeam(1)
			m.World().SpawnCharacter(systems.Spawn{Player: player, Kind: c.walker})
		}
		m.World().SpawnCharacter(systems.Spawn{Kind: c.other, Team: c.team, Position: geom.Vec3{Z: 2}})
		m.Run(time.Second)
		before := p.Client().Stats().Corrections
		p.Input.Forward = 1
		m.Run(time.Second)
		if passed := p.Character().Position().Z > 3; passed != c.passes || p.Client().Stats().Corrections != before {
			t.Errorf("%+v: it is at %v, after %d corrections", c, p.Character().Position(), p.Client().Stats().Corrections-before)
		}
	}
	game.Kinds[0].Movement.Passes = []string{"smal"}
	if _, err := gametest.New(gametest.Config{Game: game}); err == nil {
		t.Error("a kind may pass a layer that no kind has")
	}
}

func TestASolidPlayerIsStoppedByOneWhoHasGoneForAsLongAsItIsDrawn(t *testing.T) {
	m := must(gametest.New(gametest.Config{
		Game: &afterblow.Game{Kinds: []afterblow.Kind{{Name: "solid", Movement: afterblow.Movement{Solid: true}}}}, Link: gametest.Link{RTT: 200 * ms},
	}))
	p, w := must(m.Join("ann")), m.World()
	own := w.SpawnCharacter(systems.Spawn{Player: slices.Collect(w.Players())[0]})
	post := w.SpawnCharacter(systems.Spawn{Position: geom.Vec3{Z: 2}})
	m.Run(time.Second)
	p.Input.Forward = 1
	m.Run(time.Second)
	between(t, "where it has stopped", own.Position().Z, 1, 1.5)
	before := len(m.Mispredictions())
	w.Entities().Despawn(post.ID())
	m.Run(time.Second)
	between(t, "where it has got to", own.Position().Z, 4, 7)
	want(t, "mispredictions", len(m.Mispredictions()), before)
}

func TestAFarMonsterThatComesIntoViewIsNotLateByALostUpdate(t *testing.T) {
	r := newRig(t, newGame(60), match.Config{})
	p, w := r.join("ann", transport.Link{RTT: 50 * ms}), r.World()
	for i := range 40 {
		w.SpawnCharacter(systems.Spawn{Position: geom.Vec3{X: float32(i), Z: 60}})
	}
	for i := range 5 {
		r.Advance(510 * ms)
		lose := 2
		p.far.Filter = func(how transport.Delivery, _ []byte) bool {
			if how != transport.Ordered {
				lose--
			}
			return how != transport.Ordered && lose >= 0
		}
		c := w.SpawnCharacter(systems.Spawn{Position: geom.Vec3{X: float32(i), Z: 70}})
		prop := w.Entities().Spawn()
		ecs.Set(w.Entities(), prop, components.Transform{})
		for frames := 0; frames < 60 && !p.frame.Entities.Exists(prop); frames++ {
			r.Advance(10 * ms)
		}
		want(t, "it is drawn as soon as a prop that came with it", p.frame.Character(c.ID()) != nil, true)
	}
}

func TestAFarMonsterComesIntoViewThoughTheNearOutrunTheLink(t *testing.T) {
	m, p, _ := throng(t, gametest.Link{RTT: 150 * ms, Loss: 0.05})
	w := m.World()
	var mob []*systems.Character
	for i := range 470 {
		mob = append(mob, w.SpawnCharacter(systems.Spawn{Position: geom.Vec3{X: float32(i%20 - 10), Z: float32(i/20 - 7)}}))
	}
	mill := func() bool {
		for i, c := range mob {
			c.Drive(ability.Input{Forward: 1, Yaw: float32((int(w.Tick())*(i%5+2)+i*9)%128)/20 - 3.2})
		}
		return false
	}
	m.RunUntil(2*time.Second, mill)
	for i := range 10 {
		far, tick := w.SpawnCharacter(systems.Spawn{Position: geom.Vec3{X: float32(i), Z: 50}}), w.Tick()
		m.RunUntil(2*time.Second, func() bool { return mill() || p.Frame().Character(far.ID()) != nil })
		between(t, "ticks by which it is drawn late", history.Since(p.Frame().Moment.Tick, tick), 0, 45)
	}
}
