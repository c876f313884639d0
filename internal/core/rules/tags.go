package rules

import (
	"slices"
	"strings"

	"github.com/afterblow/afterblow/components"
)

// TagList is the tags that a declaration names, in rising order. One that is given
// includes each tag's parents; one that is asked about does not.
type TagList []int

// Has reports whether the tag is in the list.
func (l TagList) Has(tag int) bool { return slices.Contains(l, tag) }

// Any reports whether the two lists share a tag.
func (l TagList) Any(o TagList) bool { return slices.ContainsFunc(l, o.Has) }

// TagSet is the tags that a character has, one bit each.
type TagSet [MaxTags / 64]uint64

const firstWords = components.MaxTags / 64

// Load reads a character's. more may be nil.
func (s *TagSet) Load(first *components.Tags, more *components.Overflow) {
	if copy(s[:], first.Bits[:]); more != nil {
		copy(s[firstWords:], more.Tags[:])
	}
}

// TagsOf returns those of a pose record. more may be nil.
func TagsOf(first *components.Tags, more *components.MoreTags) (s TagSet) {
	if copy(s[:], first.Bits[:]); more != nil {
		copy(s[firstWords:], more[:])
	}
	return s
}

// Store is the reverse of Load.
func (s *TagSet) Store(first *components.Tags, more *components.Overflow) {
	if copy(first.Bits[:], s[:]); more != nil {
		copy(more.Tags[:], s[firstWords:])
	}
}

// Add puts tags in the set.
func (s *TagSet) Add(l TagList) {
	for _, tag := range l {
		s[tag/64] |= 1 << (tag % 64)
	}
}

// Has reports whether the tag is in the set.
func (s *TagSet) Has(tag int) bool { return s[tag/64]&(1<<(tag%64)) != 0 }

// First returns the first tag of a list that the set has, or else lacks; or -1.
func (s *TagSet) First(l TagList, has bool) int {
	for _, tag := range l {
		if s.Has(tag) == has {
			return tag
		}
	}
	return -1
}

// Any reports whether the set has any tag of a list.
func (s *TagSet) Any(l TagList) bool { return s.First(l, true) >= 0 }

// UpdateTags makes one set equal to another, and reports each tag that this changes.
func (r *Rules) UpdateTags(was, is *TagSet, changed func(tag string, has bool)) {
	if *was == *is {
		return
	}
	differ := *was
	for i := range differ {
		differ[i] ^= is[i]
	}
	*was = *is
	for i := range members(differ[:], len(r.Tags.Names)) {
		changed(r.Tags.Names[i], is.Has(i))
	}
}

// Matches reports whether a tag is the pattern, or lies under it.
func Matches(tag, pattern string) bool {
	rest, ok := strings.CutPrefix(tag, pattern)
	return ok && pattern != "" && (rest == "" || rest[0] == '.')
}
