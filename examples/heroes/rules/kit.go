package rules

import (
	"embed"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/kit"
	"github.com/afterblow/afterblow/level"
)

//go:embed kit.yaml
var files embed.FS

// foes is what turrets and mines meet, so that they pass through teammates.
const foes = ability.Enemies | ability.Bodies

// withKit returns a game with the heroes of kit.yaml.
func withKit(g *afterblow.Game) *afterblow.Game {
	g, err := kit.Loader{
		Game: g, Rigs: map[string]*anim.Rig{"figure": figure()},
		Buttons: map[string]ability.Button{"jump": Jump, "primary": Primary, "secondary": Secondary},
		Actions: map[string]ability.Action{"turret": Turret{}, "mine": Mine{}},
	}.LoadFS(files, "kit.yaml")
	if err != nil {
		panic(err)
	}
	return g
}

var props = []level.Node{
	{Name: "barrier", Body: &components.Body{
		HalfSize: geom.Vec3{X: 2.5, Y: 1.5, Z: 0.05}, Health: 400, Resistance: 100,
		Characters: components.BlocksNone, Attacks: components.BlocksEnemies, Sight: components.BlocksNone,
	}},
	{Name: "turret", Body: &components.Body{Radius: 0.4, Health: 100, Characters: components.BlocksNone, Attacks: components.BlocksEnemies}},
	{Name: "mine", Trigger: &components.Trigger{Radius: 1}},
}
