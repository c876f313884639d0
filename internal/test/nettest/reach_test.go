package nettest

import (
	"testing"
	"time"

	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/host/match"
	"github.com/afterblow/afterblow/systems"
	"github.com/afterblow/afterblow/transport"
)

func TestViewDistanceIsARadiusAndHidesNothingThatHasNoPlace(t *testing.T) {
	g := newGame(60)
	g.ViewDistance = 10
	r := newRig(t, g, match.Config{})
	nowhere := func() ecs.ID {
		id := r.entities().Spawn()
		ecs.Set(r.entities(), id, Score{1})
		return id
	}
	oldest, p := nowhere(), r.join("Ann", transport.Link{})
	inside, corner := r.prop(geom.Vec3{X: 7, Z: 7}, 1), r.prop(geom.Vec3{X: 7.2, Z: 7.2}, 1)
	newest := nowhere()
	r.Advance(time.Second)
	has := p.frame.Entities.Exists
	want(t, "sent", [4]bool{has(oldest), has(inside), has(corner), has(newest)}, [4]bool{true, true, false, true})
}

func TestAPlayerWhoChangesTeamSwapsOneTeamsSecretsForTheOthers(t *testing.T) {
	r := newRig(t, newGame(60), match.Config{})
	ann, bob := r.join("Ann", transport.Link{}), r.join("Bob", transport.Link{})
	bob.seat().SetTeam(2)
	ecs.Set(r.entities(), bob.frame.Player, Plan{7})
	for _, team := range []uint8{1, 2, 1} {
		ann.seat().SetTeam(team)
		r.Advance(time.Second)
		want(t, "Ann has Bob's plan", ecs.Get[Plan](ann.frame.Entities, bob.frame.Player) != nil, team == 2)
	}
}

func TestASnapshotThatWasNeverSentCannotBeAcknowledged(t *testing.T) {
	r := newRig(t, newGame(60), match.Config{})
	c := newCheat(r)
	r.choked = true
	c.play(12, func(*wire.Command) {})
	last := c.header.Number
	c.deafness -= 3
	c.play(2, func(*wire.Command) {})
	r.choked = false
	r.until("another snapshot", time.Second, func() bool { c.poll(); return c.header.Number != last })
	want(t, "its baseline", c.header.Number-uint32(c.header.Baseline), last)
}

func TestAViewCannotSaveUpForMoreThanOneJump(t *testing.T) {
	r := newRig(t, newGame(60), match.Config{})
	verdicts, c := r.verdicts(), newCheat(r)
	c.deafness = 12
	c.play(300, func(cmd *wire.Command) { cmd[wire.CmdViewFrom] -= 12 })
	c.deafness = 0
	c.play(1, func(*wire.Command) {})
	r.ticks(14)
	c.play(1, func(cmd *wire.Command) { cmd[wire.CmdActivations] = gun })
	c.play(5, func(*wire.Command) {})
	want(t, "the clamp on the second", (*verdicts)[0].Clamp, systems.ViewTooFast)
}
