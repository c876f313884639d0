// Package spell finds the name that someone most likely meant.
package spell

import (
	"fmt"
	"strings"
)

// Hint returns a clause that offers the known name nearest to a wrong one, or
// "" if none is near.
func Hint(wrong string, known []string) string {
	best, least := "", max(len(wrong)/3, 2)+1
	for _, name := range known {
		d := distance(strings.ToLower(wrong), strings.ToLower(name))
		if strings.HasSuffix(name, "."+wrong) {
			d = 1
		}
		if d < least && name != wrong {
			best, least = name, d
		}
	}
	if best == "" {
		return ""
	}
	return fmt.Sprintf("; the nearest is %q", best)
}

// distance is Levenshtein's, in bytes.
func distance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
