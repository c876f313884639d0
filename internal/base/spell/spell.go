// Package spell finds the name that someone most likely meant.
package spell

import (
	"fmt"
	"math"
	"strings"
)

// Hint returns a clause that offers the known name nearest to a wrong one, or
// "" if none is near.
func Hint(wrong string, known []string) string {
	best, least := "", max(len(wrong)/3, 2)+1
	for _, name := range known {
		d := distance(wrong, name, 1)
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

// Slip returns the known name, if any, that is so near a wrong one that only a
// slip of the fingers would explain it.
func Slip(wrong string, known []string) (meant string, ok bool) {
	least := 3
	for _, name := range known {
		// A name under a known one is its own, however short its last word.
		if name == wrong || len(wrong) > len(name)+2 || len(wrong) == len(name)+2 && strings.HasPrefix(wrong, name+".") {
			continue
		}
		// The last word sets the measure, as dotted names share the rest.
		allowed := len(name[strings.LastIndexByte(name, '.')+1:]) / 4
		if d := distance(wrong, name, 1); d <= allowed && d < least {
			meant, least, ok = name, d, true
		}
	}
	return meant, ok
}

// Nearest returns the known name that the fewest edits make of a wrong one, however many those are.
// Leaving letters out is cheap, so that "run" finds "Armature|Running" before "Hit".
func Nearest(wrong string, known []string) (best string) {
	const longest, slip = 80, 6
	fewest := math.MaxInt
	for _, name := range known {
		if d := distance(wrong[:min(len(wrong), longest)], name[:min(len(name), longest)], slip); name != "" && d < fewest {
			best, fewest = name, d
		}
	}
	return best
}

// distance is Levenshtein's, in bytes, and ignores case. A letter that was left out costs one, and
// one that is extra or mistyped costs slip.
func distance(typed, name string, slip int) int {
	a, b := strings.ToLower(typed), strings.ToLower(name)
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] += slip
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal += slip
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+slip)
		}
	}
	return row[len(b)]
}
