package nettest

import (
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/host/match"
	"github.com/afterblow/afterblow/server"
	"github.com/afterblow/afterblow/systems"
	"github.com/afterblow/afterblow/transport"
)

// mistaken is a rig that keeps the game's mistakes.
func mistaken(t *testing.T, g *afterblow.Game, config match.Config) (*rig, *[]string) {
	var causes []string
	config.Mistake = func(_, cause string) { causes = append(causes, cause) }
	return newRig(t, g, config), &causes
}

// inOrder counts a player's messages, which must be numbered from zero.
func inOrder(p *player) *int {
	got := new(int)
	p.onFrame = func(f *client.Frame) {
		for _, e := range f.Events {
			if m, ok := e.(client.Message); ok {
				want(p.r.t, "a message's place in the order", m.Body.(Point).N, *got)
				*got++
			}
		}
	}
	return got
}

func TestBurstOfMessagesIsPacedOrRefusedAndCostsNoSeat(t *testing.T) {
	for _, test := range []struct{ bytes, sent, least, most int }{
		{65_000, 17, 17, 17}, {65_000, 500, 48, 48}, {0, 30_000, 30_000, 30_000}, {0, 100_000, 39_325, 39_325},
	} {
		t.Run(fmt.Sprint(test.sent, " of ", test.bytes, " B"), func(t *testing.T) {
			r, causes := mistaken(t, newGame(60), match.Config{})
			var players []*player
			var counts []*int
			for _, link := range []transport.Link{{}, {RTT: 200 * ms, Loss: 0.05}, {RTT: 50 * ms, BytesPerSecond: 200_000}} {
				players = append(players, r.join("", link))
				counts = append(counts, inOrder(players[len(players)-1]))
			}
			note := strings.Repeat("x", test.bytes)
			for i := range test.sent {
				systems.Send(r.World(), nil, Point{N: i, Note: note})
			}
			r.Advance(30 * time.Second)
			for i, p := range players {
				want(t, "the error", p.err, nil)
				between(t, "messages", *counts[i], test.least, test.most)
			}
			players[0].undisturbed()
			want(t, "closes", len(r.closed), 0)
			want(t, "mistakes", int(r.Stats().Mistakes), len(players)*(test.sent-*counts[0]))
			if test.least < test.sent {
				want(t, "the cause is named", strings.Contains(fmt.Sprint(*causes), "3 MiB of messages are waiting"), true)
			}
		})
	}
}

func TestBurstOfMessagesArrivesOverQUIC(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := newLive(t, newGame(60))
		m := must(l.StartMatch(server.MatchConfig{}))
		p := must(l.join(transport.Link{RTT: 80 * ms}, ""))
		defer p.Close()
		want(t, "Do's error", m.Do(t.Context(), func(w *systems.World) {
			for i := range 200 {
				systems.Send(w, nil, Point{N: i, Note: strings.Repeat("x", 65_000)})
			}
		}), nil)
		got := 0
		want(t, "the error", p.play(10*time.Second, 60, func(f *client.Frame) {
			for _, e := range f.Events {
				if _, ok := e.(client.Message); ok {
					got++
				}
			}
		}), nil)
		want(t, "messages", got, 48)
		want(t, "mistakes", m.Stats().Mistakes, 152)
		want(t, "players", m.Stats().Players, 1)
	})
}

func TestHiddenTabHoldsUpNobodyElsesMessages(t *testing.T) {
	r := newRig(t, newGame(60), match.Config{})
	ann, bob := r.join("ann", transport.Link{RTT: 50 * ms}), r.join("bob", transport.Link{RTT: 50 * ms})
	annGot, bobGot := inOrder(ann), inOrder(bob)
	bob.hidden = true
	for i := range 50_000 {
		if systems.Send(r.World(), nil, Point{N: i}); i%100 == 0 {
			r.ticks(1)
		}
	}
	r.Advance(time.Second)
	want(t, "ann's messages", *annGot, 50_000)
	bob.hidden = false
	r.Advance(5 * time.Second)
	want(t, "bob's error", bob.err, nil)
	want(t, "bob's messages, and those refused", *bobGot+int(r.Stats().Mistakes), 50_000)
}

func TestPacedMessageKeepsItsTickAndItsEntityAndOutlastsTheMatch(t *testing.T) {
	r := newRig(t, newGame(60), match.Config{})
	p := r.join("ann", transport.Link{RTT: 80 * ms})
	flag, tick := r.prop(geom.Vec3{}, 1), r.World().Tick()
	for i := range 40 {
		systems.Send(r.World(), p.seat(), Point{At: flag, N: i, Note: strings.Repeat("x", 65_000)})
	}
	r.Advance(400 * ms)
	between(t, "messages so far", len(eventsOf[client.Message](p)), 5, 20)
	r.Close(wire.CodeEnded, "")
	r.Advance(time.Second)
	want(t, "the match ended", errors.Is(p.err, client.ErrMatchEnded), true)
	want(t, "messages", len(eventsOf[client.Message](p)), 40)
	for _, m := range eventsOf[client.Message](p) {
		want(t, "its tick", m.Tick, tick)
		want(t, "its entity", m.Body.(Point).At, flag)
	}
}

func TestOversizedMessageIsRefusedAtTheCall(t *testing.T) {
	r, causes := mistaken(t, newGame(60), match.Config{})
	p := r.join("ann", transport.Link{})
	got := inOrder(p)
	systems.Send(r.World(), nil, Point{N: 7, Note: strings.Repeat("x", 70_000)})
	systems.Send(r.World(), nil, Point{})
	r.Advance(100 * ms)
	want(t, "messages", *got, 1)
	want(t, "the cause", fmt.Sprint(*causes), "[it sent a nettest.Point of 70018 bytes, and the limit is 65536]")
	p.undisturbed()
}

func TestReceiptForNothingIsAViolation(t *testing.T) {
	r := newRig(t, newGame(60), match.Config{})
	p := r.join("ann", transport.Link{})
	p.near.Send(transport.Ordered, []byte(wire.Receipt))
	r.Advance(100 * ms)
	want(t, "closed for it", errors.Is(p.err, client.ErrViolation), true)
}

func TestStormOfImpactsCostsNoSeat(t *testing.T) {
	g := newGame(60)
	g.Abilities[gun-1].Do = ability.Burst{Radius: 5}
	g.Kinds[1].Abilities, g.Kinds[1].Movement.Solid = []string{"gun"}, false
	r := newRig(t, g, match.Config{})
	p := r.join("ann", transport.Link{RTT: 50 * ms})
	var crowd []*systems.Character
	for range 250 {
		crowd = append(crowd, r.World().SpawnCharacter(systems.Spawn{Kind: "post", Position: geom.Vec3{Z: 50}}))
	}
	r.Advance(time.Second)
	for _, c := range crowd { // each hits all the others
		c.Drive(ability.Input{Pressed: Fire})
	}
	r.Advance(500 * ms)
	p.undisturbed()
	want(t, "impacts shown", len(eventsOf[client.Impact](p)), 1024)
}

func TestRuleOfInterestMayChangeTheWorld(t *testing.T) {
	type call struct {
		*systems.World
		viewer *systems.Player
		entity ecs.ID
	}
	for name, do := range map[string]func(call){
		"despawn the entity": func(c call) { c.Entities().Despawn(c.entity) },
		"despawn everything": func(c call) {
			for e := range ecs.NewQuery[having[components.Transform]](c.Entities()).ByID() {
				id := e.ID
				c.Entities().Despawn(id)
			}
		},
		"despawn and spawn": func(c call) {
			c.Entities().Despawn(c.entity)
			ecs.Set(c.Entities(), c.Entities().Spawn(), Score{5})
		},
		"spawn a monster":                func(c call) { c.SpawnCharacter(systems.Spawn{}) },
		"replace the viewer's character": func(c call) { c.SpawnCharacter(systems.Spawn{Player: c.viewer}) },
		"replace everyone's": func(c call) {
			for p := range c.Players() {
				c.SpawnCharacter(systems.Spawn{Player: p})
			}
		},
		"change components": func(c call) {
			ecs.Remove[Score](c.Entities(), c.entity)
			ecs.Set(c.Entities(), c.entity, Glide{X: 1})
			ecs.Set(c.Entities(), c.Match(), Score{int32(c.Tick())})
		},
		"kill and teleport": func(c call) {
			for each := range c.Characters() {
				c.Hurt(systems.Damage{Target: each, Amount: 1000})
				each.Teleport(geom.Vec3{X: 7}, 0)
			}
		},
		"change team, search and send": func(c call) {
			c.viewer.SetTeam(c.viewer.Team() + 1)
			c.Near(geom.Box{Max: geom.Vec3{X: 9, Y: 9, Z: 9}}, nil)
			systems.Send(c.World, nil, Point{At: c.entity})
		},
	} {
		for _, distance := range []float32{0, 50} {
			t.Run(fmt.Sprint(name, " within ", distance), func(t *testing.T) {
				g := newGame(60)
				g.ViewDistance = distance
				r := newRig(t, g, match.Config{})
				swarm(r.entities(), 8, here)
				players, calls := []*player{r.join("ann", transport.Link{RTT: 50 * ms}), r.join("bob", transport.Link{})}, 0
				r.World().OnInterest(func(viewer *systems.Player, id ecs.ID) float32 {
					want(t, "the entity asked about exists", r.entities().Exists(id), true)
					if calls++; calls < 200 && calls%7 < 3 {
						do(call{r.World(), viewer, id})
					}
					return 1
				})
				messages := 0
				for _, p := range players {
					p.onFrame = func(f *client.Frame) {
						whole(t, f)
						for _, e := range f.Events {
							if _, ok := e.(client.Message); ok {
								messages++
							}
						}
					}
				}
				r.Advance(3 * time.Second)
				for _, p := range players {
					want(t, "the error", p.err, nil)
					want(t, "characters", len(p.frame.Characters), len(slices.Collect(r.World().Characters())))
					want(t, "scores", maps.Equal(scores(p.frame.Entities), scores(r.entities())), true)
				}
				if strings.HasSuffix(name, "send") {
					want(t, "messages", messages, 2*86)
				}
			})
		}
	}
}

func TestLongestDurationInTheSettingsWorksOrIsRefused(t *testing.T) {
	const longest = time.Duration(math.MaxInt64)
	for _, d := range []time.Duration{longest, longest / 100, 1000 * 24 * time.Hour} {
		r := newRig(t, newGame(128), match.Config{Settings: afterblow.Settings{Silence: d, Grace: d}})
		p := r.join("ann", transport.Link{RTT: 50 * ms})
		p.undisturbed()
		p.near.SetLink(transport.Link{Loss: 1})
		r.Advance(time.Minute)
		want(t, "seats held", r.Stats().Dropped, 1)

		for name, s := range map[string]afterblow.Settings{"rewind cap": {RewindCap: d}, "MaxDelay": {MaxDelay: d}, "StallLimit": {StallLimit: d}} {
			_, err := match.New(r.rules, match.Config{Settings: s})
			want(t, "the error names "+name, strings.Contains(fmt.Sprint(err), name), true)
		}
	}
}

func TestClientLogsTheGamesMistakesByDefault(t *testing.T) {
	var log strings.Builder
	defer slog.SetDefault(slog.Default())
	slog.SetDefault(slog.New(slog.NewTextHandler(&log, nil)))
	g := newGame(60)
	g.Systems = append(g.Systems, systems.System{Name: "summon", Predicted: func(w *systems.World) func(*systems.Character) {
		return func(*systems.Character) { w.Entities().Despawn(w.Entities().Spawn()) }
	}})
	newRig(t, g, match.Config{}).join("Ann", transport.Link{})
	if got := log.String(); strings.Count(got, "system=summon") != 1 || !strings.Contains(got, "spawned an entity") {
		t.Errorf("the log holds %q", got)
	}
}
