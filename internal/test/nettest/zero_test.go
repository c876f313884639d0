package nettest

import (
	"fmt"
	"testing"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/host/match"
	"github.com/afterblow/afterblow/transport"
)

func TestWithNoStepAndNoSlopeACharacterWalksTheFloorAndAKerbStopsIt(t *testing.T) {
	for _, m := range []afterblow.Movement{{}, {StepHeight: ability.Zero, MaxSlope: ability.Zero}} {
		g := blockGame([2]geom.Vec3{{X: -100, Z: 5}, {X: 100, Y: 0.2, Z: 6}})
		g.Kinds[0].Movement = m
		r := newRig(t, g, match.Config{})
		ann := r.post("Ann", 1, 0, 0)
		ann.in.Forward = 1
		r.Advance(2 * time.Second)
		z := ann.character().Position().Z
		want(t, fmt.Sprint("at ", z, " m she has reached the kerb, and passed it"), [2]bool{z > 4.5, z > 5}, [2]bool{true, m.StepHeight == 0})
	}
}

func TestAMatchPlaysWithTimesOfZeroAndKeepsNoSeatWithoutGrace(t *testing.T) {
	const none = ability.ZeroTime
	g := newGame(64)
	g.Combat.CooldownTolerance = none
	r := newRig(t, g, match.Config{Settings: afterblow.Settings{Grace: none, RetuneGrace: none, MaxDelay: none, RewindCap: none}})
	ann := r.join("Ann", transport.Link{RTT: 50 * ms})
	ann.brawling = true
	r.Advance(2 * time.Second)
	want(t, "error", ann.err, nil)
	between(t, "shots", r.Stats().Shots, 1, 3)
	id := ann.frame.Player
	ann.near.SetLink(transport.Link{Loss: 1})
	r.Advance(11 * time.Second)
	want(t, "her seat is kept", r.World().Player(id) != nil, false)
}
