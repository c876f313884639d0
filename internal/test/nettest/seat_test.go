package nettest

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/host/match"
	"github.com/afterblow/afterblow/systems"
	"github.com/afterblow/afterblow/transport"
)

func TestSettingTheSameTeamReportsNothing(t *testing.T) {
	r := newRig(t, newGame(60), match.Config{})
	p, changes := r.join("ann", transport.Link{}), 0
	r.World().OnRoster(func(*systems.Player, systems.RosterChange) { changes++ })
	p.seat().SetTeam(1)
	p.seat().SetTeam(1)
	want(t, "changes", changes, 1)
}

// dropped returns a player whose link has failed, and whose seat is still held.
func (r *rig) dropped() *player {
	r.t.Helper()
	p := r.join("ann", transport.Link{})
	p.near.SetLink(transport.Link{Loss: 1})
	r.until("the player has dropped", 15*time.Second, func() bool { return !p.seat().Active() })
	return p
}

func TestDroppedPlayerIsNotListedAndCanBeKicked(t *testing.T) {
	r := newRig(t, newGame(60), match.Config{})
	p := r.dropped()
	want(t, "players listed", len(slices.Collect(r.World().Players())), 0)
	p.seat().Kick("gone too long")
	r.ticks(2)
	want(t, "seats", r.Seats(), 0)
}

func TestKickedPlayerCannotResume(t *testing.T) {
	r := newRig(t, newGame(60), match.Config{})
	p := r.dropped()
	p.seat().Kick("cheating")
	// The kick takes effect in the next tick, and this comes before it.
	_, far := r.dial(transport.Link{})
	if refusal := r.Admit(far, match.Arrival{Resume: p.ResumeToken()}); refusal == nil || refusal.Code != wire.CodeNoMatch {
		t.Errorf("want the seat to be gone, got %v", refusal)
	}
}

func TestPlayerWhoFellTooFarBehindKeepsItsSeat(t *testing.T) {
	r := newRig(t, newGame(60), match.Config{})
	p := r.join("ann", transport.Link{})
	p.near.Close(transport.TooSlow, "")
	r.ticks(5)
	want(t, "dropped players", r.Stats().Dropped, 1)
}

func TestLongReasonForAKickIsCutBetweenLetters(t *testing.T) {
	r := newRig(t, newGame(60), match.Config{})
	p := r.join("ann", transport.Link{})
	p.seat().Kick(strings.Repeat("語", 1000))
	r.ticks(5)
	want(t, "the reason", closedWith(p.near).Reason, strings.Repeat("語", 85))
}

func TestMessageSentAsTheMatchClosesArrives(t *testing.T) {
	r := newRig(t, newGame(60), match.Config{})
	p := r.join("ann", transport.Link{RTT: 100 * ms})
	systems.Send(r.World(), nil, Point{Note: "final score"})
	r.Close(wire.CodeEnded, "over")
	r.Advance(time.Second)
	want(t, "messages", len(eventsOf[client.Message](p)), 1)
}
