package kit_test

import (
	"context"
	"log"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/kit"
	"github.com/afterblow/afterblow/server"
)

type Leap struct {
	Speed float32 `doc:"Upward, in metres a second."`
}

func (l Leap) Do(c ability.Context) { c.Self().Push(geom.Vec3{Y: l.Speed}, 0) }

func ExampleLoader_Watch() {
	ctx, path := context.Background(), "mages.yaml"
	loader := kit.Loader{
		Game:    &afterblow.Game{Name: "mages"},
		Buttons: map[string]ability.Button{"fire": 1, "heal": 2, "jump": 4},
		Actions: map[string]ability.Action{"leap": Leap{Speed: 8}},
	}
	game, err := loader.Load(path)
	if err != nil {
		log.Fatal(err)
	}
	s, err := server.New(server.Config{Game: game, Open: true})
	if err != nil {
		log.Fatal(err)
	}
	go loader.Watch(ctx, path, func(edited *afterblow.Game, err error) {
		if err == nil {
			err = s.Retune(edited)
		}
		if err != nil {
			log.Print(err)
		}
	})
}
