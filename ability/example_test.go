package ability_test

import (
	"fmt"
	"log"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/systems"
	"github.com/afterblow/afterblow/transport"
)

const (
	Heal ability.Button = 1 << iota
	Bow
	Light
	Heavy
)

var heal = ability.Def{
	Name: "heal", Button: Heal, Cast: 3 * time.Second,
	Cooldown:      ability.Cooldown{Time: 10 * time.Second},
	Cost:          ability.Amounts{"Mana": 30},
	Owns:          []string{"State.Casting"},
	While:         ability.Modifiers{"Modifier.MoveSpeed.Casting": 0.5},
	BlockedBy:     []string{"State.Casting"},
	InterruptedBy: []string{"State.Stunned"},
	Do:            ability.All{ability.Heal(60), ability.Cue("sparkle")},
}

var bow = ability.Def{
	Name: "bow", Button: Bow, Hold: true,
	Do: ability.Func(func(c ability.Context) {
		damage := 40 * float32(min(c.Elapsed().Seconds(), 1))
		if c.Random() < 0.1 {
			damage *= 2
		}
		c.Shoot(ability.Shot{Impact: ability.Impact{Damage: damage, Effects: []string{"poison"}}}, c.Self().Input().Aim())
	}),
}

var poison = ability.Effect{
	Name: "poison", Duration: 3 * time.Second, Period: time.Second, Damage: 2, MaxStacks: 3,
	Grants:    []string{"State.Poisoned"},
	BlockedBy: []string{"State.Warded"},
	Modifiers: ability.Modifiers{"Modifier.MoveSpeed.Poison": 0.9},
}

func Example() {
	match, err := gametest.New(gametest.Config{Link: transport.Link{RTT: 300 * time.Millisecond}, Game: &afterblow.Game{
		Attributes: []ability.Attribute{{Name: "Mana", Initial: 100, Max: 100}},
		Abilities:  []ability.Def{heal, bow},
		Effects:    []ability.Effect{poison},
	}})
	if err != nil {
		log.Fatal(err)
	}
	ann, _ := match.Join("Ann")
	match.World().SpawnCharacter(systems.Spawn{Player: match.World().Player(ann.Frame().Player)})
	match.Run(time.Second)

	ann.Press(Heal)
	match.Run(1510 * time.Millisecond)
	self := ann.Frame().Self
	cast, _ := self.Casting()
	fmt.Printf("%s %.0f%%\n", cast.Ability, 100*cast.Progress)

	match.Run(2500 * time.Millisecond)
	fmt.Println(self.Cooldown("heal").Remaining.Round(time.Second), self.Attribute("Mana"), self.Refusal("heal"))
	// Output:
	// heal 50%
	// 9s 70 on cooldown
}

func ExampleCombo() {
	sword := ability.Def{
		Name: "sword", Button: Light,
		Owns: []string{"State.Swinging"}, InterruptedBy: []string{"State.Stunned"},
		Combo: &ability.Combo{Montage: "combo", Socket: "weapon", Steps: []ability.Step{
			{Section: "light1", Impact: ability.Impact{Damage: 20}, CancelledBy: []string{"dash"}, Next: []ability.Branch{
				{Section: "light2"},
				{Section: "heavy", Button: Heavy, NeedsHit: true},
			}},
			{Section: "light2", Impact: ability.Impact{Damage: 25}},
			{Section: "heavy", Impact: ability.Impact{Damage: 40, Knockback: 9, KnockbackFor: time.Second / 4}},
		}},
	}
	// The montage and the socket are the rig's, so a kind without them is refused.
	_, err := gametest.New(gametest.Config{Game: &afterblow.Game{Abilities: []ability.Def{sword}}})
	fmt.Println(err)
	// Output: afterblow: ability "sword" on kind "character": the kind has no Rig with the montage "combo"
}
