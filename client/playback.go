package client

import (
	"errors"
	"math"
	"slices"
	"time"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
)

const (
	// headStart is how much of a playback is in hand before it plays. Each time that a live one
	// runs dry it waits for as much again, and it runs a little fast while it has over two.
	headStart, hurry = 150 * time.Millisecond, 1.02
	// mostAhead is the samples that are decoded ahead of the one being drawn. With those
	// behind it, which a view reaches back into, they fit in what a replica keeps.
	mostAhead = kept / 2
	// mostQueued bounds the bytes that wait behind those.
	mostQueued = 2 * wire.MaxBacklog
)

// playback is a wire.Playback as it is played. A spectator, a kill-cam and a replay differ only in
// who sends it.
type playback struct {
	*mirror
	rules *rules.Rules
	// followed is whose view it has.
	followed ecs.ID

	number           uint32
	start            uint32
	past, last       bool
	playing, skipped bool
	// afresh is true if the next sample has all that there is.
	afresh bool

	parts  [][]byte // those that have yet to be decoded, and nil for a break
	queued int
	views  *history.Ring[[]wire.Viewpoint]
	// behind is how many ticks before the newest sample the subject is drawn.
	behind float64
	// delay is how many the others are.
	delay float64
}

func (p *playback) queue(m *wire.Playback) error {
	if p.skipped {
		return nil
	}
	p.past, p.last = p.past || m.Past, p.last || m.Last
	if m.Start != 0 {
		p.start = m.Start
	}
	if m.Afresh {
		p.parts = append(p.parts, nil)
	}
	for _, part := range m.Parts {
		if p.parts, p.queued = append(p.parts, part), p.queued+len(part)+wire.LeastCost; len(part) == 0 || p.queued > mostQueued {
			return errors.New("a playback has an empty part, or runs too far ahead")
		}
	}
	return p.decode()
}

// decode reads a live playback as it comes, and any other as it is needed.
func (p *playback) decode() (err error) {
	n := 0
	for ; n < len(p.parts) && err == nil && (!p.past || p.behind < float64(mostAhead*p.rules.SendEvery)); n++ {
		switch part := p.parts[n]; {
		case part == nil:
			p.afresh = true
			continue
		case wire.IsSample(part):
			err = p.readSample(part)
		default:
			_, err = p.inbox.read(part)
		}
		p.queued -= len(p.parts[n]) + wire.LeastCost
	}
	p.parts = slices.Delete(p.parts, 0, n)
	return err
}

func (p *playback) readSample(data []byte) error {
	r, every := &p.replica.reader, p.rules.SendEvery
	if r.Reset(data); p.views == nil {
		p.views = history.NewRing[[]wire.Viewpoint](kept)
	}
	number, views := wire.ReadSample(r, every, nil)
	first, sends := len(p.replica.applied) == 0, history.Since(number, p.replica.header.Number)
	if !first && sends <= 0 {
		r.Fail("a sample is out of order")
	}
	if p.replica.readEntries(&wire.SnapshotHeader{Number: number, Baseline: 1}); r.Err != nil {
		return r.Err
	}
	for i := 0; p.afresh && i < len(p.replica.entities); i++ {
		if e := p.replica.entities[i]; e.records[len(e.records)-1].number != number {
			p.replica.insert(e.id, p.replica.newRecord(number, nil))
		}
	}
	*p.views.Put(number), p.afresh = views, false
	p.replica.applied, p.replica.header.Number = append(p.replica.applied, number), number
	p.replica.snapshots++
	p.replica.prune()
	if p.behind = min(p.behind+float64(sends*every), float64((mostAhead+1)*every)); first {
		if p.behind = 0; p.past && p.start != 0 {
			p.behind = min(float64(history.Since(number, p.start)*every), 0)
		}
	}
	return nil
}

// play draws the next frame of a playback, and reports whether there will be more. closed is true once
// the connection has ended.
func (p *playback) play(elapsed float64, closed bool) (more bool, err error) {
	enough := float64(p.rules.Ticks(headStart))
	ended := p.last || closed
	if p.skipped {
		return false, nil
	}
	if p.playing = p.playing || ended || p.behind >= min(enough, float64(mostAhead*p.rules.SendEvery)); !p.playing && !p.drawer.frame.Ready {
		return true, nil
	}
	if !p.past && p.behind > 2*enough {
		elapsed *= hurry
	}
	if p.playing && p.drawer.frame.Ready {
		p.behind -= elapsed
	}
	if err = p.decode(); err != nil {
		p.parts = nil
	}
	if p.behind <= 0 {
		p.behind, p.playing = 0, false
	}
	p.draw(!p.playing && (closed || err != nil))
	return p.playing || !ended, err
}

// draw puts the subject in the place of the own character. The last frame has all events that are left.
func (p *playback) draw(last bool) {
	d, f := &p.drawer, &p.drawer.frame
	d.subjectView = p.viewAt(p.behind)
	viewpoint, behind := p.viewpoint(&d.subjectView)
	d.subject, p.delay = viewpoint.Character, p.behind+behind
	others := p.viewAt(p.delay)
	p.begin(engine.See(others.From, others.To, p.replica.header.Number, float64(others.Fraction)))
	d.drawEntities()
	f.Past, f.Player, f.Watched, f.Eye = p.past, viewpoint.Player, 0, geom.Vec3{}
	d.resolve(&f.Player)
	if shown := f.Character(d.subject); shown != nil {
		if f.Watched, f.Eye = shown.ID, shown.Eye; p.replica.find(shown.ID).at(d.subjectView.From).commanded() {
			if p.sim.world.Character(shown.ID) == nil {
				p.sim.Adopt(shown.ID)
			}
			f.Self = p.sim.world.Character(shown.ID)
			component[components.Clock](d.store, shown.ID, rules.Clock).Command = viewpoint.Ran
		}
	}
	// The subject saw its own acts at once, and those of others as it drew them.
	p.inbox.waiting = slices.DeleteFunc(p.inbox.waiting, func(q queuedEvent) bool {
		due := last || history.Since(q.snapshot, d.viewOf(q.Source).From) <= 0
		if due {
			p.inbox.hand(&q, p.tell)
		}
		return due
	})
	d.end()
}

// tell passes over what happened before the start.
func (p *playback) tell(q *queuedEvent) {
	if p.start == 0 || history.Since(q.snapshot, p.start) >= 0 {
		p.drawer.tell(q)
	}
}

// viewAt returns the view some ticks before the newest sample, or of the oldest.
func (p *playback) viewAt(behind float64) engine.View {
	ago := func(i int) float64 {
		return float64(history.Since(p.replica.header.Number, p.replica.applied[i]) * p.rules.SendEvery)
	}
	i := len(p.replica.applied) - 1
	for i > 0 && ago(i) < behind {
		i--
	}
	v := engine.View{From: p.replica.applied[i], To: p.replica.applied[i]}
	if i+1 < len(p.replica.applied) && ago(i) >= behind {
		share := (ago(i) - behind) / (ago(i) - ago(i+1))
		v.To, v.Fraction = p.replica.applied[i+1], float32(min(math.Floor(share*wire.FractionUnits), wire.FractionUnits-1)/wire.FractionUnits)
	}
	return v
}

// viewpoint returns the subject's in a view, and the ticks by which that drew the others behind itself.
func (p *playback) viewpoint(view *engine.View) (wire.Viewpoint, float64) {
	in := func(sample uint32) (found wire.Viewpoint) {
		if views := p.views.At(sample); views != nil && p.followed != 0 {
			if i := slices.IndexFunc(*views, func(v wire.Viewpoint) bool { return v.Player == p.followed || v.Character == p.followed }); i >= 0 {
				found = (*views)[i]
			}
		}
		return found
	}
	from, to := in(view.From), in(view.To)
	if from.Player == 0 {
		from.Character = p.followed
	}
	if rec := p.replica.find(from.Character).at(view.From); rec == nil || rec.kind == nil {
		from.Character = 0
	}
	if to.Player == 0 {
		to = from
	}
	return from, (float64(from.Behind) + (float64(to.Behind)-float64(from.Behind))*float64(view.Fraction)) / wire.BehindUnits
}
