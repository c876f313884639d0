package systems_test

import (
	"fmt"
	"log"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/systems"
)

func senses(w *systems.World) func() {
	w.OnSight(func(viewer *systems.Player, id ecs.ID) systems.Sighting {
		enemy, own := w.Character(id), viewer.Character()
		switch {
		case enemy == nil || own == nil:
		case enemy.Has("Scanned"), enemy.Has("Loud") && enemy.Position().Sub(own.Position()).Len() < 15:
			return systems.Revealed
		case enemy.Has("Cloaked"):
			return systems.Concealed
		}
		return systems.IfInSight
	})
	return nil
}

// A cloaked enemy is not sent until it makes a noise within earshot.
func ExampleWorld_OnSight() {
	game := &afterblow.Game{
		Sight: afterblow.Sight{On: true, Shared: true, Bearings: 8},
		Effects: []ability.Effect{
			{Name: "cloak", Duration: time.Minute, Grants: []string{"Cloaked"}},
			{Name: "noise", Duration: time.Second, Grants: []string{"Loud"}},
			{Name: "scan", Duration: time.Second, Grants: []string{"Scanned"}},
		},
		Systems: []systems.System{{Name: "senses", Server: senses}},
	}
	m, ann := withAnn(game)
	spy := m.World().SpawnCharacter(systems.Spawn{Position: geom.Vec3{Z: 10}})
	for _, effect := range []string{"cloak", "noise"} {
		spy.ApplyEffect(effect, 0)
		m.Run(time.Second / 2)
		fmt.Println(effect, ann.Frame().Character(spy.ID()) != nil)
	}
	// Output:
	// cloak false
	// noise true
}

func ExamplePlayer_Replay() {
	m, ann := withAnn(&afterblow.Game{KillCam: 3 * time.Second})
	w := m.World()
	w.OnDeath(func(d systems.Death) {
		if d.Victim != nil && d.Victim.Player() != nil {
			d.Victim.Player().Replay(d.Killer, 3*time.Second)
		}
	})
	ogre := w.SpawnCharacter(systems.Spawn{Position: geom.Vec3{Z: 2}})
	m.Run(5 * time.Second)
	w.Attack(ogre.ID(), "stamp", ability.Query{Radius: 1}, ability.Impact{Damage: 1000})
	m.Run(time.Second)

	frame := ann.Frame()
	if frame.Cam != nil {
		frame = frame.Cam
	}
	fmt.Println(frame.Watched == ogre.ID(), frame.Past)
	// Output: true true
}

func withAnn(game *afterblow.Game) (*gametest.Match, *gametest.Player) {
	m, err := gametest.New(gametest.Config{Game: game})
	if err != nil {
		log.Fatal(err)
	}
	ann, err := m.Join("Ann")
	if err != nil {
		log.Fatal(err)
	}
	m.World().SpawnCharacter(systems.Spawn{Player: m.World().Player(ann.Frame().Player)})
	return m, ann
}

func ExamplePlayer_LookFrom() {
	lobby := func(w *systems.World) func() {
		w.OnRoster(func(p *systems.Player, change systems.RosterChange) {
			if change == systems.Joined {
				p.LookFrom(geom.Vec3{X: 10, Y: 8})
			}
		})
		w.SpawnCharacter(systems.Spawn{Position: geom.Vec3{X: 10}})
		w.SpawnCharacter(systems.Spawn{Position: geom.Vec3{X: 100}})
		return nil
	}
	match, err := gametest.New(gametest.Config{Game: &afterblow.Game{ViewDistance: 20, Systems: []systems.System{{Name: "lobby", Server: lobby}}}})
	if err != nil {
		log.Fatal(err)
	}
	ann, _ := match.Join("Ann")
	match.Run(time.Second)
	fmt.Println(len(ann.Frame().Characters))
	// Output: 1
}
