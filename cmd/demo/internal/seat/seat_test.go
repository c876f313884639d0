package seat

import (
	"context"
	"errors"
	"maps"
	"math"
	"math/rand/v2"
	"net"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/quic-go/quic-go/testutils/simnet"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/cmd/demo/internal/arena"
	"github.com/afterblow/afterblow/cmd/demo/internal/inspector"
	"github.com/afterblow/afterblow/cmd/demo/internal/page"
	"github.com/afterblow/afterblow/cmd/demo/internal/screen"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/systems"
	"github.com/afterblow/afterblow/transport"
	"github.com/afterblow/afterblow/transport/quic"
)

// shootRunner has a slow page draw a runner, and fire at its head 150 ms later.
// It returns the inspector's account.
func shootRunner(t *testing.T, rewind string, remote bool) *inspector.Shot {
	r := newRig(t, harmless(), afterblow.Settings{})
	if remote {
		r.config.Match, r.config.Shots = nil, inspector.NewLog(r.game)
	}
	// The other player crosses in front, 4 m away.
	r.sit().other(ability.Input{Forward: 1})
	r.place(ownName, geom.Vec3{X: -19}, math.Pi/2)
	r.place(otherName, geom.Vec3{X: -15, Z: -3}, 0)
	r.seat.Answer(&page.Request{Rewind: rewind})
	time.Sleep(500 * time.Millisecond)
	drawn := r.seat.Answer(&page.Request{Draw: true, Input: &page.Input{Seen: r.draw().Serial}})
	head := drawn.Characters[1].Body[0]
	yaw, pitch := vec(head[:]).Sub(vec(drawn.Self.Eye[:])).Angles()
	time.Sleep(150 * time.Millisecond)
	r.seat.Answer(&page.Request{Input: &page.Input{Seen: drawn.Serial, Yaw: yaw, Pitch: pitch, Pressed: arena.Fire}})
	time.Sleep(500 * time.Millisecond)

	in := r.seat.Inspector()
	shots := must[*inspector.List](t)(in.List(inspector.Query{Refresh: true, Player: drawn.Self.Player})).Rows
	if len(shots) != 1 || shots[0].Shooter.Name != ownName {
		t.Fatalf("the inspector lists %+v", shots)
	}
	s := must[*inspector.Shot](t)(in.Explain(shots[0].ID))
	if s.Target.Name != otherName || s.Drawn[0] != head {
		t.Fatalf("the inspector shows %q with its head at %v, and the page drew it at %v", s.Target.Name, s.Drawn[0], head)
	}
	return s
}

func TestShotIsJudgedAgainstTheFrameThatThePageDrew(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := shootRunner(t, "ondemand", false)
		if s.Outcome != "hit" || s.Hitbox != "head" || s.Disputed || *s.Error != 0 {
			t.Errorf("%+v, with an error of %v m: %s", s.Row, *s.Error, s.Reason)
		}
		if *s.Moved < 0.9 || *s.Depth < 150 || len(s.Present) != len(s.Drawn) {
			t.Errorf("the target moved %v m in %v ms, and %d of its hitboxes are shown there", *s.Moved, *s.Depth, len(s.Present))
		}
	})
}

func TestRewindSwitchedOffMissesAndTheInspectorSaysWhy(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := shootRunner(t, "off", false)
		if s.Outcome != "miss" || !s.Disputed || s.Mode != "off" || !strings.Contains(s.Reason, "Rewind was off") {
			t.Errorf("%+v in mode %q: %s", s.Row, s.Mode, s.Reason)
		}
	})
}

func TestInspectorOfARemoteServerShowsOnlyTheShootersHalf(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := shootRunner(t, "off", true)
		if s.Outcome != "hit" || len(s.Rewound) > 0 || s.Error != nil || s.Depth != nil {
			t.Errorf("%+v", s)
		}
	})
}

func TestStandInPlaysUntilAPageDoesAndTakesItsScoreAway(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, arena.New(arena.Options{}), afterblow.Settings{})
		r.config.StandIn = func(*client.Frame) ability.Input { return ability.Input{Held: arena.Crouch} }
		r.sit().other(ability.Input{})
		expect := func(when string, after time.Duration, held ability.Button, kills uint16) {
			time.Sleep(after)
			if own := r.draw().Players[0]; !r.is(func(c *systems.Character) bool { return c.Input().Held == held })() || own.Kills != kills {
				t.Errorf("%s the server does not have buttons %b, or %+v has not %d kills", when, held, own, kills)
			}
		}
		r.kill(ownName, otherName)
		expect("while a page watches", letGo/2, arena.Crouch, 1)
		r.seat.Answer(&page.Request{Input: &page.Input{Held: arena.Fire}})
		expect("while a page plays", letGo/2, arena.Fire, 0)
		expect("once it is silent", arena.RespawnAfter, 0, 0)
		r.kill(ownName, otherName)
		r.seat.Leave()
		expect("once it has gone", letGo/2, 0, 1)
		if stalls := r.match.Stats().Stalls; stalls != 0 {
			t.Errorf("the server ran out of commands %d times", stalls)
		}
	})
}

// Each gauge that says "ready" starts something, and each press on one that does not gets a word.
func TestGaugesTellTheTruth(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, arena.New(arena.Options{}), afterblow.Settings{})
		r.sit().other(ability.Input{})
		random, said, worked := rand.New(rand.NewPCG(1, 2)), map[string]bool{}, map[string]bool{}
		for n := range 900 {
			r.do(func(w *systems.World) {
				w.SetPhase(arena.WarmUp)
				own, other := named(w, ownName), named(w, otherName)
				own.Teleport(geom.Vec3{X: -19}, 0)
				other.Respawn(geom.Vec3{X: -19, Z: 1.2}, 0)
				switch n % 150 {
				case 30:
					own.ApplyEffect("stun", 0)
				case 60:
					own.AddAttribute(arena.Ammo, -arena.Magazine)
				case 90:
					own.AddAttribute(ability.Health, -10)
				case 120:
					own.AddAttribute(ability.Health, -100)
				}
			})
			time.Sleep(110 * time.Millisecond)
			// A state can end between the frame and the press, so only a steady one is judged.
			before := r.draw().Self
			i := random.IntN(len(before.Gauges) + 6)
			if i >= len(before.Gauges) {
				i = 3 + i%2 // the sword's two, more often
			}
			g := before.Gauges[i]
			r.seat.Answer(&page.Request{Input: &page.Input{Pressed: g.Button}})
			time.Sleep(slowFrame * 2)
			f, word := r.draw(), ""
			for _, e := range f.Events {
				if e.Type == "refusal" && e.Fresh {
					word = e.Detail
				}
			}
			said[word], said[g.Why] = true, true
			if worked[g.Name] = worked[g.Name] || g.Why == ""; (g.Why == "" || g.Kept) && word != "" || g.Why != "" && !g.Kept && word == "" && f.Self.Gauges[i].Why == g.Why {
				t.Fatalf("press %d: the gauge was %+v, and the answer %q", n, g, word)
			}
			if g.Wasted && f.Self.Cast != nil {
				t.Fatalf("press %d: %+v was cast", n, g)
			}
			if c := f.Self.Combo; c != nil {
				said[c.Name] = true
			}
		}
		for _, want := range []string{
			"Rifle: no ammo", "Rifle: dead", "Rifle: casting", "Dash: stunned", "Dash: cooling down", "Reload: ammo is full", "Heal: health is full",
			"if this swing hits", "Heavy: needs a sword hit", "Combo: last swing", "Swing 1", "Heavy finisher",
		} {
			if !said[want] {
				t.Errorf("the page never said %q, in %v", want, said)
			}
		}
		if len(worked) != 10 || slices.Contains(slices.Collect(maps.Values(worked)), false) {
			t.Errorf("these were ever ready: %v", worked)
		}
	})
}

// dropped returns a seat whose connection has just timed out, and whose dials fail while unreachable is set.
func dropped(t *testing.T, unreachable *atomic.Pointer[error]) (r *rig, before *screen.Frame) {
	r = newRig(t, harmless(), afterblow.Settings{})
	conns, why := make(chan transport.Conn, 2), unreachable.Swap(nil)
	r.config.Dial = func(ctx context.Context) (transport.Conn, error) {
		if err := unreachable.Load(); err != nil {
			return nil, *err
		}
		conn, err := r.pipe(ctx)
		conns <- conn
		return conn, err
	}
	before = r.sit().draw()
	unreachable.Store(why)
	(<-conns).Close(transport.TimedOut, "")
	return r, before
}

func TestSeatResumesAfterADrop(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var unreachable atomic.Pointer[error]
		unreachable.Store(new(errors.New("no route")))
		r, before := dropped(t, &unreachable)
		time.Sleep(3 * time.Second)
		if f := r.draw(); !strings.Contains(f.Notice, "Resuming, for 27 s") || !f.Net.Silent {
			t.Errorf("during the outage the page is told %q, beside %+v", f.Notice, f.Net)
		}
		unreachable.Store(nil)
		time.Sleep(2 * time.Second)
		after := r.draw()
		if after.Notice != "" || after.Self.ID != before.Self.ID || len(after.Players) != 1 || !after.Players[0].Active {
			t.Errorf("character %d became %d, among %+v: %q", before.Self.ID, after.Self.ID, after.Players, after.Notice)
		}
	})
}

func TestSeatGivesUpWhenTheGraceIsOverOrAnotherServerAnswers(t *testing.T) {
	for _, c := range []struct {
		dial, want error
		after      time.Duration
	}{{errors.New("no route"), errSilent, resumeFor}, {quic.ErrWrongPin, errGone, 0}} {
		synctest.Test(t, func(t *testing.T) {
			var unreachable atomic.Pointer[error]
			unreachable.Store(&c.dial)
			r, _ := dropped(t, &unreachable)
			began := time.Now()
			if err := <-r.ended; !errors.Is(err, c.want) || time.Since(began).Round(time.Second) != c.after {
				t.Errorf("after %v: %v", time.Since(began), err)
			}
		})
	}
}

func TestSlidersAreHeldToTheirRanges(t *testing.T) {
	s := Seat{config: Config{Link: transport.Impair(transport.Link{})}}
	s.adjust(&page.Request{Link: &page.Link{RTT: 1e300, Jitter: -5, Loss: 5}, Rewind: "off", Map: "yard"})
	if got := s.config.Link.Link(); got != (transport.Link{RTT: 400 * time.Millisecond, Loss: 0.05}) {
		t.Errorf("the link is %+v", got)
	}
}

// This is real QUIC, in virtual time.
func TestTheNetGraphReadsTheLossThatWasSet(t *testing.T) {
	for _, rtt := range []float64{0, 200} {
		synctest.Test(t, func(t *testing.T) {
			var router simnet.PerfectRouter
			socket := func(host byte) net.PacketConn {
				return simnet.NewBlockingSimConn(&net.UDPAddr{IP: net.IPv4(127, 0, 0, host), Port: 7777}, &router)
			}
			l := must[*quic.Listener](t)(quic.Listen("", quic.Config{PacketConn: socket(1)}))
			t.Cleanup(func() {
				l.Close()
				time.Sleep(time.Minute) // for an end whose goodbye was lost
			})
			r := newRig(t, harmless(), afterblow.Settings{})
			go r.server.Serve(l) //nolint:errcheck // the client fails if this does
			r.config.Dial = func(ctx context.Context) (transport.Conn, error) {
				return quic.Dial(ctx, l.Addr().String(), quic.DialConfig{Pin: l.Pin(), Impairment: r.config.Link, PacketConn: socket(2), MeasureLoss: true})
			}
			r.sit().seat.Answer(&page.Request{Link: &page.Link{RTT: rtt, Loss: 20}})
			for range 60 * 60 {
				time.Sleep(time.Second / 60)
				r.seat.Answer(&page.Request{})
			}
			n := r.draw().Net
			read := 100 * float64(n.Lost) / float64(n.Packets)
			if t.Logf("at %v ms it reads %.1f%%", rtt, read); read < 17 || read > 23 {
				t.Fail()
			}
		})
	}
}
