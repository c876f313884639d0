package nettest

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/game/compile"
	"github.com/afterblow/afterblow/internal/host/match"
	"github.com/afterblow/afterblow/systems"
	"github.com/afterblow/afterblow/transport"
)

// walledGame has a floor, and a wall from Z 5 to 6 that runs from X -100 to an end.
func walledGame(end float32) *afterblow.Game {
	return blockGame([2]geom.Vec3{{X: -100, Z: 5}, {X: end, Y: 10, Z: 6}})
}

// blockGame has Sight, a floor, and blocks that each reach from one corner to another.
func blockGame(blocks ...[2]geom.Vec3) *afterblow.Game {
	var vertices []geom.Vec3
	var indices []uint32
	for _, b := range append(blocks, [2]geom.Vec3{{X: -100, Y: -1, Z: -100}, {X: 100, Z: 100}}) {
		for _, i := range []uint32{0, 1, 3, 0, 3, 2, 4, 6, 7, 4, 7, 5, 0, 4, 5, 0, 5, 1, 2, 3, 7, 2, 7, 6, 0, 2, 6, 0, 6, 4, 1, 5, 7, 1, 7, 3} {
			indices = append(indices, uint32(len(vertices))+i)
		}
		for i := range 8 {
			vertices = append(vertices, geom.Vec3{X: b[i>>2].X, Y: b[i>>1&1].Y, Z: b[i&1].Z})
		}
	}
	g := newGame(64)
	g.Level, g.Sight = must(geom.NewMesh(vertices, indices)), afterblow.Sight{On: true}
	return g
}

func (r *rig) post(name string, team uint8, x, z float32) *player {
	p := r.join(name, transport.Link{RTT: 60 * ms})
	p.seat().SetTeam(team)
	p.character().Teleport(geom.Vec3{X: x, Y: 0.01, Z: z}, 0)
	r.Advance(time.Second / 2)
	return p
}

func (p *player) has(other *player) bool { return p.frame.Character(other.character().ID()) != nil }

// Whatever a hidden enemy does, a client gets the very same bytes.
func TestNothingThatAHiddenEnemyDoesReachesAClient(t *testing.T) {
	const x, z = 7.25, 21.5
	play := func(sight, busy bool) (sent [][]byte, heard map[int64]bool, acts uint64) {
		g := walledGame(100)
		g.Sight.On = sight
		r := newRig(t, g, match.Config{})
		bob := r.post("Bob", 2, x, z)
		worn := r.prop(geom.Vec3{X: x, Z: z}, 1)
		ecs.Set(r.entities(), worn, components.Base{Entity: bob.character().ID()})
		ann := r.connect(transport.Link{RTT: 100 * ms, Loss: 0.05}, client.Config{})
		heard = overhear(ann)
		decode := ann.far.Filter
		ann.far.Filter = func(how transport.Delivery, data []byte) bool {
			if data[0]>>5 != 5 { // the welcome, a map, has a random secret
				sent = append(sent, slices.Clone(data))
			}
			return decode(how, data)
		}
		r.Advance(time.Second)
		bob.brawling = busy
		r.Advance(6 * time.Second)
		return sent, heard, r.Stats().Activations
	}
	still, _, _ := play(true, false)
	busy, heard, acts := play(true, true)
	between(t, "what it fired and cast", acts, 15, 100)
	between(t, "messages", len(busy), 200, 300)
	want(t, "the bytes are the same", slices.EqualFunc(still, busy, bytes.Equal), true)
	want(t, "its place was sent", heard[x*256] || heard[z*256], false)
	_, heard, _ = play(false, true)
	want(t, "its place was sent with Sight off", heard[x*256] && heard[z*256], true)
}

func TestAnEnemyIsThereBeforeEitherRoundsTheCorner(t *testing.T) {
	for _, rtt := range []time.Duration{20 * ms, 150 * ms, 300 * ms} {
		for _, how := range []string{"runs", "dashes", "is moved", "waits"} {
			g := walledGame(0)
			g.Abilities[shield-1].Do = ability.Dash{Speed: 25, For: 400 * ms}
			r := newRig(t, g, match.Config{})
			ann, bob := r.post("Ann", 1, -16, 4), r.post("Bob", 2, -16, 7)
			if ann.near.SetLink(transport.Link{RTT: rtt, Loss: 0.02}); how != "waits" {
				bob.character().Teleport(geom.Vec3{X: -1, Y: 0.01, Z: 30}, 0)
			} else {
				ann.character().Teleport(geom.Vec3{X: -1, Y: 0.01, Z: -30}, 0)
			}
			r.Advance(2 * time.Second)
			name := fmt.Sprint("at ", rtt, " Ann ", how)
			want(t, name+": sent at first", ann.has(bob), false)
			plain := 0
			ann.onFrame = func(f *client.Frame) {
				// A hitbox of Bob's where the server had it at the moment drawn.
				then := ecs.Get[components.PoseHistory](r.entities(), bob.character().ID()).Records.At(f.Moment.Tick)
				line := then.Transform.Position.Add(geom.Vec3{X: 0.3, Y: 1}).Sub(f.Eye)
				if _, stopped := g.Level.Raycast(geom.Ray{Origin: f.Eye, Dir: line.Unit()}, line.Len()); !stopped {
					plain++
					want(t, name+": sent while in plain view", ann.has(bob), true)
				}
			}
			east := ability.Input{Forward: 1, Yaw: math.Pi / 2}
			switch how {
			case "waits":
				bob.in = east
			case "is moved":
				ann.character().Teleport(geom.Vec3{Y: 0.01, Z: 20}, 0)
			case "dashes":
				ann.in = east
				r.until("she is near", 5*time.Second, func() bool { return ann.frame.Self.Position().X > -7 })
				ann.in.Pressed = Shield
			default:
				ann.in = east
			}
			r.Advance(4 * time.Second)
			between(t, name+": frames in plain view", plain, 10, 1000)
		}
	}
}

func TestAnEnemyThatAppearsUnforeseenIsDrawnAtOnceAndHitAsDrawn(t *testing.T) {
	g := walledGame(100)
	g.Abilities[gun-1].Cooldown.Time = 0
	r := newRig(t, g, match.Config{Settings: afterblow.Settings{Rewind: systems.OnDemand}})
	ann, bob := r.post("Ann", 1, 0, 0), r.post("Bob", 2, 0, 20)
	ann.near.SetLink(transport.Link{RTT: 80 * ms, Loss: 0.2})
	ann.in.Held, ann.in.Yaw = Fire, math.Pi
	drawn, judged, early := map[components.Generation]client.Impact{}, r.verdicts(), 0
	ann.onFrame = func(f *client.Frame) {
		for _, e := range f.Events {
			if i, ok := e.(client.Impact); ok && i.Predicted {
				drawn[i.Generation] = i
			}
		}
		if then := ecs.Get[components.PoseHistory](r.entities(), bob.character().ID()).Records.At(f.Moment.Tick); then.Transform.Position.Z > 0 && ann.has(bob) {
			early++
		}
	}
	for i := range 20 {
		bob.character().Teleport(geom.Vec3{Y: 0.01, Z: []float32{-10, 20}[i%2]}, 0)
		r.Advance(430 * ms)
	}
	between(t, "frames that had him ahead of time", early, 5, 60)
	hits := 0
	for _, j := range *judged {
		if seen := drawn[j.Generation]; seen.Target != 0 {
			hits++
			want(t, "the hit", fmt.Sprint(j.Hit.Target, j.Hit.Hitbox, wire.Units(j.Hit.Point)), fmt.Sprint(seen.Target, seen.Hitbox, wire.Units(seen.Point)))
		}
	}
	between(t, "hits", hits, 50, 400)
}

func TestAGameRevealsConcealsAndShares(t *testing.T) {
	for _, shared := range []bool{false, true} {
		g := walledGame(100)
		g.Sight.Shared = shared
		r := newRig(t, g, match.Config{})
		ann, cat, bob := r.post("Ann", 1, 0, 0), r.post("Cat", 1, 0, 10), r.post("Bob", 2, 0, 40)
		answer := systems.IfInSight
		r.World().OnSight(func(*systems.Player, ecs.ID) systems.Sighting { return answer })
		seen := func() string {
			r.Advance(time.Second / 2)
			return fmt.Sprint(ann.has(cat), ann.has(bob), cat.has(bob))
		}
		want(t, "Ann has Cat, Ann has Bob, Cat has Bob", seen(), fmt.Sprint(true, shared, true))
		answer = systems.Revealed
		want(t, "revealed", seen(), "true true true")
		answer = systems.Concealed
		want(t, "concealed", seen(), "true false false")
		answer = systems.IfInSight
		smoke := r.prop(geom.Vec3{Y: 1, Z: 25}, 0)
		ecs.Set(r.entities(), smoke, components.Body{Radius: 6, Characters: components.BlocksNone, Attacks: components.BlocksNone})
		want(t, "through smoke", seen(), "true false false")
		r.entities().Despawn(smoke)
		want(t, "once it has cleared", seen(), fmt.Sprint(true, shared, true))
	}
}

func TestAShotThroughAWallHitsAndGivesNeitherAway(t *testing.T) {
	for _, bearings := range []int{0, 4} {
		g := walledGame(100)
		g.Sight.Bearings = bearings
		g.Abilities[gun-1].Do = ability.Shot{Penetration: 5, Impact: ability.Impact{Damage: 10}, Then: ability.Cue("splat")}
		r := newRig(t, g, match.Config{})
		ann, bob := r.post("Ann", 1, 0, 0), r.post("Bob", 2, 4, 20)
		toAnn, toBob := overhearEvents(ann), overhearEvents(bob)
		bob.in.Yaw, bob.in.Pitch = geom.Vec3{Y: 1}.Sub(bob.frame.Eye).Angles()
		bob.in.Pressed = Fire
		r.Advance(time.Second)
		between(t, "Ann's health", ann.character().Attribute(ability.Health), 1, 99)
		for _, e := range *toBob {
			between(t, "how far from Ann is what Bob was told of", e.Point().Sub(geom.Vec3{Y: 1}).Len(), 1, 1000)
		}
		if len(*toAnn) != 1 {
			t.Fatalf("Ann was told of %+v", *toAnn)
		}
		e := (*toAnn)[0]
		want(t, "source, and place on her", fmt.Sprint(e.Source, e.X, e.Z), "0 0 0")
		want(t, "bearing", e.From, wire.Units(geom.Vec3{Z: float32(bearings / 4)}))
		want(t, "the ray's direction", eventsOf[client.Impact](ann)[0].Ray.Dir.Z, -float32(bearings/4))
	}
}

func TestAProjectileStartsWhereItComesIntoView(t *testing.T) {
	g := walledGame(0)
	g.Projectiles[0].Gravity, g.Projectiles[0].Life, g.Projectiles[0].Fuse = 0, 2*time.Second, 2*time.Second
	r := newRig(t, g, match.Config{})
	ann, bob := r.post("Ann", 1, 0, -20), r.post("Bob", 2, -25, 8)
	var flights []components.Projectile
	var ends []client.Impact
	ann.onFrame = func(f *client.Frame) {
		for e := range ecs.NewQuery[having[components.Projectile]](f.Entities).ByID() {
			p := e.Has
			flights = append(flights, *p)
			between(t, "its place across its path", f.Projectiles[0].Position.Z, 7.99, 8.01)
		}
		for _, e := range f.Events {
			if end, ok := e.(client.Impact); ok {
				ends = append(ends, end)
			}
		}
	}
	bob.in.Yaw, bob.in.Pressed = math.Pi/2, Bolt
	r.Advance(3 * time.Second)
	between(t, "frames with it", len(flights), 30, 80)
	between(t, "where it is said to have begun", flights[0].Origin.X, -4, 0)
	if len(ends) != 1 || ends[0].Source != 0 || ends[0].Point.X < 14 {
		t.Errorf("want its burst, from nobody, and got %+v", ends)
	}
}

func TestSightRefusesALevelThatItCannotRead(t *testing.T) {
	g := walledGame(0)
	g.Level = struct{ geom.Level }{g.Level}
	if _, err := compile.New(g); err == nil || !strings.Contains(err.Error(), "Sight needs a level's triangles") {
		t.Errorf("got %v", err)
	}
}

func TestANewCharacterIsSentNoEnemyFromBehindAWall(t *testing.T) {
	r := newRig(t, walledGame(4), match.Config{})
	ann, eve := r.post("Ann", 1, 0, 0), r.post("Eve", 2, 0, 10)
	r.Advance(2 * time.Second)
	ann.onFrame = func(*client.Frame) { want(t, "she has the enemy", ann.has(eve), false) }
	for range 20 {
		r.World().SpawnCharacter(systems.Spawn{Player: ann.seat()})
		r.ticks(7)
	}
}

func TestWhatAnEnemyCarriesDoesNotGiveItAwayBehindAWall(t *testing.T) {
	for name, load := range map[string]func(r *rig, bob *systems.Character){
		"a flag": func(r *rig, bob *systems.Character) {
			ecs.Set(r.entities(), r.prop(bob.Position(), 1), components.Base{Entity: bob.ID(), Position: geom.Vec3{Y: 1}})
		},
		"a limpet on the sole of its foot": func(r *rig, bob *systems.Character) {
			bob.Teleport(geom.Vec3{X: 9, Y: 6}, 0)
			r.World().Launch(r.entities().Spawn(), "limpet", geom.Ray{Origin: geom.Vec3{X: 9.47, Y: 3}, Dir: geom.Vec3{Y: 1}}, 0)
		},
	} {
		g := walledGame(100)
		g.Projectiles = append(g.Projectiles, ability.Projectile{Name: "limpet", Speed: 20, Radius: 0.3, Sticks: true, Life: time.Minute})
		r := newRig(t, g, match.Config{})
		ann, bob := r.post("Ann", 1, 0, -30), r.World().SpawnCharacter(systems.Spawn{Kind: "post", Team: 2, Position: geom.Vec3{X: 9}})
		load(r, bob)
		r.Advance(2 * time.Second)
		want(t, "Ann sees Bob with "+name, ann.frame.Character(bob.ID()) != nil, true)
		seen := 0
		ann.onFrame = func(f *client.Frame) {
			if c := f.Character(bob.ID()); c != nil && c.Position.Z > 6 {
				seen++
			}
		}
		for i := range 8 { // at each point between two tests of its sight
			bob.Teleport(geom.Vec3{X: 9, Z: 8}, 0)
			r.ticks(30)
			bob.Teleport(geom.Vec3{X: 9}, 0)
			r.ticks(20 + i)
		}
		want(t, "frames that have Bob behind the wall with "+name, seen, 0)
	}
}
