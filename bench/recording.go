package main

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/cmd/demo/workload"
	"github.com/afterblow/afterblow/internal/game/compile"
	"github.com/afterblow/afterblow/internal/host/match"
	"github.com/afterblow/afterblow/internal/test/simlink"
	"github.com/afterblow/afterblow/transport"
)

// fps is every client's frame rate.
const fps = 64

const nearRTT = 2 * time.Millisecond

// scene describes a match.
type scene struct {
	game     *afterblow.Game
	settings afterblow.Settings
	players  int
	player   func(seed uint64) workload.Player
	// rtt, if it is set, is every link's round trip.
	rtt time.Duration
	// monsters are spread over so many arenas.
	monsters, arenas int
	// Nothing is measured during warmUp, which fills history and buffers.
	warmUp, length time.Duration
}

// arenaScene is the usual match: ten of the demo's bots.
func arenaScene(tickRate int, settings afterblow.Settings) scene {
	return scene{
		game: workload.Arena(tickRate), settings: settings, players: workload.Squad, player: workload.Bot,
		warmUp: 5 * time.Second, length: 20 * time.Second,
	}
}

// crowdScene has nine others in each player's view, up to 100 players. Past
// that it has ten players, and monsters for the rest.
func crowdScene(characters int) scene {
	s := scene{game: workload.Crowd(), players: characters, player: workload.Soldier, warmUp: 2 * time.Second, length: 4 * time.Second}
	if characters > 100 {
		s.players, s.monsters, s.arenas, s.length = workload.Squad, characters-workload.Squad, 10, 2*time.Second
	}
	return s
}

// recording is all that real clients sent a match, by tick. The server is
// deterministic, so a replay does the same work with no client in the process.
type recording struct {
	scene
	rules *compile.Game
	logs  []*messageLog
	// before and after are the counts at the two ends of the measured part.
	before, after afterblow.Stats
}

// messageLog is what one client sent.
type messageLog struct{ messages []received }

type received struct {
	tick uint64
	transport.Message
}

// recorder is the server's end of a link.
type recorder struct {
	transport.Conn
	*messageLog
	host *host
}

func (r recorder) Receive() (transport.Message, bool) {
	m, ok := r.Conn.Receive()
	if ok {
		m.Data = slices.Clone(m.Data)
		r.messages = append(r.messages, received{r.host.ticks, m})
	}
	return m, ok
}

// host is a match and its monsters.
type host struct {
	*match.Match
	ticks uint64
	drive func()
	// sent is the bytes of every message in a replay.
	sent int
}

func (r *recording) open() (*host, error) {
	settings := r.settings
	settings.MaxPlayers = r.players
	m, err := match.New(r.rules, match.Config{Settings: settings})
	if err != nil {
		return nil, err
	}
	return &host{Match: m, drive: workload.Monsters(m.World(), r.monsters, r.arenas)}, nil
}

func (h *host) admit(conn transport.Conn) error {
	if refusal := h.Admit(conn, match.Arrival{}); refusal != nil {
		return refusal
	}
	return nil
}

func (h *host) step() {
	h.drive()
	h.Tick()
	h.ticks++
}

// record plays a scene in virtual time, on round trips from 20 to 92 ms.
func record(s scene) (*recording, error) {
	rules, err := compile.New(s.game)
	if err != nil {
		return nil, err
	}
	r, clock := &recording{scene: s, rules: rules}, simlink.NewClock()
	h, err := r.open()
	if err != nil {
		return nil, err
	}
	var failed error
	for i := range s.players {
		link := transport.Link{RTT: cmp.Or(s.rtt, time.Duration(20+8*(i%workload.Squad))*time.Millisecond)}
		near, far := simlink.Pair(clock, uint64(i), link)
		c, err := client.New(near, client.Config{Game: s.game})
		if err != nil {
			return nil, err
		}
		clock.Advance(link.RTT)
		far.Receive() // the hello
		r.logs = append(r.logs, &messageLog{})
		if err := h.admit(recorder{far, r.logs[i], h}); err != nil {
			return nil, err
		}
		play, in := s.player(uint64(i)), ability.Input{}
		clock.Every(time.Second/fps, func() bool {
			f, err := c.Frame(in, client.View{})
			in, failed = play(f), cmp.Or(failed, err)
			return err == nil
		})
	}
	clock.Every(rules.Duration(1), func() bool { h.step(); return true })
	clock.Advance(s.warmUp)
	r.before = h.Stats()
	clock.Advance(s.length)
	if r.after = h.Stats(); failed == nil && r.after.Stalls != r.before.Stalls {
		failed = errors.New("a player stalled")
	}
	return r, failed
}

// ticks returns the length of the measured part.
func (r *recording) ticks() int { return int(r.after.Ticks - r.before.Ticks) }

// snapshotBytes returns the mean over the measured part.
func (r *recording) snapshotBytes() float64 {
	return float64(r.after.SnapshotBytes-r.before.SnapshotBytes) / float64(r.after.Snapshots-r.before.Snapshots)
}

// playback is a connection that repeats a log. Like a real one, it copies what it is sent.
type playback struct {
	left []received
	host *host
	sent []byte
}

func (p *playback) Receive() (transport.Message, bool) {
	if len(p.left) == 0 || p.left[0].tick > p.host.ticks {
		return transport.Message{}, false
	}
	m := p.left[0].Message
	p.left = p.left[1:]
	return m, true
}

func (p *playback) Send(_ transport.Delivery, data []byte) {
	p.sent, p.host.sent = append(p.sent[:0], data...), p.host.sent+len(data)
}

func (*playback) Budget(time.Duration) int     { return 1 << 20 }
func (*playback) Stats() transport.Stats       { return transport.Stats{} }
func (*playback) Close(transport.Code, string) {}
func (*playback) Err() error                   { return nil }

// replay is a recording's match on its own.
type replay struct {
	*host
	of *recording
}

// replay returns the match at the end of its warm-up.
func (r *recording) replay() (replay, error) {
	h, err := r.open()
	if err != nil {
		return replay{}, err
	}
	for _, l := range r.logs {
		if err := h.admit(&playback{left: l.messages, host: h, sent: make([]byte, 0, 2048)}); err != nil {
			return replay{}, err
		}
	}
	for h.ticks < r.before.Ticks {
		h.step()
	}
	return replay{h, r}, nil
}

// rehearse records a scene and returns its replay.
func rehearse(s scene) (replay, error) {
	r, err := record(s)
	if err != nil {
		return replay{}, err
	}
	return r.replay()
}

func (p replay) over() bool { return p.ticks >= p.of.after.Ticks }

// verify checks that a replay that is over did what the recorded match did.
func (p replay) verify() error {
	got, want := p.Stats(), p.of.after
	if got.StageTime, got.SystemTime = want.StageTime, want.SystemTime; !reflect.DeepEqual(got, want) {
		return fmt.Errorf("the replay counted %+v, and the recorded match %+v", got, want)
	}
	return nil
}

func (p replay) finish() {
	for !p.over() {
		p.step()
	}
}
