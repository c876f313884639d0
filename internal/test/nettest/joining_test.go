package nettest

import (
	"fmt"
	"runtime"
	"slices"
	"testing"
	"time"
	"weak"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/host/match"
	"github.com/afterblow/afterblow/systems"
	"github.com/afterblow/afterblow/transport"
)

// whole fails unless everything that a frame names is among its entities.
func whole(t *testing.T, f *client.Frame) {
	t.Helper()
	exists := func(what string, id ecs.ID, optional bool) {
		t.Helper()
		if !f.Entities.Exists(id) && (id != 0 || !optional) {
			t.Fatalf("the frame of tick %d names %s %d, and lacks it", f.Moment.Tick, what, id)
		}
	}
	exists("its player", f.Player, false)
	exists("the match", f.Match, false)
	want(t, "it is on the roster", slices.ContainsFunc(slices.Concat(f.Players, f.Dropped), func(p client.Player) bool { return p.ID == f.Player }), true)
	for _, c := range f.Characters {
		exists("character", c.ID, false)
		exists("a character's player", c.Player, true)
	}
	for _, p := range f.Players {
		exists("a player's character", p.Character, true)
	}
	for _, p := range f.Projectiles {
		exists("shooter", p.Shooter, true)
	}
}

func TestReadyFrameHasEverythingThatItNames(t *testing.T) {
	for _, bytes := range []int{0, 120} {
		t.Run(fmt.Sprint(bytes, " B"), func(t *testing.T) {
			r := newRig(t, newGame(60), match.Config{Settings: afterblow.Settings{MaxPlayers: 40, SnapshotBytes: bytes}})
			// The match is larger than a snapshot, and characters outweigh their players.
			var mural Mural
			for i := range mural.Tiles {
				mural.Tiles[i] = int32(i)
			}
			ecs.Set(r.entities(), r.World().Match(), mural)
			r.World().OnInterest(func(*systems.Player, ecs.ID) float32 { return 100 })
			var last *player
			for i := range 34 {
				last = r.connect(transport.Link{RTT: 100 * ms, Loss: 0.1}, client.Config{Name: fmt.Sprintf("sixteen bytes %02d", i)})
				last.onFrame = func(f *client.Frame) {
					whole(t, f)
					for _, c := range f.Characters {
						want(t, "a player's character passes for a monster", c.Player == 0, false)
					}
				}
				r.ticks(3)
			}
			r.until("the last has the whole roster", 20*time.Second, func() bool { return len(last.frame.Players) == 34 && len(last.frame.Characters) == 34 })
		})
	}
}

func TestOnlyARealTeleportTurnsTheView(t *testing.T) {
	for _, test := range []struct {
		name         string
		hidden, away func(*rig, *systems.Character)
		turns        string
	}{
		{name: "nothing happens", turns: "[]"},
		{name: "moved while away", away: func(_ *rig, c *systems.Character) { c.Teleport(geom.Vec3{X: 9}, 1) }, turns: "[{1}]"},
		{name: "moved in a hidden tab", hidden: func(_ *rig, c *systems.Character) { c.Teleport(geom.Vec3{X: 9}, 1) }, turns: "[{1}]"},
		{name: "replaced while away", away: func(r *rig, c *systems.Character) {
			r.World().SpawnCharacter(systems.Spawn{Player: c.Player(), Yaw: -1})
		}, turns: "[{-1}]"},
	} {
		t.Run(test.name, func(t *testing.T) {
			r, link := newRig(t, newGame(60), match.Config{Settings: afterblow.Settings{Silence: time.Second}}), transport.Link{RTT: 80 * ms}
			p := r.join("ann", link)
			want(t, "turns at the spawn", fmt.Sprint(eventsOf[client.Teleport](p)), "[{0}]")
			p.in.Yaw = 2
			r.Advance(500 * ms)
			if p.hidden = true; test.hidden != nil {
				test.hidden(r, p.character())
			}
			r.Advance(500 * ms)
			p.near.SetLink(transport.Link{Loss: 1})
			if r.Advance(2 * time.Second); test.away != nil {
				test.away(r, p.character())
			}
			for _, turns := range []string{test.turns, "[]"} {
				p = r.connect(link, client.Config{Resume: p.ResumeToken()})
				p.in.Yaw = 2
				r.until("the first frame", time.Second, func() bool { return p.frame.Ready })
				if turns == "[]" {
					between(t, "the yaw in the first frame", p.frame.Character(p.frame.Self.ID()).Yaw, 1.99, 2.01)
				}
				r.Advance(time.Second)
				want(t, "turns at a resume", fmt.Sprint(eventsOf[client.Teleport](p)), turns)
			}
		})
	}
}

func TestUndoneTeleportDoesNotTurnTheViewAgain(t *testing.T) {
	g, onServer := newGame(60), (*ecs.World)(nil)
	g.Systems = append(g.Systems, systems.System{Name: "blink", Predicted: func(*systems.World) func(*systems.Character) {
		return func(c *systems.Character) {
			if c.Input().Pressed&Smite != 0 && c.Entities() != onServer {
				c.Teleport(geom.Vec3{Z: 5}, 1)
			}
		}
	}})
	r := newRig(t, g, match.Config{})
	onServer = r.entities()
	p := r.join("ann", transport.Link{RTT: 80 * ms})
	p.events, p.in.Pressed = nil, Smite
	r.Advance(time.Second)
	want(t, "corrections", p.Stats().Corrections, 1)
	ecs.Set(r.entities(), p.character().ID(), components.Transform{Position: geom.Vec3{X: 3}})
	r.Advance(time.Second)
	want(t, "turns", fmt.Sprint(eventsOf[client.Teleport](p)), "[{1}]")
}

func TestPlayersWhoHaveGoneLeaveNoHistoryBehind(t *testing.T) {
	r := newRig(t, newGame(60), match.Config{})
	r.join("host", transport.Link{})
	var histories []weak.Pointer[history.Ring[components.PoseRecord]]
	for range 5 {
		ann, bob := r.join("ann", transport.Link{}), r.join("bob", transport.Link{})
		histories = append(histories, weak.Make(ecs.Get[components.PoseHistory](r.entities(), bob.character().ID()).Records))
		// One forgets bob by a resume, and then by leaving.
		ann = r.connect(transport.Link{}, client.Config{Resume: ann.ResumeToken()})
		r.Advance(200 * ms)
		ann.Close()
		bob.Close()
		r.Advance(200 * ms)
	}
	r.Advance(6 * time.Second)
	runtime.GC()
	kept := 0
	for _, h := range histories {
		if h.Value() != nil {
			kept++
		}
	}
	between(t, "histories kept, of which a reused buffer may hold the last", kept, 0, 1)
	runtime.KeepAlive(r)
}
