package screen

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/cmd/demo/internal/arena"
	"github.com/afterblow/afterblow/cmd/demo/internal/level"
	"github.com/afterblow/afterblow/systems"
)

// heavy names the combo's finisher, which is a step and not an ability.
const heavy = "heavy"

// Gauge is one thing that a button does.
type Gauge struct {
	Name      string         `json:"name"`
	Button    ability.Button `json:"button"`
	Charges   int            `json:"charges"`
	Fraction  float32        `json:"fraction"`
	Remaining float64        `json:"remaining"`
	// Why says why a press would do nothing now. It is empty if the press would work.
	Why string `json:"why"`
	// Kept is true if the press would wait for what Why says, and not be refused.
	Kept bool `json:"kept"`

	// Quiet is true if the game would not itself refuse that press, and Wasted if it would
	// spend a cast on it.
	Quiet  bool `json:"-"`
	Wasted bool `json:"-"`
}

// Gauges returns those of the own character's buttons. Each asks the gate that a press goes through.
func Gauges(f *client.Frame) []Gauge {
	all := gauges(f.Game, f.Self)
	for i := range all {
		if g := &all[i]; !arena.Fighting(f.Phase) && (g.Why == "" || g.Quiet) && int(f.Phase) < len(phases) {
			g.Why, g.Quiet, g.Kept = strings.ToLower(phases[f.Phase]), true, false
		}
	}
	return all
}

// buttonOf returns an ability's own button, or that of the slot which holds it.
func buttonOf(game *afterblow.Game, c *systems.Character, def *ability.Def) ability.Button {
	for _, slot := range game.Slots {
		if def.Button == 0 && c.Equipped(slot.Name) == def.Name {
			return slot.Button
		}
	}
	return def.Button
}

func gauges(game *afterblow.Game, c *systems.Character) (all []Gauge) {
	for i := range game.Abilities {
		def := &game.Abilities[i]
		button := buttonOf(game, c, def)
		// The page prompts for Take beside a gun, in place of a gauge.
		if button == 0 || button == arena.Take || def.Name == arena.Claw || slices.Contains(def.Requires, level.YardZone) && !c.Has(level.YardZone) {
			continue
		}
		cooldown := c.Cooldown(def.Name)
		g := Gauge{Name: def.Name, Button: button, Charges: cooldown.Charges, Fraction: cooldown.Fraction, Remaining: cooldown.Remaining.Seconds()}
		reason := c.Refusal(def.Name)
		if def.Repeat && def.Cooldown.Time < 200*time.Millisecond { // held, it fires when it can, and its gauge would only flicker
			g.Charges, g.Fraction, g.Remaining = 1, 0, 0
			if reason == ability.OnCooldown {
				reason = affords(c, def)
			}
		}
		if reason != 0 {
			g.Why = why(reason, cause(c, def, reason))
		} else if attribute := restores[def.Button]; attribute != "" && c.Attribute(attribute) >= most(game, c, attribute) {
			g.Why, g.Quiet, g.Wasted = strings.ToLower(attribute)+" is full", true, true
		}
		switch {
		case def.Combo != nil:
			all = append(all, comboGauges(c, def, g)...)
		case def.Button == 0: // whichever gun is in the hand comes first
			all = slices.Insert(all, 0, g)
		default:
			all = append(all, g)
		}
	}
	return all
}

// restores has the attribute that each of these buttons is for.
var restores = map[ability.Button]string{arena.Reload: arena.Ammo, arena.Heal: ability.Health}

func most(game *afterblow.Game, c *systems.Character, attribute string) float32 {
	if i := slices.IndexFunc(game.Attributes, func(a ability.Attribute) bool { return a.Name == attribute }); i >= 0 {
		if limit := game.Attributes[i].Limit; limit != "" {
			return c.Attribute(limit)
		}
		return game.Attributes[i].Max
	}
	return 100 // Health, where the kit does not declare it
}

func affords(c *systems.Character, def *ability.Def) ability.Reason {
	if cause(c, def, ability.CannotAfford) != "" {
		return ability.CannotAfford
	}
	return 0
}

// cause returns the attribute or the tag that a refusal would name.
func cause(c *systems.Character, def *ability.Def, reason ability.Reason) string {
	switch reason {
	case ability.CannotAfford:
		for attribute, cost := range def.Cost {
			if c.Attribute(attribute) < cost {
				return attribute
			}
		}
	case ability.Blocked:
		tags := slices.Concat([]string{ability.Dead}, def.InterruptedBy, def.BlockedBy)
		if i := slices.IndexFunc(tags, c.Has); i >= 0 {
			return tags[i]
		}
	}
	return ""
}

// why puts a refusal into a word or two: "State.Casting.Reload" is "casting".
func why(reason ability.Reason, over string) string {
	word, _, _ := strings.Cut(strings.ToLower(strings.TrimPrefix(over, "State.")), ".")
	switch reason {
	case ability.CannotAfford:
		return "no " + word
	case ability.Blocked:
		return cmp.Or(word, "blocked")
	case ability.OnCooldown:
		return "cooling down"
	case ability.MissingTag:
		if over == level.YardZone {
			return "only in the yard"
		}
	case ability.Busy:
		return "busy"
	}
	return reason.String()
}

// comboGauges returns the combo's own, and the finisher's if it has one. During a swing,
// their presses go to the step's branches and not through the gate.
func comboGauges(c *systems.Character, def *ability.Def, own Gauge) []Gauge {
	finisher := Gauge{Name: heavy, Button: arena.Heavy, Charges: 1, Why: "needs a sword hit", Quiet: true}
	if c.Refusal(def.Name) == ability.Blocked {
		finisher.Why = own.Why
	}
	now, swinging := c.Combo()
	if swinging {
		own.Why, own.Quiet, finisher.Why = "last swing", true, "last swing"
	}
	finishes := false
	for _, step := range def.Combo.Steps {
		for _, branch := range step.Next {
			g := &own
			if branch.Button == arena.Heavy {
				g, finishes = &finisher, true
			}
			if swinging && step.Section == now.Section && now.Opens < 1 && now.Progress <= now.Closes {
				if g.Why = ""; branch.NeedsHit && !now.Hit {
					g.Why, g.Kept = "if this swing hits", true
				}
			}
		}
	}
	if !finishes {
		return []Gauge{own}
	}
	return []Gauge{own, finisher}
}

// Refusal returns the event that tells of a press that did nothing.
func Refusal(name, why string) Event {
	return Event{Type: "refusal", Detail: strings.ToUpper(name[:1]) + name[1:] + ": " + why}
}
