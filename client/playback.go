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
	// view and viewpoint are the subject's in this frame.
	view      engine.View
	viewpoint wire.Viewpoint
}

// Follow has a spectator watch a player, or a character, from the next frame. Zero flies
// free. It does nothing for a client that plays.
func (c *Client) Follow(subject ecs.ID) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.followed = subject
}

// Skip ends the frame's Cam, until the server shows another.
func (c *Client) Skip() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.cam != nil {
		c.cam.playback.skipped = true
	}
}

func (c *Client) readPlayback(data []byte) error {
	var m wire.Playback
	if err := wire.Decode(data, &m); err != nil {
		return err
	}
	if c.playback != nil {
		return c.queue(&m)
	}
	if c.cam == nil || c.cam.playback.number != m.Number {
		c.cam = &Client{config: c.config, rules: c.rules, conn: c.conn, welcome: &wire.Welcome{}, seated: make(chan struct{})}
		c.cam.revisions.game, c.cam.layouts.Schema = c.revisions.game, c.rules.Schema
		c.cam.playback, c.cam.followed = &playback{number: m.Number, skipped: m.Subject == 0}, m.Subject
	}
	return c.cam.queue(&m)
}

func (c *Client) queue(m *wire.Playback) error {
	s := c.playback
	if s.skipped {
		return nil
	}
	s.past, s.last = s.past || m.Past, s.last || m.Last
	if m.Start != 0 {
		s.start = m.Start
	}
	if m.Afresh {
		s.parts = append(s.parts, nil)
	}
	for _, part := range m.Parts {
		if s.parts, s.queued = append(s.parts, part), s.queued+len(part)+wire.LeastCost; len(part) == 0 || s.queued > mostQueued {
			return errors.New("a playback has an empty part, or runs too far ahead")
		}
	}
	return c.decode()
}

// decode reads a live playback as it comes, and any other as it is needed.
func (c *Client) decode() (err error) {
	s, n := c.playback, 0
	for ; n < len(s.parts) && err == nil && (!s.past || s.behind < float64(mostAhead*c.rules.SendEvery)); n++ {
		switch part := s.parts[n]; {
		case part == nil:
			s.afresh = true
			continue
		case wire.IsSample(part):
			err = c.readSample(part)
		default:
			err = c.readBatch(part)
		}
		s.queued -= len(s.parts[n]) + wire.LeastCost
	}
	s.parts = slices.Delete(s.parts, 0, n)
	return err
}

func (c *Client) readSample(data []byte) error {
	s, r, every := c.playback, &c.reader, c.rules.SendEvery
	if r.Reset(data); s.views == nil {
		s.views = history.NewRing[[]wire.Viewpoint](kept)
	}
	number, views := wire.ReadSample(r, every, nil)
	first, sends := len(c.applied) == 0, history.Since(number, c.header.Number)
	if !first && sends <= 0 {
		r.Fail("a sample is out of order")
	}
	if c.readEntries(&wire.SnapshotHeader{Number: number, Baseline: 1}); r.Err != nil {
		return r.Err
	}
	for i := 0; s.afresh && i < len(c.entities); i++ {
		if e := c.entities[i]; e.records[len(e.records)-1].number != number {
			c.insert(e.id, c.newRecord(number, nil))
		}
	}
	*s.views.Put(number), s.afresh = views, false
	c.applied, c.header.Number = append(c.applied, number), number
	c.stats.Snapshots++
	c.prune()
	if s.behind = min(s.behind+float64(sends*every), float64((mostAhead+1)*every)); first {
		if s.behind, c.lastFrame = 0, c.arrival; s.past && s.start != 0 {
			s.behind = min(float64(history.Since(number, s.start)*every), 0)
		}
		close(c.seated)
	}
	return nil
}

// playCam draws a player's kill-cam, or the teammate that it follows.
func (c *Client) playCam(elapsed float64) {
	cam := c.cam
	if c.frame.Cam = nil; cam == nil || cam.playback.skipped || len(cam.applied) == 0 || c.err != nil {
		return
	}
	if cam.world == nil {
		cam.startWorld()
	}
	cam.frame.Game, cam.frame.Events = c.frame.Game, cam.frame.Events[:0]
	if cam.playback.skipped = !cam.play(elapsed); cam.frame.Ready && !cam.playback.skipped {
		c.frame.Cam = &cam.frame
	}
}

// play draws the next frame of a playback, and reports whether there will be more.
func (c *Client) play(elapsed float64) bool {
	s, enough := c.playback, float64(c.rules.Ticks(headStart))
	ended := s.last || c.err != nil
	if s.skipped {
		return false
	}
	if s.playing = s.playing || ended || s.behind >= min(enough, float64(mostAhead*c.rules.SendEvery)); !s.playing && !c.frame.Ready {
		return true
	}
	if !s.past && s.behind > 2*enough {
		elapsed *= hurry
	}
	if s.playing && c.frame.Ready {
		s.behind -= elapsed
	}
	if err := c.decode(); err != nil {
		c.fail(wire.CodeInvalid, err.Error())
		s.parts = nil
	}
	if s.behind <= 0 {
		s.behind, s.playing = 0, false
	}
	s.view, s.viewpoint = c.viewAt(s.behind), wire.Viewpoint{}
	others := s.behind + c.findSubject()
	v := c.viewAt(others)
	c.see(engine.See(v.From, v.To, c.header.Number, float64(v.Fraction)))
	c.stats.Delay = time.Duration(others * float64(c.rules.Duration(1)))
	c.draw(elapsed)
	return s.playing || !ended
}

// viewAt returns the view some ticks before the newest sample, or of the oldest.
func (c *Client) viewAt(behind float64) engine.View {
	ago := func(i int) float64 { return float64(history.Since(c.header.Number, c.applied[i]) * c.rules.SendEvery) }
	i := len(c.applied) - 1
	for i > 0 && ago(i) < behind {
		i--
	}
	v := engine.View{From: c.applied[i], To: c.applied[i]}
	if i+1 < len(c.applied) && ago(i) > behind {
		share := (ago(i) - behind) / (ago(i) - ago(i+1))
		v.To, v.Fraction = c.applied[i+1], float32(min(math.Floor(share*wire.FractionUnits), wire.FractionUnits-1)/wire.FractionUnits)
	}
	return v
}

// findSubject sets the viewpoint, and returns the ticks by which that drew the others behind itself.
func (c *Client) findSubject() float64 {
	s := c.playback
	in := func(sample uint32) (found wire.Viewpoint) {
		if views := s.views.At(sample); views != nil && c.followed != 0 {
			if i := slices.IndexFunc(*views, func(v wire.Viewpoint) bool { return v.Player == c.followed || v.Character == c.followed }); i >= 0 {
				found = (*views)[i]
			}
		}
		return found
	}
	from, to := in(s.view.From), in(s.view.To)
	if from.Player == 0 {
		from.Character = c.followed
	}
	if rec := c.find(from.Character).at(s.view.From); rec == nil || rec.kind == nil {
		from.Character = 0
	}
	if s.viewpoint = from; to.Player == 0 {
		to = from
	}
	return (float64(from.Behind) + (float64(to.Behind)-float64(from.Behind))*float64(s.view.Fraction)) / wire.BehindUnits
}

// drawWatched puts the subject in the place of the own character, and hands over the events.
func (c *Client) drawWatched() {
	s, f := c.playback, &c.frame
	f.Past, f.Watched, f.Eye = s.past, 0, geom.Vec3{}
	if c.core.Entities().Exists(s.viewpoint.Player) {
		f.Player = s.viewpoint.Player
	}
	if shown := f.Character(s.viewpoint.Character); shown != nil {
		f.Watched, f.Eye = shown.ID, shown.Eye
		if c.find(shown.ID).at(s.view.From).commanded() {
			if c.world.Character(shown.ID) == nil {
				c.core.Simulation.Adopt(shown.ID)
			}
			f.Self = c.world.Character(shown.ID)
			engine.Component[components.Clock](&c.core, shown.ID, rules.Clock).Command = s.viewpoint.Ran
		}
	}
	// The subject saw its own acts at once, and those of others as it drew them.
	c.inbox.waiting = slices.DeleteFunc(c.inbox.waiting, func(q queuedEvent) bool {
		due := history.Since(q.snapshot, c.viewOf(q.Source).From) <= 0 || !s.playing && c.err != nil
		if early := s.start != 0 && history.Since(q.snapshot, s.start) < 0; due && !early && !c.stale(&q) {
			c.dispatch(&q)
		}
		return due
	})
}
