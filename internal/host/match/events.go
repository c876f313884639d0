package match

import (
	"slices"

	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/transport"
)

// herald keeps the last batch of events that was encoded, since players who
// see the same fight are sent the same bytes.
type herald struct {
	wanted, encoded selection
	batch           wire.Batch
	batchEncoder    wire.Encoder
	batchBytes      []byte
}

// selection is what one player is told of a send's events.
type selection struct {
	picks []pick
	needs []ecs.ID
}

// pick is an index into the core's events, and what is left in of that event.
type pick struct {
	event          int32
	needs          int32 // where its part of the selection's ends
	source, target bool
}

// sendEvents sends a player the events that it may know of, and returns their
// size. A congested link is spared other characters' cues and impacts.
func (m *Match) sendEvents(s *seat, number uint32, congested bool) int {
	w := &m.wanted
	if m.selectEvents(s, congested, w); len(w.picks) == 0 {
		return 0
	}
	if m.batch.Snapshot != number || !slices.Equal(w.picks, m.encoded.picks) || !slices.Equal(w.needs, m.encoded.needs) {
		m.encodeEvents(w, number)
		m.wanted, m.encoded = m.encoded, m.wanted
	}
	s.conn.Send(transport.Ordered, m.batchBytes)
	s.lastBatch = number
	return len(m.batchBytes)
}

func (m *Match) selectEvents(s *seat, congested bool, out *selection) {
	out.picks, out.needs = out.picks[:0], out.needs[:0]
	if len(m.core.Events) == 0 {
		return
	}
	var own ecs.ID
	if p := m.world.Player(s.player); p != nil && p.Character() != nil {
		own = p.Character().ID()
	}
	for i := range m.core.Events {
		e := &m.core.Events[i]
		others := e.Kind != wire.EventMessage && e.Source != own
		if e.To != 0 && e.To != s.player || others && congested {
			continue
		}
		p := pick{event: int32(i), source: !others || s.watches(e.Source), target: e.Target != 0 && s.watches(e.Target)}
		if !p.source && !p.target {
			continue
		}
		for _, id := range e.Needs {
			if s.sees(id) {
				out.needs = append(out.needs, id)
			}
		}
		p.needs = int32(len(out.needs))
		out.picks = append(out.picks, p)
	}
}

func (m *Match) encodeEvents(selected *selection, number uint32) {
	m.batch.Snapshot, m.batch.Events = number, m.batch.Events[:0]
	var needs int32
	for _, p := range selected.picks {
		queued := &m.core.Events[p.event]
		e := queued.Event
		if !p.source {
			e.Source, e.Generation = 0, 0
		}
		if !p.target {
			e.Target, e.Hitbox = 0, 0
		}
		e.Age = uint16(history.Since(m.rules.TickOf(number), queued.Tick))
		e.Needs, needs = selected.needs[needs:p.needs], p.needs
		m.batch.Events = append(m.batch.Events, e)
	}
	m.batchBytes = wire.Encode(&m.batchEncoder, &m.batch)
}
