package client

import (
	"cmp"
	"math/bits"
	"slices"
	"unsafe"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/store"
)

const (
	// ackSpan is how many snapshots one acknowledgement covers.
	ackSpan = 32
	// kept is how many snapshots back the records reach: as far as any view
	// that the server accepts, and any baseline of a late snapshot.
	kept = 128
)

var (
	characterMask = store.MaskOf(rules.Transform, rules.Animation, rules.Tags, rules.Attributes, rules.Identity)
	bodyMask      = store.MaskOf(rules.Transform, rules.Body)
)

// replica is what the server has said, by entity and by snapshot.
type replica struct {
	rules *rules.Rules
	// predicts is true for a player's, and lineOfSight if the server hides enemies from it.
	predicts, lineOfSight bool

	entities []*entity // sorted by ID
	awake    awake
	bodies   bodyIndex
	applied  []uint32 // numbers of the recent snapshots, oldest first
	// header is the newest snapshot's, which came at headerAt. A playback's has only its Number.
	header    wire.SnapshotHeader
	headerAt  float64
	snapshots uint64 // that have been applied

	// lastApplied is the last answer of appliedUpTo.
	lastApplied struct {
		number          uint32
		snapshots, bits uint64
	}

	reader  wire.Reader
	early   engine.View // for viewFor
	layouts wire.Layouts
	// free is by the bit length of a row's width. In one list, every record
	// would grow in time to the widest row.
	free     [32][]*record
	decoding store.Pointers
	// decodedTags takes those of a record, of which tagSets then has a lasting copy.
	decodedTags *components.Tags
	tagSets     rules.TagSets
}

type entity struct {
	id ecs.ID
	// records holds one for each snapshot that had an entry for it, oldest first.
	records []dated
	// shown is true while it is in the world, and tags are those last reported.
	shown bool
	tags  components.TagSet
	// shape is the layout whose components it has in the world.
	shape *wire.Layout
	// unpacked is the layout that its components were last filled from.
	unpacked *wire.Layout
	// still is true while its components hold exactly the record of snapshot
	// source, and none has come or gone since.
	still  bool
	source uint32
	// awake is true while it is in the replica's list of those.
	awake bool
	// indexed is true while the bodyIndex is to have it.
	indexed bool
	// anyLate is true once any of its records has been late, or slowing.
	anyLate bool
	// trails is the snapshot that it was last drawn from, if delayed is true.
	trails  uint32
	delayed bool
}

// dated repeats a record's number, so that a search reads no record.
type dated struct {
	number uint32
	*record
	// recent is the entity's updates up to this one, but for Applied.
	recent struct{ carried, late, slowing uint64 }
}

// recount renews the recent updates of the records from one on.
func (e *entity) recount(from int) {
	for i := from; i < len(e.records); i++ {
		d := &e.records[i]
		u := e.updatesAt(i, d.number)
		if d.layout != nil {
			if u.Carried |= 1; d.late {
				u.Late |= 1
			}
			if d.slowing {
				u.Slowing |= 1
			}
		}
		d.recent.carried, d.recent.late, d.recent.slowing = u.Carried, u.Late, u.Slowing
	}
}

// updatesAt returns those in the first n records, as of a snapshot.
func (e *entity) updatesAt(n int, number uint32) engine.Updates {
	if n == 0 {
		return engine.Updates{}
	}
	d := &e.records[n-1]
	age := number - d.number
	return engine.Updates{Carried: d.recent.carried << age, Late: d.recent.late << age, Slowing: d.recent.slowing << age}
}

// record is an entity as of one snapshot, which is its source until the next.
type record struct {
	number        uint32
	layout        *wire.Layout // nil for a removal
	row           []int32
	late, slowing bool // as in engine.Updates

	// A character has a kind and a pose, and a body has a body.
	identity components.Identity
	kind     *rules.Kind
	pose     components.PoseRecord
	body     *engine.BodyRecord
	// room backs body, and outlasts the record's reuse.
	room *engine.BodyRecord
}

func (r *replica) search(id ecs.ID) (int, bool) {
	return slices.BinarySearchFunc(r.entities, id, func(e *entity, id ecs.ID) int { return cmp.Compare(e.id, id) })
}

func (r *replica) find(id ecs.ID) *entity {
	if i, ok := r.search(id); ok {
		return r.entities[i]
	}
	return nil
}

// upTo returns how many of the records are from a snapshot or before.
func (e *entity) upTo(number uint32) int {
	n := len(e.records)
	for n > 0 && history.Since(e.records[n-1].number, number) > 0 {
		n--
	}
	return n
}

// at returns the entity as of a snapshot, or nil if it was not there.
func (e *entity) at(number uint32) *record {
	if e != nil {
		if n := e.upTo(number); n > 0 && e.records[n-1].layout != nil {
			return e.records[n-1].record
		}
	}
	return nil
}

func (r *replica) newRecord(number uint32, layout *wire.Layout) *record {
	width := 0
	if layout != nil {
		width = len(layout.Columns)
	}
	var rec *record
	if free := r.spare(width); len(*free) > 0 {
		rec, *free = (*free)[len(*free)-1], (*free)[:len(*free)-1]
	} else {
		rec = new(record)
	}
	*rec = record{number: number, layout: layout, room: rec.room, row: append(rec.row[:0], make([]int32, width)...)}
	return rec
}

func (r *replica) spare(width int) *[]*record { return &r.free[bits.Len(uint(width))] }

// describe unpacks what drawing and hit tests need of a character or a body.
func (r *replica) describe(rec *record) bool {
	p := &r.decoding
	if p[rules.Body], p[rules.Base] = nil, nil; !rec.layout.Mask.Covers(characterMask) {
		r.describeBody(rec)
		return true
	}
	p[rules.Base] = unsafe.Pointer(&rec.pose.Base)
	p[rules.Transform], p[rules.Animation] = unsafe.Pointer(&rec.pose.Transform), unsafe.Pointer(&rec.pose.Animation)
	if r.decodedTags == nil {
		r.decodedTags = (*components.Tags)(store.Scratch(r.rules.Types[rules.Tags]))
	}
	p[rules.Tags], p[rules.Identity] = unsafe.Pointer(r.decodedTags), unsafe.Pointer(&rec.identity)
	rec.layout.Unpack(p, rec.row, 0)
	rec.pose.Tags = r.tagSets.Of(r.decodedTags.Bits, "")
	if int(rec.identity.Kind) >= len(r.rules.Kinds.All) {
		return false
	}
	rec.kind, rec.pose.Team = &r.rules.Kinds.All[rec.identity.Kind], rec.identity.Team
	return true
}

func (r *replica) describeBody(rec *record) {
	if !rec.layout.Mask.Covers(bodyMask) {
		return
	}
	if rec.room == nil {
		rec.room = new(engine.BodyRecord)
	}
	p := &r.decoding
	rec.body, p[rules.Animation], p[rules.Tags] = rec.room, nil, nil
	p[rules.Transform], p[rules.Body], p[rules.Identity] = unsafe.Pointer(&rec.body.Transform), unsafe.Pointer(&rec.body.Body), unsafe.Pointer(&rec.identity)
	rec.layout.Unpack(p, rec.row, 0)
	rec.body.Team = rec.identity.Team
	rec.body.Orient()
}

// playable reports whether a record is of a character that this client controls.
func (r *replica) playable(rec *record) bool { return r.predicts && rec.commanded() }

// commanded reports whether a record has all of a player's character. One that is only
// owned comes without the components that prediction needs.
func (rec *record) commanded() bool {
	return rec != nil && rec.kind != nil && rec.layout.Audience == ecs.Owner && rec.layout.Mask.Covers(rec.kind.Predicted)
}

// insert keeps even the removal of an unknown entity, which a late snapshot
// could otherwise bring to life.
func (r *replica) insert(id ecs.ID, rec *record) {
	i, ok := r.search(id)
	if !ok {
		r.entities = slices.Insert(r.entities, i, &entity{id: id})
	}
	e := r.entities[i]
	r.awake.add(e)
	r.bodies.note(r.rules, e, rec)
	e.anyLate = e.anyLate || rec.late || rec.slowing
	at := e.upTo(rec.number)
	e.records = slices.Insert(e.records, at, dated{number: rec.number, record: rec})
	e.recount(at)
}

// prune forgets what no view or baseline can reach, a few snapshots at a time.
func (r *replica) prune() {
	const slack = 16
	horizon := r.header.Number - kept
	if history.Since(horizon, r.applied[0]) < slack {
		return
	}
	old, _ := slices.BinarySearchFunc(r.applied, horizon, history.Since)
	r.applied = slices.Delete(r.applied, 0, old)
	r.entities = slices.DeleteFunc(r.entities, func(e *entity) bool {
		old := max(e.upTo(horizon)-1, 0)
		r.release(e.records[:old])
		e.records = slices.Delete(e.records, 0, old)
		last := e.records[len(e.records)-1]
		gone := last.layout == nil && !e.shown && history.Since(last.number, horizon) < 0
		e.indexed, e.awake = e.indexed && !gone, e.awake && !gone
		return gone
	})
	r.awake.sift()
	r.bodies.prune(r.rules)
}

func (r *replica) release(records []dated) {
	for _, rec := range records {
		free := r.spare(len(rec.row))
		*free = append(*free, rec.record)
	}
}

// recycle frees every record of one that will not be read again.
func (r *replica) recycle() {
	for _, e := range r.entities {
		r.release(e.records)
	}
	r.entities = nil
}
