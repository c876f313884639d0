package importer_test

import (
	"fmt"
	"log"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/importer"
	"github.com/afterblow/afterblow/level"
)

func Example() {
	rig, err := importer.Character("testdata/version1.yaml", importer.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, hitbox := range rig.Hitboxes()[:2] {
		fmt.Println(hitbox.Name, "follows", rig.Joints()[hitbox.Joint].Name)
	}
	// Output:
	// head follows Head
	// Chest follows Chest
}

func ExampleGuess() {
	draft, err := importer.Guess("testdata/dummy.gltf")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(draft.Guesses[0])
	fmt.Println(draft.Rig.Montages()[0].Name)
	// Output:
	// scale: 0.01, which makes it 1.80 m tall
	// combo
}

func ExampleMap() {
	dock, err := importer.Map("dock.glb")
	if err != nil {
		log.Fatal(err)
	}
	game := &afterblow.Game{Levels: []level.Def{dock}}
	fmt.Println(game.Levels[0].Name, len(dock.Spawns))
}
