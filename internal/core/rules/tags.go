package rules

import (
	"slices"
	"strings"
	"unsafe"

	"github.com/afterblow/afterblow/components"
)

// TagList is the tags that a declaration names, in rising order. One that is given
// includes each tag's parents; one that is asked about does not.
type TagList []int

// Has reports whether the tag is in the list.
func (l TagList) Has(tag int) bool { return slices.Contains(l, tag) }

// Any reports whether the two lists share a tag.
func (l TagList) Any(o TagList) bool { return slices.ContainsFunc(l, o.Has) }

// First returns the first tag of the list that a set has, or else lacks; or -1.
func (l TagList) First(in components.TagSet, has bool) int {
	for _, tag := range l {
		if in.Has(tag) == has {
			return tag
		}
	}
	return -1
}

// AnyIn reports whether a set has any tag of the list.
func (l TagList) AnyIn(set components.TagSet) bool { return l.First(set, true) >= 0 }

// AddTo sets the list's bits.
func (l TagList) AddTo(bits []uint64) {
	for _, tag := range l {
		bits[tag/64] |= 1 << (tag % 64)
	}
}

// TagSets keeps one copy of each set that it has met, so that only a new one takes memory.
type TagSets struct {
	known map[components.TagSet]components.TagSet
	// room is where the next ones go. What it holds is never written again.
	room []byte
}

// A TagSets has room for firstSets, makes more as it is needed, and starts again at maxSets.
const firstSets, maxSets = 128, 1 << 14

// Of returns the set that some bits make now. It is quickest if that is likely.
func (t *TagSets) Of(bits []uint64, likely components.TagSet) components.TagSet {
	now := unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(bits))), 8*len(bits))
	if string(now) == string(likely) {
		return likely
	}
	if set, ok := t.known[components.TagSet(now)]; ok {
		return set
	}
	if t.known == nil || len(t.known) == maxSets {
		t.known = make(map[components.TagSet]components.TagSet, firstSets)
	}
	if len(t.room) < len(now) {
		t.room = make([]byte, max(len(t.known), firstSets)*len(now))
	}
	set := components.TagSet(unsafe.String(unsafe.SliceData(t.room), copy(t.room, now)))
	t.known[set], t.room = set, t.room[len(now):]
	return set
}

// UpdateTags makes one set equal to another, and reports each tag that this changes.
func (r *Rules) UpdateTags(kept *components.TagSet, is components.TagSet, changed func(tag string, has bool)) {
	was := *kept
	if was == is {
		return
	}
	*kept = is
	for i, name := range r.Tags.Names {
		if has := is.Has(i); has != was.Has(i) {
			changed(name, has)
		}
	}
}

// Matches reports whether a tag is the pattern, or lies under it.
func Matches(tag, pattern string) bool {
	rest, ok := strings.CutPrefix(tag, pattern)
	return ok && pattern != "" && (rest == "" || rest[0] == '.')
}
