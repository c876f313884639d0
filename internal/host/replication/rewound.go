package replication

import (
	"math/bits"
	"unsafe"

	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/store"
)

// rewound is the past of the game's own components that are kept in history, as they were sent.
type rewound struct {
	pasts map[rewoundKey]*rewoundPast
	free  map[int][]*rewoundPast // by component
	// pointers has no address between calls, so that a layout writes to one component alone.
	pointers store.Pointers
}

type rewoundKey struct {
	id        ecs.ID
	component int
}

type rewoundPast struct {
	// rows is by the send's number, and last is the newest.
	rows *history.Ring[[]int32]
	last uint32
	// room is for the rows that have yet to be used.
	room []int32
}

func (r *Replicator) layoutOf(component int) *wire.Layout {
	return r.core.Layouts.Get(store.MaskOf(component), ecs.Everyone)
}

// keepRewound adds this send, and forgets the entities that no view can still have.
func (r *Replicator) keepRewound() {
	k := &r.rewound
	for i := range r.tracked {
		t := &r.tracked[i]
		for component := range t.mask.And(r.rules.Rewound).All() {
			layout := r.layoutOf(component)
			past, width := k.past(rewoundKey{t.id, component}, r.oldestSource()+1, len(layout.Columns)), len(layout.Columns)
			row := past.rows.Put(r.number)
			if past.last = r.number; *row == nil {
				*row, past.room = past.room[:width], past.room[width:]
			}
			k.pointers[component] = r.core.Store.Get(t.entity, component)
			layout.Pack(&k.pointers, *row)
			k.pointers[component] = nil
		}
	}
	for key, past := range k.pasts {
		if history.Since(r.number, past.last) > Remembered {
			delete(k.pasts, key)
			k.free[key.component] = append(k.free[key.component], past)
		}
	}
}

func (k *rewound) past(key rewoundKey, sends, width int) *rewoundPast {
	past := k.pasts[key]
	if past != nil {
		return past
	}
	if free := k.free[key.component]; len(free) > 0 {
		past, k.free[key.component] = free[len(free)-1], free[:len(free)-1]
	} else { // the ring is a power of two long
		past = &rewoundPast{rows: history.NewRing[[]int32](sends), room: make([]int32, width<<bits.Len(uint(sends-1)))}
	}
	k.pasts[key] = past
	return past
}

// Values implements engine.Records.
func (peer *Peer) Values(v *engine.View, id ecs.ID, component int, from, to unsafe.Pointer) (fraction float32, ok bool) {
	r, l := peer.r, peer.anyLink(id)
	past := r.rewound.pasts[rewoundKey{id, component}]
	if l == nil || past == nil {
		return 0, false
	}
	s := peer.sources(v)
	first, second, fraction, _, ok := s.span(l, func(tick uint32) bool { return past.rows.At(r.sendOf(tick)) != nil })
	if !ok {
		return 0, false
	}
	for i, at := range [...]unsafe.Pointer{from, to} {
		r.rewound.pointers[component] = at
		r.layoutOf(component).Unpack(&r.rewound.pointers, *past.rows.At(r.sendOf([...]uint32{first, second}[i])), 0)
	}
	r.rewound.pointers[component] = nil
	return fraction, true
}

// sendOf returns the number of the recent send of a tick.
func (r *Replicator) sendOf(tick uint32) uint32 {
	return r.number - uint32(history.Since(r.rules.TickOf(r.number), tick)/r.rules.SendEvery)
}
