package arena

import (
	"embed"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/anim/mannequin"
	"github.com/afterblow/afterblow/cmd/demo/internal/level"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/kit"
	"github.com/afterblow/afterblow/nav"
	"github.com/afterblow/afterblow/systems"
)

// The buttons.
const (
	Jump ability.Button = 1 << iota
	Crouch
	Fire
	Reload
	Throw
	Light
	Heavy
	Dash
	Heal
	Shield
	Haste
	Guard
	LeanLeft
	LeanRight
	Take
	Smoke
)

// Buttons has the names that the kit and the page know them by.
var Buttons = map[string]ability.Button{
	"jump": Jump, "crouch": Crouch, "fire": Fire, "reload": Reload, "throw": Throw, "light": Light, "heavy": Heavy,
	"dash": Dash, "heal": Heal, "shield": Shield, "haste": Haste, "guard": Guard,
	"left": LeanLeft, "right": LeanRight, "take": Take, "smoke": Smoke,
}

// What the rules, the bots and the page know of the kit.
const (
	Stunned     = "State.Stunned"
	Shielded    = "State.Shielded"
	Guarding    = "State.Guarding"
	Stamina     = "Stamina"
	FullStamina = 60
	Ammo        = "Ammo"
	Magazine    = 30
)

// Perks are the effects on sale in the buy phase. A player has one at a time.
var Perks = []string{"boots", "trigger", "focus"}

//go:embed kit.yaml
var files embed.FS

// Kit returns the text of the usual kit.
func Kit() []byte { return must(files.ReadFile("kit.yaml")) }

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// Loader returns what reads a kit into the game.
func Loader(o Options) kit.Loader {
	if o.Rig == nil {
		o.Rig = mannequin.Rig()
	}
	return kit.Loader{
		Game: rest(o), Buttons: Buttons, Rigs: map[string]*anim.Rig{"fighter": o.Rig},
		Actions: map[string]ability.Action{"cue_section": ability.Func(cueSection)},
		Adjust: func(g *afterblow.Game) {
			g.Abilities = fitted(g.Abilities, o.Rig)
			addMonster(g, o.Rig)
			ways := sync.OnceValues(func() (*nav.Meshes, error) { return waysOf(g) })
			g.Systems = []systems.System{
				{Name: "rounds", Server: func(w *systems.World) func() { return newReferee(w, g, ways, o).tick }},
				{Name: "results", Server: results},
				{Name: "machinery", Before: ecs.Input, Server: machinery},
				{Name: "smoke", Server: smoke},
			}
			if hasGuns(g) {
				g.Systems = append(g.Systems, systems.System{Name: "racks", Server: racks})
			}
			if o.Harmless {
				g.Systems = append(g.Systems, systems.System{Name: "harmless", Precedes: []string{"afterblow.swings"}, Server: landAtOnce})
			}
		},
	}
}

// landAtOnce keeps swings from waiting for their victims, whose clients would predict what the
// referee then blocks.
func landAtOnce(w *systems.World) func() {
	return func() {
		for i := range w.Queues().Swings.Waiting {
			w.Queues().Swings.Waiting[i].Impact.Lands = ability.AtOnce
		}
	}
}

// waysOf returns what monsters can walk, and works out the spots that they come from.
func waysOf(g *afterblow.Game) (*nav.Meshes, error) {
	level.Arena.Spots()
	for i := range g.Levels {
		level.Of(&g.Levels[i]).Spots()
	}
	return nav.Load(&afterblow.Game{Level: g.Level, Levels: g.Levels, Kinds: []afterblow.Kind{{Name: Monster, Movement: monsterMovement}}}, nav.Options{})
}

// Load returns the game with the kit in a file, or for "" with the usual one.
func Load(o Options, path string) (*afterblow.Game, error) {
	if path == "" {
		return Loader(o).LoadFS(files, "kit.yaml")
	}
	g, err := Loader(o).Load(path)
	if err != nil {
		return nil, err
	}
	var lacks []error
	need := func(has bool, what string) {
		if !has {
			lacks = append(lacks, fmt.Errorf("%s: the arena needs %s", path, what))
		}
	}
	need(len(g.Kinds) > 0 && g.Kinds[0].Rig != nil, "a first kind that has `rig: fighter`")
	need(slices.ContainsFunc(g.Attributes, func(a ability.Attribute) bool { return a.Name == Ammo }), "the attribute "+Ammo)
	for _, perk := range Perks {
		need(slices.ContainsFunc(g.Effects, func(e ability.Effect) bool { return e.Name == perk }), "the effect "+perk+", which it sells")
	}
	return g, errors.Join(lacks...)
}

// cueSection starts a cue that is named after the swing that has just begun.
func cueSection(c ability.Context) {
	if step, ok := c.Self().(*systems.Character).Combo(); ok {
		c.Cue(step.Section, c.Self().Position())
	}
}

// fitted leaves out the montages that a rig lacks and the mannequin has, and with its
// montage the combo. Any other is left to be reported as a mistake.
func fitted(defs []ability.Def, rig *anim.Rig) []ability.Def {
	has := func(rig *anim.Rig, montage string) bool {
		return slices.ContainsFunc(rig.Montages(), func(m anim.MontageInfo) bool { return m.Name == montage })
	}
	lacks := func(montage string) bool { return montage != "" && !has(rig, montage) && has(mannequin.Rig(), montage) }
	for i := range defs {
		if lacks(defs[i].Montage) {
			defs[i].Montage = ""
		}
	}
	return slices.DeleteFunc(defs, func(d ability.Def) bool { return d.Combo != nil && lacks(d.Combo.Montage) })
}
