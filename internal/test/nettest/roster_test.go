package nettest

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/host/match"
	"github.com/afterblow/afterblow/systems"
	"github.com/afterblow/afterblow/transport"
)

var changes = [...]string{
	systems.Joined: "joined", systems.Left: "left", systems.Dropped: "dropped", systems.Resumed: "resumed", systems.TeamChanged: "changed team",
}

// story is what a player has heard of another.
func story(p *player, name string) string {
	var all []string
	for _, c := range eventsOf[client.RosterChange](p) {
		if c.Player.Name == name {
			all = append(all, changes[c.Change])
		}
	}
	return strings.Join(all, ", ")
}

func TestEachRosterChangeIsReportedOnceOnEachSide(t *testing.T) {
	inEachMode(t, func(t *testing.T, config match.Config) {
		config.Settings.Silence, config.Settings.Grace = time.Second, 3*time.Second
		r, rough := newRig(t, newGame(60), config), transport.Link{RTT: 150 * ms, Jitter: 60 * ms, Loss: 0.1, Duplicate: 0.2}
		ann := r.join("ann", rough)
		var onServer []string
		r.World().OnRoster(func(_ *systems.Player, change systems.RosterChange) { onServer = append(onServer, changes[change]) })
		lists := func(when, expected string) {
			t.Helper()
			r.Advance(1500 * ms)
			f := ann.frame
			want(t, when, fmt.Sprint(names(f.Players), names(f.Dropped), names(f.Team(0)), names(f.Team(3))), expected)
			want(t, when+", active on the server", len(slices.Collect(r.World().Players())), len(f.Players))
		}
		bob := r.join("bob", rough)
		lists("after the join", "[ann bob] [] [ann bob] []")
		want(t, "bob's character", ann.frame.Players[1].Character, bob.character().ID())
		bob.seat().SetTeam(3)
		lists("after the change of team", "[ann bob] [] [ann] [bob]")
		bob.near.SetLink(transport.Link{Loss: 1})
		lists("after the drop", "[ann] [bob] [ann] []")
		bob = r.connect(rough, client.Config{Resume: bob.ResumeToken()})
		lists("after the return", "[ann bob] [] [ann] [bob]")
		want(t, "what the returning client heard", story(bob, "ann")+"; "+story(bob, "bob"), "joined; joined")
		bob.near.SetLink(transport.Link{Loss: 1})
		r.Advance(3500 * ms)
		lists("after the grace period", "[ann] [] [ann] []")
		want(t, "characters", len(ann.frame.Characters), 1)

		const whole = "joined, changed team, dropped, resumed, dropped, left"
		want(t, "on the client", story(ann, "bob"), whole)
		want(t, "on the server", strings.Join(onServer, ", "), whole)
		late := r.connect(transport.Link{}, client.Config{Resume: bob.ResumeToken()})
		r.ticks(5)
		want(t, "a late return is refused", errors.Is(late.err, client.ErrNoMatch), true)
	})
}

func TestResumeKeepsTheEntityAndItsCooldownsWhileTheOldConnectionLingers(t *testing.T) {
	inEachMode(t, func(t *testing.T, config match.Config) {
		g := newGame(60)
		g.Abilities[gun-1].Cooldown.Time = 5 * time.Second
		config.Settings.MaxPlayers = 1
		r, link := newRig(t, g, config), transport.Link{RTT: 100 * ms}
		old := r.join("ann", link)
		id := old.character().ID()
		old.in.Pressed, old.in.Forward = Fire, 1
		fired := r.Now()
		r.Advance(time.Second)

		// The old client plays on, and has commands waiting on the server.
		p := r.connect(link, client.Config{Name: "mallory", Resume: old.ResumeToken()})
		p.in.Held = Fire
		r.until("the first frame", time.Second, func() bool { return p.frame.Ready })
		want(t, "the player", p.frame.Player, old.frame.Player)
		want(t, "the character", p.frame.Self.ID(), id)
		want(t, "the name", p.frame.Players[0].Name, "ann")
		between(t, "the cooldown", p.frame.Self.Cooldown("gun").Remaining, 3600*ms, 4100*ms)
		r.Advance(time.Second)
		want(t, "the old client was replaced", errors.Is(old.err, client.ErrReplaced), true)
		old.Close()
		at := p.character().Position()

		r.until("the second shot", 5*time.Second, func() bool { return p.character().Attribute("Shots") == 2 })
		between(t, "the time between shots", r.Now().Sub(fired), 5*time.Second, 5200*ms)
		want(t, "where it stands", p.character().Position(), at)
		want(t, "refusals by the server", r.Stats().Refusals, [16]uint64{})
		want(t, "stalls", r.Stats().Stalls, 0)
		p.undisturbed()
	})
}

// A browser stops a hidden tab's frames, and slows or stops its timers.
func TestHiddenTabComesBackCleanly(t *testing.T) {
	for _, test := range []struct {
		name                     string
		hidden, throttle, silent time.Duration
		dropped                  bool
	}{
		{"stopped for 3 s", 3 * time.Second, time.Hour, 0, false},
		{"no frames for a minute", time.Minute, 0, 0, false},
		{"a timer a second for a minute", time.Minute, time.Second, 0, false},
		{"stopped for a minute, on a patient server", time.Minute, time.Hour, 2 * time.Minute, false},
		{"stopped for a minute", time.Minute, time.Hour, 0, true},
	} {
		t.Run(test.name, func(t *testing.T) {
			config := match.Config{}
			config.Settings.Silence, config.Settings.Grace = test.silent, time.Minute
			r, link := newRig(t, newGame(60), config), transport.Link{RTT: 80 * ms}
			p, other := r.join("ann", link), r.join("bob", link)
			character := p.character()
			other.brawling, p.in.Forward = true, 1
			r.Advance(time.Second)
			p.hidden, p.throttle = true, test.throttle
			r.Advance(test.hidden / 2)
			systems.Send(r.World(), nil, Point{N: 1})
			r.Advance(test.hidden / 2)
			p.hidden, p.events, p.in.Pressed = false, nil, Fire
			r.ticks(1)
			if want(t, "timed out", errors.Is(p.err, client.ErrTimedOut), test.dropped); test.dropped {
				p = r.connect(link, client.Config{Resume: p.ResumeToken()})
				p.in.Forward = 1
			}
			at := character.Position()
			r.Advance(time.Second)
			want(t, "the error", p.err, nil)
			between(t, "metres walked since", p.character().Position().Sub(at).Len(), 3, 6.5)
			between(t, "how far back it draws", r.World().Elapsed()-p.frame.Elapsed, 40*ms, 170*ms)
			want(t, "stale shots", p.character().Attribute("Shots"), 0)
			between(t, "cues shown", len(eventsOf[client.Cue](p)), 1, 4)
			if !test.dropped {
				want(t, "resyncs", p.Stats().Resyncs, 1)
				want(t, "messages", len(eventsOf[client.Message](p)), 1)
			}
			for _, m := range eventsOf[client.Misprediction](p) {
				want(t, m.String(), m.Stalled, true)
			}
			settled := p.Stats().Corrections
			p.in.Pressed = Fire
			r.Advance(2 * time.Second)
			want(t, "fresh shots", p.character().Attribute("Shots"), 1)
			want(t, "shots clamped", r.Stats().ShotsClamped, 0)
			want(t, "later corrections", p.Stats().Corrections, settled)
			other.undisturbed()
		})
	}
}

func TestNameFromAServerStaysText(t *testing.T) {
	r := newRig(t, newGame(60), match.Config{})
	id := r.entities().Spawn()
	ecs.Set(r.entities(), id, components.PlayerState{Active: true, Name: components.Name{0x1b, '[', '2', 'J', 0xff}})
	p := r.join("Zoë 🗡", transport.Link{})
	want(t, "the names", fmt.Sprint(names(p.frame.Players)), `["\x1b[2J\xff" Zoë 🗡]`)
	_, err := client.New(p.far, client.Config{Game: r.game, Name: "a\nb"})
	want(t, "New's error", fmt.Sprint(err), fmt.Sprint(wire.CheckName("a\nb")))
}
