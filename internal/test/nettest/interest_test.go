package nettest

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/host/match"
	"github.com/afterblow/afterblow/systems"
	"github.com/afterblow/afterblow/transport"
)

// overhear collects each difference in the snapshots that a player is sent. It
// must start before the first of them.
func overhear(p *player) map[int64]bool {
	heard, shapes, layouts := map[int64]bool{}, map[ecs.ID]*wire.Layout{}, wire.Layouts{Schema: p.r.rules.Schema}
	p.far.Filter = func(how transport.Delivery, data []byte) bool {
		if how == transport.Ordered {
			return false
		}
		var r wire.Reader
		r.Reset(data)
		for range wire.ReadSnapshotHeader(&r).Incoming {
			b, _ := wire.ReadIncoming(&r, 0, 0)
			for _, v := range []float32{b.Origin.X, b.Origin.Z, b.Point.X, b.Point.Z} {
				heard[int64(v*256)], heard[int64(v*1024)] = true, true
			}
		}
		for id := ecs.ID(0); r.More(); {
			var form wire.Form
			switch id, form, _ = wire.ReadHead(&r, id); form {
			case wire.Removed:
				continue
			case wire.Whole:
				shapes[id] = layouts.ReadShape(&r)
			case wire.OlderDelta:
				wire.ReadAge(&r)
			}
			row := make([]int32, len(shapes[id].Columns))
			shapes[id].ReadDelta(&r, row)
			for _, v := range row {
				heard[int64(v)] = true
			}
		}
		want(p.r.t, "the error in a snapshot", r.Err, nil)
		return false
	}
	return heard
}

func TestEachComponentReachesOnlyItsAudience(t *testing.T) {
	const score, plan, purse, secret, morale, ammo = 1_000_001, 2_000_002, 3_000_003, 4_000_004, 55_555, 66_666
	r := newRig(t, newGame(60), match.Config{})
	var players [4]*player
	var heard [4]map[int64]bool
	for i, team := range []uint8{1, 1, 2, 0} {
		players[i] = r.connect(transport.Link{RTT: 30 * ms}, client.Config{})
		heard[i] = overhear(players[i])
		r.Advance(time.Second)
		players[i].seat().SetTeam(team)
	}
	w, owner := r.entities(), players[0].character()
	id := owner.ID()
	ecs.Set(w, id, Score{score})
	ecs.Set(w, id, Plan{plan})
	ecs.Set(w, id, Purse{purse})
	ecs.Set(w, id, Secret{secret})
	owner.AddAttribute("Morale", morale)
	owner.AddAttribute("Ammo", ammo)
	players[0].in.Pressed = Fire
	r.Advance(time.Second / 2)

	has := func(p *player) string {
		w, c := p.frame.Entities, p.frame.Character(id)
		return fmt.Sprint(ecs.Get[Score](w, id) != nil, ecs.Get[Plan](w, id) != nil, ecs.Get[Purse](w, id) != nil, ecs.Get[Secret](w, id) != nil,
			c.Attribute("Morale") != 0, c.Attribute("Ammo") != 0, ecs.Get[components.Cooldowns](w, id) != nil)
	}
	const theOwner, aFriend, aStranger = "true true true false true true true", "true true false false true false false", "true false false false false false false"
	sent := func(i int) string {
		attribute := func(v int64) bool { return heard[i][v*256] }
		return fmt.Sprint(heard[i][score], heard[i][plan], heard[i][purse], heard[i][secret], attribute(morale), attribute(ammo), i == 0)
	}
	for i, audience := range []string{theOwner, aFriend, aStranger, aStranger} {
		want(t, fmt.Sprint("what player ", i, " has"), has(players[i]), audience)
		want(t, fmt.Sprint("what player ", i, " was sent"), sent(i), audience)
	}

	// Team zero is no team, so two who have none are strangers.
	for team, audiences := range map[uint8][3]string{2: {aStranger, aFriend, aStranger}, 0: {aStranger, aStranger, aStranger}} {
		players[0].seat().SetTeam(team)
		r.Advance(time.Second / 2)
		for i, audience := range audiences {
			want(t, fmt.Sprint("with the owner on team ", team, ", player ", i+1), has(players[i+1]), audience)
		}
	}
}

func TestWhatAPlayerMayNotKnowIsNeverSent(t *testing.T) {
	const near, far, cloaked = 1_000_001, 2_000_002, 3_000_003
	g := newGame(60)
	g.ViewDistance = 20
	r := newRig(t, g, match.Config{})
	w := r.World()
	r.prop(geom.Vec3{Z: 19.9}, near)
	r.prop(geom.Vec3{Z: 20.1}, far)
	ghost := w.SpawnCharacter(systems.Spawn{Position: geom.Vec3{Z: 5}})
	sniper := w.SpawnCharacter(systems.Spawn{Position: geom.Vec3{Z: -30}})
	ecs.Set(r.entities(), ghost.ID(), Score{cloaked})
	w.OnInterest(func(_ *systems.Player, id ecs.ID) float32 {
		if id == ghost.ID() {
			return 0
		}
		return 1
	})
	verdicts := r.verdicts()
	p := r.connect(transport.Link{RTT: 50 * ms, Loss: 0.1}, client.Config{})
	heard := overhear(p)
	r.Advance(time.Second)
	ghost.Drive(ability.Input{Held: Fire | Shield})
	sniper.Drive(ability.Input{Pressed: Fire, Pitch: -0.02})
	systems.Send(w, nil, Point{At: ghost.ID(), N: 1})
	p.in.Pressed, p.in.Pitch = Fire, -0.1
	r.Advance(2 * time.Second)

	want(t, "sent of the near, the far and the cloaked", fmt.Sprint(heard[near], heard[far], heard[cloaked]), "true false false")
	want(t, "characters", len(p.frame.Characters), 1)
	want(t, "messages", fmt.Sprint(eventsOf[client.Message](p)[0].Body), fmt.Sprint(Point{N: 1}))
	self := p.character().ID()
	for _, cue := range eventsOf[client.Cue](p) {
		want(t, "a cue's source", cue.Source, self)
	}
	struck := slices.DeleteFunc(eventsOf[client.Impact](p), func(i client.Impact) bool { return i.Source == self })
	if len(struck) != 1 || struck[0].Source != 0 || struck[0].Generation != 0 || struck[0].Target != self {
		t.Errorf("want one hit from nobody, got %+v", struck)
	}
	// The ghost stood in the line of fire.
	i := slices.IndexFunc(*verdicts, func(j systems.Judgement) bool { return j.Attacker == self })
	want(t, "the player's shot hit", (*verdicts)[i].Hit.Target, 0)
}

func TestEntityThatEntersViewIsRightFromItsFirstFrame(t *testing.T) {
	inEachMode(t, func(t *testing.T, config match.Config) {
		r := newRig(t, newGame(60), config)
		w, visible := r.World(), false
		runner := w.SpawnCharacter(systems.Spawn{Position: geom.Vec3{Z: 5}})
		w.OnInterest(func(*systems.Player, ecs.ID) float32 {
			if visible {
				return 1
			}
			return 0
		})
		type state struct {
			at       geom.Vec3
			shielded bool
		}
		truth, step := map[int32]state{}, 0
		r.afterTick = func() {
			var in ability.Input
			brawl(r.seconds(), &in)
			runner.Drive(in)
			tick := int32(w.Tick())
			truth[tick] = state{runner.Position(), runner.Has(ability.Invulnerable)}
			ecs.Set(r.entities(), runner.ID(), Score{tick + 1})
			// Some spells are shorter than a round trip, and some outlast every baseline.
			if spells := []int32{3, 7, 2, 40, 150, 5, 20}; tick%spells[step%len(spells)] == 0 {
				visible, step = !visible, step+1
			}
		}
		p := r.join("ann", transport.Link{RTT: 150 * ms, Jitter: 40 * ms, Loss: 0.1})
		entries, present := 0, p.frame.Entities.Exists(runner.ID())
		p.onFrame = func(f *client.Frame) {
			for _, e := range f.Events {
				if e, ok := e.(client.Presence); ok && e.Entity == runner.ID() {
					want(t, "a change of presence", e.Present, !present)
					present, entries = e.Present, entries+1
				}
			}
			c := f.Character(runner.ID())
			if want(t, "drawn", c != nil, present); c != nil {
				source := ecs.Get[Score](f.Entities, c.ID).N
				between(t, "ticks since its source", int(int32(f.Moment.Tick)-source), 0, 12)
				between(t, "metres from where it was", c.Position.Sub(truth[source].at).Len(), 0, 0.01+0.15*(float32(int32(f.Moment.Tick)-source)+f.Moment.Fraction))
				want(t, "its shield", c.Has(ability.Invulnerable), truth[source].shielded)
			}
		}
		r.Advance(30 * time.Second)
		between(t, "entries and exits", entries, 30, 1000)
	})
}
