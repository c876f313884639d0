package spell

import (
	"regexp"
	"strings"
)

var wordStart = regexp.MustCompile(`([a-z0-9])([A-Z])|([A-Z])([A-Z][a-z])`)

// Snake returns a Go name as files spell it: "KnockbackFor" is "knockback_for".
func Snake(name string) string {
	return strings.ToLower(wordStart.ReplaceAllString(name, "${1}${3}_${2}${4}"))
}
