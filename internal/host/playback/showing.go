package playback

import (
	"cmp"
	"slices"
	"time"

	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/wire"
)

const (
	// A playback's message holds the samples of this long, or goes once it has so many bytes.
	playbackInterval = 50 * time.Millisecond
	playbackBytes    = 64 << 10
	// rewindSpeed is how many samples of the past are sent in each send.
	rewindSpeed = 2
	// mostEvents bounds the cues and impacts of one sample.
	mostEvents = 1024
)

// Listener is someone who is told of events: a player's client, or a showing.
type Listener interface {
	// Watches reports whether it has an entity, and Watched whether it had until just now.
	Watches(ecs.ID) bool
	Watched(ecs.ID) bool
}

// Viewer is the player whose knowledge bounds a showing.
type Viewer interface {
	Listener
	Player() ecs.ID
	// Audience returns which row it is sent of an entity with some owner, on some team.
	Audience(owner ecs.ID, team uint8) ecs.Visibility
	// Disclose returns as much of an event as a listener, with some character of its own, may know.
	Disclose(e *engine.Event, own ecs.ID, to Listener) (wire.Event, bool)
}

// Showing turns samples into messages for a kill-cam, a followed player, or all the spectators.
type Showing struct {
	wire.Playback
	a *Archive
	// next is the sample to write, and end the last of a kill-cam.
	next, end uint32
	// through is nil for the spectators, who know everything.
	through Viewer
	// told is the entities that it has, in order, and before those of the sample before.
	told, before []told
	// cast is the entities of a kill-cam's last sample.
	cast, spare []Entity

	// parts backs Parts, which has so many samples, and key is true if the first is whole.
	parts   []byte
	samples int
	key     bool
	send    func(message []byte, key bool)
}

type told struct {
	id     ecs.ID
	layout *wire.Layout
}

// NewShowing returns one that shows nothing yet. key is true for a message that relies on none before.
func NewShowing(send func(message []byte, key bool)) *Showing { return &Showing{send: send} }

// Show starts a showing afresh: of a subject's last ticks up to the send after latest, or with
// no ticks of what it sees from then on. The past begins no sooner than the subject did. A subject of zero ends it.
func (a *Archive) Show(l *Showing, subject ecs.ID, ticks int, latest uint32) {
	l.a, l.Playback = a, wire.Playback{Number: l.Number + 1, Subject: subject, Past: ticks > 0, Parts: l.Parts[:0]}
	l.told, l.parts, l.samples, l.end = l.told[:0], l.parts[:0], 0, latest+1
	l.cast = l.cast[:0]
	l.Start = l.end - uint32(ticks/a.rules.SendEvery)
	if l.next = l.Start; l.Past {
		l.Start = a.firstWith(subject, l.Start, latest)
		l.next = a.keyBefore(l.Start-uint32(a.sends(lead)), latest)
	} else if subject != 0 {
		a.following = true
	} else {
		l.flush()
	}
}

// PlayLive sends the latest sample as a followed player has it. With nil it passes over this one.
func (a *Archive) PlayLive(l *Showing, followed Viewer) {
	if a.following = true; followed != nil {
		l.through = followed
		l.write(a.latest, l.next != a.latest.Number, nil)
	}
}

// PlayPast sends the next samples of a kill-cam to its viewer.
func (a *Archive) PlayPast(l *Showing, viewer Viewer) {
	l.through = viewer
	for i := 0; i < rewindSpeed && !l.Last; i++ {
		t := a.samples.At(l.next)
		if t != nil {
			l.cast, l.spare = t.changes.apply(l.cast, l.spare[:0]), l.cast
			whole := *t
			whole.Entities = l.cast
			l.write(&whole, false, nil)
		}
		if l.Last = t == nil || t.Number == l.end; l.Last {
			l.flush()
		}
	}
}

// audience returns which of an entity's rows the playback may have, if any.
func (l *Showing) audience(f *Entity) (ecs.Visibility, bool) {
	peer := l.through
	if peer == nil || f.ID == l.Subject && f.Character {
		return ecs.Owner, true
	}
	// What has gone since cannot be asked about: a projectile goes by its shooter.
	gone := l.Past && (f.Owner == peer.Player() && f.Character || f.Shooter != 0 && (f.Shooter == l.Subject || peer.Watches(f.Shooter)))
	return peer.Audience(f.Owner, f.Team), gone || f.Global || peer.Watches(f.ID)
}

// write adds a sample. With rekey, it relies on none before. Any of the game's messages to
// everyone that are among events go with it.
func (l *Showing) write(t *Sample, rekey bool, events []engine.Event) {
	a, w := l.a, &l.a.writer
	if rekey && l.samples > 0 {
		l.flush()
	}
	views := t.Views
	if l.through != nil {
		i := slices.IndexFunc(views, func(v wire.Viewpoint) bool { return v.Player == l.Subject || v.Character == l.Subject })
		views = views[max(i, 0) : i+1]
	}
	wire.WriteSample(w, t.Number, a.rules.TickOf(t.Number), views)
	was, is, previous := l.told, l.before[:0], ecs.ID(0)
	head := func(id ecs.ID, form wire.Form) {
		wire.WriteHead(w, id, previous, form, false)
		previous = id
	}
	for i := range t.Entities {
		f := &t.Entities[i]
		audience, may := l.audience(f)
		for ; len(was) > 0 && was[0].id < f.ID; was = was[1:] {
			head(was[0].id, wire.Removed)
		}
		row, known := &f.Rows[audience], len(was) > 0 && was[0].id == f.ID
		switch follows := known && was[0].layout == row.Layout && !row.New && !rekey; {
		case !may || row.Layout == nil || !follows && row.Whole.Len() == 0:
			continue
		case !follows:
			head(f.ID, wire.Whole)
			row.Layout.WriteShape(w)
			w.Copy(&t.Bits, row.Whole)
		case row.Delta.Len() > 0:
			head(f.ID, wire.Delta)
			w.Copy(&t.Bits, row.Delta)
		}
		if is = append(is, told{f.ID, row.Layout}); known {
			was = was[1:]
		}
	}
	for _, gone := range was {
		head(gone.id, wire.Removed)
	}
	if l.told, l.before, l.next = is, l.told, t.Number+1; len(l.Parts) == 0 {
		l.key = rekey
	}
	l.add(w.Bytes())
	l.tell(t, views, events)
	if l.samples++; l.samples >= a.sends(playbackInterval) {
		l.flush()
	}
}

// tell adds a sample's events.
func (l *Showing) tell(t *Sample, views []wire.Viewpoint, events []engine.Event) {
	a, own := l.a, ecs.ID(0)
	if l.through != nil && len(views) > 0 {
		own = views[0].Character
	}
	b := &a.batch
	b.Snapshot, b.Events = t.Number, b.Events[:0]
	tell := func(e wire.Event, tick uint32) {
		e.Age = uint32(history.Since(a.rules.TickOf(t.Number), tick))
		b.Events = append(b.Events, e)
	}
	flush := func() {
		if len(b.Events) > 0 {
			l.add(wire.Encode(&a.partEncoder, b))
			b.Events = b.Events[:0]
		}
	}
	for i := range t.Events[:min(len(t.Events), mostEvents)] {
		if e := &t.Events[i]; l.through == nil {
			tell(e.Event, e.Tick)
		} else if told, ok := l.through.Disclose(e, own, l); ok {
			tell(told, e.Tick)
		}
	}
	flush()
	for i := range events {
		if e := &events[i]; e.Kind == wire.EventMessage && e.To == 0 {
			tell(e.Event, e.Tick)
			flush()
		}
	}
}

func (l *Showing) add(part []byte) {
	if len(l.parts) > playbackBytes {
		l.flush()
	}
	at := len(l.parts)
	l.parts = append(l.parts, part...)
	l.Parts = append(l.Parts, l.parts[at:])
}

func (l *Showing) flush() {
	l.send(wire.Encode(&l.a.encoder, &l.Playback), l.key)
	l.Parts, l.parts, l.samples, l.key = l.Parts[:0], l.parts[:0], 0, false
}

func has(list []told, id ecs.ID) bool {
	_, ok := slices.BinarySearchFunc(list, id, func(t told, id ecs.ID) int { return cmp.Compare(t.id, id) })
	return ok
}

// Watches implements Listener.
func (l *Showing) Watches(id ecs.ID) bool { return has(l.told, id) }

// Watched implements Listener.
func (l *Showing) Watched(id ecs.ID) bool { return has(l.told, id) || has(l.before, id) }
