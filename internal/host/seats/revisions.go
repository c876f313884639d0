package seats

import (
	"slices"
	"time"

	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/transport"
)

// revision is one set of a game's numbers.
type revision struct {
	number  uint32
	numbers []int64
	// change is the message that makes it of the one before, and whole of nothing.
	change, whole []byte
	// began is the tick on which it was sent.
	began uint32
}

// Retune tells every client of the newest revision's numbers, and keeps them for those who join.
func (t *Table) Retune(numbers []int64) {
	r := revision{number: t.rules.Revision, numbers: numbers, began: t.core.Tick}
	if n := len(t.revisions); n > 0 {
		r.change = wire.EncodeTuning(r.number, t.revisions[n-1].numbers, numbers)
		send := func(c transport.Conn) { c.Send(transport.Ordered, r.change) }
		t.Conns(send)
		t.replicator.Playbacks.EachSpectator(send)
	}
	t.revisions = append(t.revisions, r)
	t.revisions = slices.Delete(t.revisions, 0, max(len(t.revisions)-rules.KeptRevisions, 0))
}

// sendRevisions comes before a welcome. It includes the old ones that may still be in use.
func (t *Table) sendRevisions(conn transport.Conn) {
	first := 0
	for first+1 < len(t.revisions) && history.Since(t.core.Tick, t.revisions[first+1].began) > t.outlasts(t.revisions[first].number) {
		first++
	}
	for i := first; i < len(t.revisions); i++ {
		r := &t.revisions[i]
		if i > first {
			conn.Send(transport.Ordered, r.change)
			continue
		}
		if r.whole == nil {
			r.whole = wire.EncodeTuning(r.number, nil, r.numbers)
		}
		conn.Send(transport.Ordered, r.whole)
	}
}

// outlasts returns the most ticks for which a revision is used once it is replaced.
func (t *Table) outlasts(revision uint32) int {
	var life time.Duration
	for _, p := range t.rules.At(revision).Projectiles.All {
		life = max(life, p.Life)
	}
	return t.retuneGrace + t.rules.Ticks(life) + t.rewindCap
}

// Revision implements engine.Seat.
func (s *seat) Revision() uint32 { return s.revision }

// takeRevision moves on to the one that a command names. It never goes back, and does not
// stay on one that was replaced more than the grace ago.
func (s *seat) takeRevision(named int32) {
	t := s.t
	if s.revision == t.rules.Revision {
		return
	}
	s.revision = min(max(s.revision, uint32(named), t.revisions[0].number), t.rules.Revision)
	for _, r := range t.revisions {
		if history.Since(t.core.Tick, r.began) > t.retuneGrace {
			s.revision = max(s.revision, r.number)
		}
	}
}
