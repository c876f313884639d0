package page

import (
	"context"
	"errors"
	"math"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/cmd/demo/internal/arena"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/systems"
	"github.com/afterblow/afterblow/transport"
)

// shootRunner has a slow page draw a runner, and fire at its head 150 ms later.
// It returns the inspector's account.
func shootRunner(t *testing.T, rewind string, remote bool) *shot {
	r := newRig(t, afterblow.Settings{})
	r.seatRunner(remote)
	r.seat.answer(&request{Rewind: rewind})
	time.Sleep(500 * time.Millisecond)
	drawn := r.seat.answer(&request{Draw: true, Input: &input{Seen: r.seat.answer(&request{Draw: true}).Frame.Serial}}).Frame
	head := drawn.Characters[1].Body[0]
	yaw, pitch := point(head[:3]).vec().Sub(drawn.Self.Eye.vec()).Angles()
	time.Sleep(150 * time.Millisecond)
	r.seat.answer(&request{Input: &input{Seen: drawn.Serial, Yaw: yaw, Pitch: pitch, Pressed: arena.Fire}})
	time.Sleep(500 * time.Millisecond)

	shots := r.seat.answer(&request{List: true}).Shots
	if len(shots) != 1 || !shots[0].Own || shots[0].Shooter != "You" {
		t.Fatalf("the inspector lists %+v", shots)
	}
	s := r.seat.answer(&request{Shot: shots[0].ID}).Shot
	if s.Target != otherName || s.Drawn[0] != head {
		t.Fatalf("the inspector shows %q with its head at %v, and the page drew it at %v", s.Target, s.Drawn[0], head)
	}
	return s
}

// seatRunner has the other player cross in front of the seat's, 4 m away.
func (r *rig) seatRunner(remote bool) {
	if remote {
		r.lab = Lab{Link: r.lab.Link, Shots: NewCasebook(r.game)}
	}
	r.sit(SeatConfig{Dial: r.pipe})
	r.other(ability.Input{Forward: 1})
	r.place("You", geom.Vec3{X: -19}, math.Pi/2)
	r.place(otherName, geom.Vec3{X: -15, Z: -3}, 0)
}

func TestShotIsJudgedAgainstTheFrameThatThePageDrew(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := shootRunner(t, "ondemand", false)
		if s.Outcome != "hit" || s.Hitbox != "head" || s.Disputed || *s.Error != 0 {
			t.Errorf("%+v, with an error of %v m: %s", s.summary, *s.Error, s.Reason)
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
			t.Errorf("%+v in mode %q: %s", s.summary, s.Mode, s.Reason)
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

func TestInspectorGivesTheReasonForAMiss(t *testing.T) {
	body := []geom.Capsule{{A: geom.Vec3{X: 0.15, Z: 5}, B: geom.Vec3{X: 0.15, Y: 1, Z: 5}, Radius: 0.1}}
	near := []systems.Candidate{{ID: 2, Rewound: body}}
	for want, j := range map[string]systems.Judgement{
		"The ray passed 50 mm from Elm's shin.": {Result: systems.Missed, Candidates: near},
		"older than the rewind cap":             {Result: systems.Missed, Candidates: near, Clamp: systems.ViewTooDeep},
		"The level stopped the ray":             {Result: systems.Sheltered, Candidates: near},
		"near nobody":                           {Result: systems.Wide},
		"Combat was off":                        {Result: systems.NoCombat},
	} {
		j.Ray.Dir.Z = 1
		e := evidence{verdict: verdictOf(&j, time.Second/128), present: []figure{{id: 2, name: "Elm"}}}
		if got := e.explain([]string{"shin"}).Reason; !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestStandInPlaysOnlyWhileNoPageDoes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, afterblow.Settings{})
		r.sit(SeatConfig{Dial: r.pipe, StandIn: func(*client.Frame) ability.Input { return ability.Input{Held: arena.Crouch} }})
		expect := func(when string, after time.Duration, held ability.Button) {
			time.Sleep(after)
			r.with("You", func(c *systems.Character) {
				if c.Input().Held != held {
					t.Errorf("%s the server has buttons %b, not %b", when, c.Input().Held, held)
				}
			})
		}
		r.seat.answer(&request{Draw: true})
		expect("while a page watches", letGo/2, arena.Crouch)
		r.seat.answer(&request{Input: &input{Held: arena.Fire}})
		expect("while a page plays", letGo/2, arena.Fire)
		expect("once it is silent", letGo, 0)
		r.seat.leave()
		expect("once it has gone", letGo/2, arena.Crouch)
		if stalls := r.match.Stats().Stalls; stalls != 0 {
			t.Errorf("the server ran out of commands %d times", stalls)
		}
	})
}

func TestSeatResumesAfterADrop(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, afterblow.Settings{})
		var unreachable atomic.Bool
		conns := make(chan transport.Conn, 2)
		r.sit(SeatConfig{Dial: func(ctx context.Context) (transport.Conn, error) {
			if unreachable.Load() {
				return nil, errors.New("no route")
			}
			conn, err := r.pipe(ctx)
			conns <- conn
			return conn, err
		}})
		before := r.seat.answer(&request{Draw: true}).Frame
		unreachable.Store(true)
		(<-conns).Close(transport.TimedOut, "")
		time.Sleep(3 * time.Second)
		if f := r.seat.answer(&request{Draw: true}).Frame; !strings.Contains(f.Notice, "Resuming") {
			t.Errorf("during the outage the page is told %q", f.Notice)
		}
		unreachable.Store(false)
		time.Sleep(2 * time.Second)
		after := r.seat.answer(&request{Draw: true}).Frame
		if after.Notice != "" || after.Self.ID != before.Self.ID || len(after.Players) != 1 || !after.Players[0].Active {
			t.Errorf("character %d became %d, among %+v: %q", before.Self.ID, after.Self.ID, after.Players, after.Notice)
		}
	})
}

func TestSlidersAreHeldToTheirRanges(t *testing.T) {
	lab := Lab{Link: transport.Impair(transport.Link{})}
	lab.adjust(&request{Link: &link{RTT: 1e300, Jitter: -5, Loss: 5}, Rewind: "off"})
	if got := lab.Link.Link(); got != (transport.Link{RTT: 400 * time.Millisecond, Loss: 0.05}) {
		t.Errorf("the link is %+v", got)
	}
}
