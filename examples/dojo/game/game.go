// Package game is Dojo: a player with a rifle and a guard, against a monster with a sword.
package game

import (
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/anim/mannequin"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/level"
)

// The buttons.
const (
	Fire ability.Button = 1 << iota
	Guard
	Swing
)

// New returns what the server and its clients share.
func New() (*afterblow.Game, error) {
	corners := []geom.Vec3{{X: -12, Z: -12}, {X: -12, Z: 12}, {X: 12, Z: 12}, {X: 12, Z: -12}}
	floor, err := geom.NewMesh(corners, []uint32{0, 1, 2, 0, 2, 3})
	wall := level.Node{Name: "wall", Position: geom.Vec3{Y: 1.5}, Body: &components.Body{HalfSize: geom.Vec3{X: 3, Y: 1.5, Z: 0.3}}}
	stunned, solid := []string{"State.Stunned"}, afterblow.Movement{Solid: true}
	return &afterblow.Game{
		Name: "dojo", Version: "1",
		Levels: []level.Def{{Name: "dojo", Static: floor, Nodes: []level.Node{wall}}},
		Kinds: []afterblow.Kind{
			{Name: "hero", Rig: mannequin.Rig(), Movement: solid, Abilities: []string{"rifle", "guard"}},
			{Name: "monster", Rig: mannequin.Rig(), Movement: solid, Abilities: []string{"sword"}, Attributes: ability.Amounts{ability.MoveSpeed: 3}},
		},
		Effects: []ability.Effect{
			{Name: "stun", Duration: 2 * time.Second, Grants: stunned, Modifiers: ability.Modifiers{"Modifier.MoveSpeed.Stun": 0}},
		},
		Abilities: []ability.Def{{
			Name: "rifle", Button: Fire, Repeat: true, BlockedBy: []string{"State.Guarding"},
			Cooldown: ability.Cooldown{Time: 300 * time.Millisecond},
			Do:       ability.Shot{Impact: ability.Impact{Damage: 10}},
		}, {
			Name: "guard", Button: Guard, Hold: true, Channel: time.Minute, Owns: []string{"State.Guarding"},
			Guard: &ability.Guard{Passes: 0.5, Parry: 250 * time.Millisecond, Stagger: []string{"stun"}},
		}, {
			Name: "sword", Button: Swing, InterruptedBy: stunned,
			Cooldown: ability.Cooldown{Time: 1500 * time.Millisecond},
			Combo: &ability.Combo{Montage: "combo", Socket: "weapon", Steps: []ability.Step{
				{Section: "heavy", Impact: ability.Impact{Damage: 20}},
			}},
		}},
	}, err
}
