package rules

import (
	"math/bits"
	"strings"

	"github.com/afterblow/afterblow/components"
)

// TagSet is a set of tags, one bit each. A set that a character has includes
// each tag's parents; a set that is asked about does not.
type TagSet [components.MaxTags / 64]uint64

// With returns the set with one more tag.
func (s TagSet) With(tag int) TagSet {
	s[tag/64%len(s)] |= 1 << (tag % 64)
	return s
}

// Has reports whether the tag is in the set.
func (s TagSet) Has(tag int) bool { return s[tag/64]&(1<<(tag%64)) != 0 }

// Or returns the union.
func (s TagSet) Or(o TagSet) TagSet { return TagSet{s[0] | o[0], s[1] | o[1]} }

// And returns the intersection.
func (s TagSet) And(o TagSet) TagSet { return TagSet{s[0] & o[0], s[1] & o[1]} }

// Without returns the difference.
func (s TagSet) Without(o TagSet) TagSet { return TagSet{s[0] &^ o[0], s[1] &^ o[1]} }

// Any reports whether the two sets share a tag.
func (s TagSet) Any(o TagSet) bool { return s.And(o) != TagSet{} }

// First returns the lowest tag of a set that is not empty.
func (s TagSet) First() int {
	if s[0] != 0 {
		return bits.TrailingZeros64(s[0])
	}
	return 64 + bits.TrailingZeros64(s[1])
}

// HasTag reports whether a set has the named tag. Nobody has a tag that the
// game never mentions.
func (r *Rules) HasTag(s TagSet, name string) bool {
	i, ok := r.Tags.Index[name]
	return ok && s.Has(i)
}

// TagChanges reports each tag that is in one of the sets only.
func (r *Rules) TagChanges(was, is TagSet, changed func(tag string, has bool)) {
	if was == is {
		return
	}
	for i, name := range r.Tags.Names {
		if was.Has(i) != is.Has(i) {
			changed(name, is.Has(i))
		}
	}
}

// Matches reports whether a tag is the pattern, or lies under it.
func Matches(tag, pattern string) bool {
	rest, ok := strings.CutPrefix(tag, pattern)
	return ok && pattern != "" && (rest == "" || rest[0] == '.')
}
