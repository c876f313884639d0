package screen

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
)

var wordStart = regexp.MustCompile(`([a-z])([A-Z])`)

// words turns "Modifier.MoveSpeed.Boots" into "move speed".
func words(name string) string {
	category, _, _ := strings.Cut(strings.TrimPrefix(name, "Modifier."), ".")
	return strings.ToLower(wordStart.ReplaceAllString(category, "$1 $2"))
}

// perkNote says what the kit has an effect do, as "+10% move speed".
func perkNote(g *afterblow.Game, perk string) string {
	i := slices.IndexFunc(g.Effects, func(e ability.Effect) bool { return e.Name == perk })
	if i < 0 { // as in a recording
		return ""
	}
	var parts []string
	e := &g.Effects[i]
	for _, name := range slices.Sorted(maps.Keys(e.Modifiers)) {
		parts = append(parts, fmt.Sprintf("%+.4g%% %s", 100*(e.Modifiers[name]-1), words(name)))
	}
	for _, name := range slices.Sorted(maps.Keys(e.Bonus)) {
		if name == ability.CooldownPercent {
			parts = append(parts, fmt.Sprintf("%+.4g%% cooldowns", -e.Bonus[name]))
		} else {
			parts = append(parts, fmt.Sprintf("%+.4g %s", e.Bonus[name], words(name)))
		}
	}
	return strings.Join(parts, ", ")
}
