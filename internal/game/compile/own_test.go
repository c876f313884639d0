package compile_test

import (
	"strings"
	"testing"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/internal/game/compile"
)

// own is a game's own action, with one field of any type, exported or not.
type (
	own[T any]     struct{ Part T }
	private[T any] struct{ part T }
	named          struct {
		Effect     string   `names:"effect,optional"`
		Attributes []string `names:"attribute"`
		Projectile string   `names:"projectile,optional"`
		Prop       string   `names:"prop,optional"`
		Slot       string   `names:"slot,optional"`
		ability    string   `names:"ability,optional"`
		Note       string
		Next       *named
	}
	required struct {
		Effect string `names:"effect"`
	}
	mistagged struct {
		Effect string `names:"efect"`
	}
	numbered struct {
		Effect int `names:"effect"`
	}
)

func (own[T]) Do(ability.Context)     {}
func (private[T]) Do(ability.Context) {}
func (named) Do(ability.Context)      {}

func TestGamesOwnActionIsCheckedLikeABuiltInOne(t *testing.T) {
	burning := ability.Impact{Effects: []string{"burn"}}
	loop := &named{Effect: "burn"}
	loop.Next = loop
	for want, actions := range map[string][]ability.Action{
		`ability "zap": it names the effect "burn"`: {
			own[ability.Impact]{burning}, private[ability.Impact]{burning}, &own[*ability.Impact]{&burning}, own[[]ability.Impact]{[]ability.Impact{burning}},
			own[ability.Apply]{"burn"}, private[ability.Action]{&ability.Shot{Impact: burning}}, own[struct{ Inner [1]ability.Impact }]{struct{ Inner [1]ability.Impact }{[1]ability.Impact{burning}}},
			private[map[int]ability.Action]{map[int]ability.Action{1: ability.Apply("burn")}}, ability.Shot{Then: named{Effect: "burn"}}, loop,
		},
		`it names the attribute "Mana"`:                       {named{Attributes: []string{"Health", "Mana"}}, ability.Add{Attribute: "Mana"}},
		`it names the projectile "dart"`:                      {named{Projectile: "dart"}},
		`it names the prop "wall"`:                            {named{Prop: "wall"}, ability.Place{Prop: "wall"}},
		`it names the slot "hand"`:                            {named{Slot: "hand"}, ability.Equip{Slot: "hand"}, ability.Swap{Slot: "hand", With: "hand"}},
		`the ability "zip", which the game does not declare;`: {named{ability: "zip"}},
		`it names the effect ""`:                              {own[[]required]{[]required{{}}}},
		`Damage and Knockback must lie`:                       {own[ability.Impact]{ability.Impact{Damage: -1}}},
		`has the tag names:"efect"`:                           {own[mistagged]{mistagged{"burn"}}},
		`has the tag names:"effect"`:                          {own[numbered]{numbered{1}}},
	} {
		for _, action := range actions {
			g := one(ability.Def{Do: action})
			if _, err := compile.New(&g); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%T: got %v, want %s", action, err, want)
			}
		}
	}
	g := one(ability.Def{Do: ability.All{named{Attributes: []string{"Health"}, ability: "zap", Note: "burn"}, own[ability.Dash]{}}})
	if _, err := compile.New(&g); err != nil {
		t.Errorf("an action whose names are right, or unset, is refused: %v", err)
	}
}
