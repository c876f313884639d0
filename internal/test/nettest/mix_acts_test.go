package nettest

import (
	"bytes"
	"maps"
	"math/rand/v2"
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
	"github.com/afterblow/afterblow/internal/host/match"
	"github.com/afterblow/afterblow/nav"
	"github.com/afterblow/afterblow/record"
	"github.com/afterblow/afterblow/systems"
	"github.com/afterblow/afterblow/transport"
)

// mix is a match of the random mix. It plays the game's rules, and keeps its own account of
// what must be true.
type mix struct {
	*rig
	setup mixSetup
	w     *systems.World
	// dice are for what hooks decide.
	dice      *rand.Rand
	visitors  []*visitor
	wave      []ecs.ID
	crowd     *nav.Crowd
	orders    map[ecs.ID]order
	fog       ecs.ID
	quiet     bool
	levelTime float32
	recorder  *record.Writer
	recording bytes.Buffer
	account
}

// visitor is a player or a spectator, through all of its connections.
type visitor struct {
	*player
	id        ecs.ID
	link      transport.Link
	dice      *rand.Rand
	spectates bool
	// gone is true once the test has ended it, and dropped while the test has cut its link.
	gone, dropped bool
	// Its link is out, or its frames have stopped, until stalledUntil. It is left alone until restedAt.
	stalledUntil, restedAt float32
	follows                *visitor
	// newest has the snapshots that were its newest at some frame.
	newest     []uint32
	lastWrong  float32
	camMovedAt float32
	camTick    uint32
	unheardAt  float32
	// It keeps to a heading until headingUntil.
	heading      geom.Vec3
	headingUntil float32
}

const mixSilence = 3 * time.Second

func newMix(t *testing.T, s mixSetup) *mix {
	m := &mix{setup: s, dice: rand.New(rand.NewPCG(s.seed, 1))}
	m.recorder = record.NewWriter(&m.recording)
	g := mixGame(s, 1)
	g.Systems = []systems.System{
		{Name: "crowd", Before: ecs.Input, Server: m.steer}, {Name: "rules", Server: m.referee},
		{Name: "account", Follows: []string{"afterblow.replication"}, Server: m.keepAccount},
	}
	mixMeshes()
	m.heapBefore = liveHeap()
	m.rig = newRig(t, g, match.Config{
		Origin: s.origin, EntityOrigin: s.entityOrigin, Recorder: m.recorder, Throng: int(s.seed % 3),
		Settings: afterblow.Settings{MaxSpectators: 2, Silence: mixSilence, Datagrams: s.datagrams, Rewind: s.rewind},
		Mistake:  func(system, cause string) { broken("no mistake", "%s: %s", system, cause) },
	})
	m.fps, m.links = s.fps, s.seed<<20
	return m
}

func spot(dice *rand.Rand) geom.Vec3 {
	return geom.Vec3{X: pick[float32](dice, -1, -1, 1) * (mixWall + 5 + 16*dice.Float32()), Y: 0.5, Z: 20*dice.Float32() - 10}
}

func (m *mix) referee(w *systems.World) func() {
	m.w = w
	w.OnRoster(func(p *systems.Player, change systems.RosterChange) {
		if change == systems.Joined {
			p.SetTeam(uint8(1 + m.dice.IntN(2)))
			m.spawn(systems.Spawn{Player: p}, m.dice)
		}
		m.rosterChanged(p, change)
	})
	w.OnDeath(func(d systems.Death) {
		if d.Victim == nil {
			return
		}
		m.lives[d.Victim.ID()].trail = append(m.lives[d.Victim.ID()].trail, d.Position)
		switch p := d.Victim.Player(); m.dice.IntN(4) {
		case 0:
			m.respawn(d.Victim, m.dice)
		case 1:
			w.Entities().Despawn(d.Victim.ID())
		case 2:
			if p != nil && d.Killer != nil {
				m.replay(p, d.Killer)
			}
		}
	})
	w.OnImpact(func(k *systems.Collision) {
		if k.Target != nil && k.Name == "bolt" {
			k.Outcome = systems.Passes
		} else if k.Target != nil && k.Name == "rocket" && k.Target.Has("State.Parrying") {
			k.Deflect(k.Target, k.Target.Input().Aim())
			m.deflectors[k.Target.ID()] = true
		} else if k.Name == "grenade" && k.Fused && m.dice.IntN(4) == 0 {
			m.wave = append(m.wave, w.SpawnProp("cloud", k.Hit.Point, 0))
		}
	})
	w.OnCrush(func(c *systems.Character, _ ecs.ID) { m.hurt(c, 30) })
	w.OnTrigger(func(_ ecs.ID, c *systems.Character, entered bool) {
		if entered {
			m.hurt(c, 50)
		}
	})
	return func() {
		if m.quiet {
			return
		}
		m.levelTime += float32(w.TickTime().Seconds())
		t := m.levelTime
		sin, cos := geom.SinCos(geom.WrapAngle(1.5 * t))
		for _, n := range w.LevelDef().Nodes {
			switch at := ecs.Get[components.Transform](w.Entities(), w.Named(n.Name)); {
			case strings.HasSuffix(n.Name, "lift"):
				at.Position.Y = 2.5 - 2.5*cos
			case strings.HasSuffix(n.Name, "ram"):
				at.Position.Z = 14.5 * sin
			case strings.HasSuffix(n.Name, "fan"):
				at.Yaw = geom.WrapAngle(t)
			}
		}
	}
}

func (m *mix) hurt(c *systems.Character, amount float32) {
	if !m.quiet {
		m.w.Hurt(systems.Damage{Target: c, Amount: amount, Cause: "fate"})
	}
}

func (m *mix) spawn(s systems.Spawn, dice *rand.Rand) *systems.Character {
	s.Kind, s.Position = pick(dice, "scarecrow", "scarecrow", "post"), spot(dice)
	c := m.w.SpawnCharacter(s)
	m.born(c)
	return c
}

func (m *mix) respawn(c *systems.Character, dice *rand.Rand) {
	c.Respawn(spot(dice), 0)
	m.born(c)
}

func (m *mix) replay(p *systems.Player, of *systems.Character) {
	if p.Replay(of, time.Second); m.visitorOf(p) != nil {
		m.visitorOf(p).follows = nil
	}
}

func (m *mix) visitorOf(p *systems.Player) *visitor {
	if i := slices.IndexFunc(m.visitors, func(g *visitor) bool { return p != nil && g.id == p.ID() }); i >= 0 {
		return m.visitors[i]
	}
	return nil
}

func (m *mix) connect(g *visitor, resume string) {
	p := m.rig.connect(g.link, client.Config{Resume: resume, Spectate: g.spectates})
	p.near.UseWindow(true)
	p.far.UseWindow(false)
	g.player, g.newest, g.dropped, g.restedAt = p, nil, false, m.seconds()+2
	next := m.seconds()
	p.onFrame = func(f *client.Frame) {
		if g.player != p {
			return
		}
		if m.checkFrame(g, f); m.quiet {
			p.in = ability.Input{Yaw: p.in.Yaw}
		} else if m.seconds() >= next {
			next, p.in = m.seconds()+0.2, randomInput(g.dice)
			if target := pick(g.dice, f.Characters...); f.Self != nil && target.ID != f.Self.ID() && g.dice.IntN(4) > 0 {
				p.in.Yaw, p.in.Pitch = target.Position.Add(geom.Vec3{Y: 1}).Sub(f.Eye).Angles()
			}
			if m.seconds() < g.headingUntil {
				p.in.SetHeading(g.heading)
			}
		}
	}
}

func randomInput(dice *rand.Rand) ability.Input {
	in := ability.Input{
		Forward: pick[float32](dice, 1, 1, 0, -1), Strafe: pick[float32](dice, 0, 1, -1), Yaw: 6*dice.Float32() - 3, Pitch: 2*dice.Float32() - 1.4,
		Held: 1 << dice.IntN(mixButtons),
	}
	in.Held |= 1 << dice.IntN(mixButtons)
	return in
}

func (m *mix) resume(g *visitor) {
	g.near.SetLink(transport.Link{Loss: 1})
	g.hidden = true // the old client is heard of no more
	m.connect(g, g.ResumeToken())
}

func (m *mix) visitorsThat(are func(*visitor) bool) []*visitor {
	return slices.DeleteFunc(slices.Clone(m.visitors), func(g *visitor) bool { return g.gone || !are(g) })
}

func (m *mix) add(dice *rand.Rand, spectates bool, most int) {
	if len(m.visitorsThat(func(g *visitor) bool { return g.spectates == spectates })) < most {
		g := &visitor{link: randomLink(dice), dice: dice, spectates: spectates}
		m.visitors = append(m.visitors, g)
		m.connect(g, "")
	}
}

type mixAct func(*mix, *rand.Rand)

func toACharacter(act func(*mix, *rand.Rand, *systems.Character)) mixAct {
	return func(m *mix, dice *rand.Rand) {
		if c := pick(dice, slices.Collect(m.w.Characters())...); c != nil {
			act(m, dice, c)
		}
	}
}

func toAPlayer(act func(*mix, *rand.Rand, *visitor, *systems.Player)) mixAct {
	return func(m *mix, dice *rand.Rand) {
		if g := pick(dice, m.visitorsThat(func(g *visitor) bool { return m.w.Player(g.id) != nil })...); g != nil {
			act(m, dice, g, m.w.Player(g.id))
		}
	}
}

// toALink spares one that is dropped or has just been troubled, which no honest client would outlast.
func toALink(act func(*mix, *rand.Rand, *visitor)) mixAct {
	return func(m *mix, dice *rand.Rand) {
		if g := pick(dice, m.visitorsThat(func(g *visitor) bool { return !g.dropped && g.frame.Ready && m.seconds() > g.restedAt })...); g != nil {
			act(m, dice, g)
		}
	}
}

func (m *mix) stall(g *visitor, dice *rand.Rand) {
	g.stalledUntil = m.seconds() + pick[float32](dice, 0.1, 0.4, 1)
	g.restedAt = g.stalledUntil + 2
}

var mixActs = map[string]mixAct{
	"join":     func(m *mix, dice *rand.Rand) { m.add(dice, false, 5) },
	"spectate": func(m *mix, dice *rand.Rand) { m.add(dice, true, 2) },
	"leave": toAPlayer(func(_ *mix, dice *rand.Rand, g *visitor, p *systems.Player) {
		if dice.IntN(3) > 0 { // or matches would soon be empty
			return
		} else if g.gone = true; g.dropped || dice.IntN(2) == 0 {
			p.Kick("enough")
		} else {
			g.Close()
		}
	}),
	"drop": toALink(func(_ *mix, _ *rand.Rand, g *visitor) {
		if g.dropped = !g.spectates; g.dropped {
			g.near.SetLink(transport.Link{Loss: 1})
		}
	}),
	"resume": toAPlayer(func(m *mix, dice *rand.Rand, g *visitor, _ *systems.Player) {
		if g.frame.Ready && (g.dropped || m.seconds() > g.restedAt && dice.IntN(4) == 0) {
			m.resume(g)
		}
	}),
	"outage": toALink(func(m *mix, dice *rand.Rand, g *visitor) {
		m.stall(g, dice)
		g.near.SetLink(transport.Link{Loss: 1})
	}),
	"freeze": toALink(func(m *mix, dice *rand.Rand, g *visitor) {
		m.stall(g, dice)
		g.hidden, g.throttle = true, pick(dice, 0, time.Minute)
	}),
	"new link": toALink(func(_ *mix, dice *rand.Rand, g *visitor) {
		g.link = randomLink(dice)
		g.near.SetLink(g.link)
	}),
	"team": toAPlayer(func(_ *mix, _ *rand.Rand, _ *visitor, p *systems.Player) { p.SetTeam(3 - p.Team()) }),
	"new character": toAPlayer(func(m *mix, dice *rand.Rand, _ *visitor, p *systems.Player) {
		m.spawn(systems.Spawn{Player: p}, dice)
	}),
	"follow": toAPlayer(func(m *mix, dice *rand.Rand, g *visitor, p *systems.Player) {
		other := pick(dice, slices.Collect(m.w.Players())...)
		if other != nil && m.visitorOf(other) != nil {
			if p.Follow(other); other == p {
				g.follows = nil
			} else {
				g.follows = m.visitorOf(other)
			}
		}
	}),
	"kill-cam": toAPlayer(func(m *mix, dice *rand.Rand, _ *visitor, p *systems.Player) {
		if of := pick(dice, slices.Collect(m.w.Characters())...); of != nil {
			m.replay(p, of)
		}
	}),
	"watch": toACharacter(func(m *mix, dice *rand.Rand, c *systems.Character) {
		if g := pick(dice, m.visitorsThat(func(g *visitor) bool { return g.spectates })...); g != nil {
			g.Follow(pick(dice, 0, c.ID(), ecs.Get[components.Identity](m.entities(), c.ID()).Player))
		}
	}),
	"monsters": func(m *mix, dice *rand.Rand) {
		for i := dice.IntN(4); i > 0 && len(slices.Collect(m.w.Characters())) < 12; i-- {
			m.spawn(systems.Spawn{Team: uint8(dice.IntN(3))}, dice).Drive(randomInput(dice))
		}
	},
	"crowd": func(m *mix, dice *rand.Rand) {
		crowds := dice.IntN(4) == 0 // or most matches would be slow
		for i := len(slices.Collect(m.w.Characters())); i < 45 && crowds; i++ {
			m.spawn(systems.Spawn{Team: uint8(dice.IntN(3))}, dice).Drive(ability.Input{Forward: 0.3, Yaw: dice.Float32() * 6})
		}
	},
	"wave": func(m *mix, dice *rand.Rand) {
		for i := pick(dice, 1, 5, 20, 20, 340); i > 0 && len(m.wave) < 400; i-- {
			if i > 3 {
				m.wave = append(m.wave, m.prop(spot(dice), dice.Int32N(100)))
				ecs.Set(m.entities(), m.wave[len(m.wave)-1], Leash{To: pick(dice, m.wave...)})
			} else {
				m.wave = append(m.wave, m.w.SpawnProp("barrel", spot(dice), 0))
			}
		}
	},
	"clear": func(m *mix, dice *rand.Rand) {
		keep := dice.IntN(min(len(m.wave), 20) + 1)
		for _, id := range m.wave[keep:] {
			m.entities().Despawn(id)
		}
		m.wave = m.wave[:keep]
	},
	"despawn": toACharacter(func(m *mix, _ *rand.Rand, c *systems.Character) { m.entities().Despawn(c.ID()) }),
	"kill":    toACharacter(func(m *mix, _ *rand.Rand, c *systems.Character) { m.hurt(c, 1000) }),
	"respawn": toACharacter(func(m *mix, dice *rand.Rand, c *systems.Character) { m.respawn(c, dice) }),
	"revive": func(m *mix, dice *rand.Rand) {
		for p := range m.w.Players() {
			if c := p.Character(); c == nil {
				m.spawn(systems.Spawn{Player: p}, dice)
			} else if !c.Alive() {
				m.respawn(c, dice)
			}
		}
	},
	"teleport": toACharacter(func(_ *mix, dice *rand.Rand, c *systems.Character) { c.Teleport(spot(dice), 1) }),
	"attach": toACharacter(func(m *mix, dice *rand.Rand, c *systems.Character) {
		to := pick(dice, slices.Collect(m.w.Characters())...).ID()
		if dice.IntN(3) == 0 {
			to = m.w.Named(pick(dice, "west lift", "east fan"))
		}
		if c.Attach(systems.Attachment{To: to, Offset: geom.Vec3{Y: 1}}) {
			m.carry(c, to)
		}
	}),
	"order": (*mix).command,
	"door": func(m *mix, dice *rand.Rand) {
		door := m.door(pick[float32](dice, -1, 1))
		door.Off = !door.Off
	},
	"push": toACharacter(func(_ *mix, dice *rand.Rand, c *systems.Character) {
		c.Push(geom.Direction(6*dice.Float32()-3, dice.Float32()/2).Scale(12), 300*ms)
	}),
	"climb": toACharacter((*mix).climb),
	"dive": toACharacter(func(_ *mix, dice *rand.Rand, c *systems.Character) {
		c.Teleport(geom.Vec3{X: pick[float32](dice, -16, 16), Y: 0.5 + 5*dice.Float32(), Z: -12}, 0)
	}),
	"smoke":  toACharacter((*mix).smoke),
	"detach": toACharacter(func(_ *mix, _ *rand.Rand, c *systems.Character) { c.Detach() }),
	"turret": toACharacter(func(m *mix, dice *rand.Rand, c *systems.Character) {
		eye := c.Position().Add(geom.Vec3{Y: 1})
		from := eye.Add(geom.Vec3{Y: 3, Z: pick[float32](dice, -1, 1)})
		for range 1 + dice.IntN(2) {
			turret := m.entities().Spawn()
			m.w.Launch(turret, pick(dice, mixProjectiles...), geom.Ray{Origin: from, Dir: eye.Sub(from)}, c.ID())
			m.w.Attack(turret, "turret", ability.Query{Origin: from, Direction: eye.Sub(from), Range: 9}, ability.Impact{Type: "turret", Damage: 5})
			m.w.Attack(turret, "coil", ability.Query{Origin: from, Radius: 8, Nearest: true}, ability.Impact{Type: "coil", Damage: 5})
			m.wave = append(m.wave, turret)
		}
		systems.Send(m.w, nil, Point{At: c.ID()})
	}),
	"retune": func(m *mix, dice *rand.Rand) {
		g := mixGame(m.setup, pick[float32](dice, 0.5, 1, 1.5, 2))
		g.Systems = m.game.Systems
		m.Retune(must(m.rules.Retuned(g)))
	},
	"level": func(m *mix, dice *rand.Rand) {
		if dice.IntN(2) == 0 {
			m.w.SetLevel(pick(dice, mixLevels...).Name)
			m.levelTime = 0
			for c := range m.w.Characters() {
				m.respawn(c, dice)
			}
		}
	},
}

var mixActNames = append(slices.Sorted(maps.Keys(mixActs)), "revive", "revive", "turret", "turret", "respawn", "order", "order", "order")

// quieten stops all input and motion, mends every link, and waits for what is in flight.
func (m *mix) quieten() {
	m.quiet = true
	for c := range m.w.Characters() {
		if c.Player() == nil {
			c.Drive(ability.Input{})
		}
	}
	m.Advance(1100 * ms)
	for _, g := range m.visitorsThat(func(*visitor) bool { return true }) {
		g.link = transport.Link{RTT: g.link.RTT}
		if g.near.SetLink(g.link); g.dropped {
			m.resume(g)
		}
	}
	m.Advance(4 * time.Second)
	m.haltWalkers()
	for waited := 0; m.seconds()-m.lastChange < 2; waited++ {
		if m.Advance(time.Second); waited == 20 {
			broken("quiet comes", "%s", m.changed)
		}
	}
}
