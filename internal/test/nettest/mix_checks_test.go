package nettest

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/record"
	"github.com/afterblow/afterblow/systems"
)

// account is the test's own record of a match. It does not rely on systems.Ref.
type account struct {
	lives map[ecs.ID]*life
	// ended is those that a respawn has replaced.
	ended      []*life
	carriers   map[ecs.ID]*life
	landed     map[landing]bool
	deflectors map[ecs.ID]bool
	// grabbed has each character's base at the last tick.
	grabbed map[ecs.ID]ecs.ID
	flights map[ecs.ID]flown
	truths  map[uint32]*truth
	// lapses has when each began.
	lapses map[lapse]float32
	// smoked counts the ticks for which a player and an enemy have been parted by smoke.
	smoked map[[2]ecs.ID]int
	sounds []sound
	heard  map[hearing]bool
	// candidates has a checksum of those of each verdict.
	candidates []uint32
	// The characters last changed, or a change last waited, at lastChange.
	lastChange                   float32
	changed                      string
	heapBefore                   float64
	mostEntities, mostCharacters int
}

type life struct {
	// trail is where it has been, at each tick.
	trail   []geom.Vec3
	endedAt int // the count of ticks
	// carriers is all who have carried it.
	carriers []*life
}

type landing struct {
	source     ecs.ID
	generation components.Generation
	what       string
	on         *life
}

// truth is the match as one tick left it.
type truth struct {
	characters map[ecs.ID]standing
	players    int
	level      string
	deferred   uint64
	shed       uint64
	ears       map[ecs.ID]ear
	// hidden and plain have the pairs of a player and an enemy for which each is beyond doubt.
	hidden, plain map[[2]ecs.ID]bool
}

type standing struct {
	at     geom.Vec3
	health float32
}

func (m *mix) born(c *systems.Character) {
	if old := m.lives[c.ID()]; old != nil && old.endedAt == 0 {
		old.endedAt, m.ended = len(m.truths)+1, append(m.ended, old)
	}
	m.lives[c.ID()] = &life{trail: []geom.Vec3{c.Position()}}
	if g := m.visitorOf(c.Player()); g != nil {
		g.follows = nil
	}
}

func (m *mix) carry(c *systems.Character, by ecs.ID) {
	l := m.lives[c.ID()]
	m.carriers[c.ID()], l.carriers = m.lives[by], append(l.carriers, m.lives[by])
}

func (m *mix) rosterChanged(p *systems.Player, change systems.RosterChange) {
	for _, g := range m.visitors {
		if g.follows == nil || g.follows.id != p.ID() && g.id != p.ID() {
			continue
		}
		own, other := m.w.Player(g.id), m.w.Player(g.follows.id)
		if own == nil || other == nil || !other.Active() || change == systems.TeamChanged && own.Team() != other.Team() {
			g.follows = nil
		}
	}
}

// carriedBy reports whether another has carried it, or carried its carrier, and so on to some depth.
func (l *life) carriedBy(other *life, depth int) bool {
	return depth > 0 && slices.ContainsFunc(l.carriers, func(c *life) bool { return c == other || c != nil && c.carriedBy(other, depth-1) })
}

func (l *life) passed(p geom.Vec3, within float32, lastTicks int) bool {
	return slices.ContainsFunc(l.trail[max(len(l.trail)-lastTicks, 0):], func(at geom.Vec3) bool { return at.Sub(p).Len() < within })
}

func (m *mix) keepAccount(w *systems.World) func() {
	m.lives, m.carriers, m.landed, m.truths = map[ecs.ID]*life{}, map[ecs.ID]*life{}, map[landing]bool{}, map[uint32]*truth{}
	m.deflectors, m.grabbed = map[ecs.ID]bool{}, map[ecs.ID]ecs.ID{}
	m.lapses, m.heard = map[lapse]float32{}, map[hearing]bool{}
	w.OnDamage(m.checkBlow)
	w.OnJudge(func(j *systems.Judgement) { m.candidates = append(m.candidates, checksum(j.Candidates)) })
	w.OnComplete(func(done systems.Completion) {
		if done.Ability == "trade" {
			m.sounds = append(m.sounds, sound{w.Tick(), done.Character.ID(), done.Position})
		}
	})
	dice := rand.New(rand.NewPCG(m.setup.seed, 2))
	projectiles := ecs.NewQuery[flight](w.Entities())
	return func() {
		now := &truth{characters: map[ecs.ID]standing{}, level: w.LevelDef().Name, deferred: m.Counts().EntitiesDeferred, players: m.Seats()}
		now.shed, now.ears = m.Counts().EventsShed, map[ecs.ID]ear{}
		for p := range w.Players() {
			if at, placed := p.Viewpoint(); placed {
				e := ear{at: at}
				if g, c := m.visitorOf(p), p.Character(); g != nil && c != nil && p.Active() && g.frame.Ready {
					e.own, e.on = c.ID(), g.player
				}
				now.ears[p.ID()] = e
			}
		}
		last := m.truths[w.Tick()-1]
		if last != nil && last.deferred != now.deferred {
			m.lastChange, m.changed = m.seconds(), "changes still wait for room on a link"
		}
		for c := range w.Characters() {
			sent := ecs.Get[components.PoseHistory](w.Entities(), c.ID()).Records.At(w.Tick()).Transform.Position
			is := standing{sent, c.Attribute(ability.Health)}
			if now.characters[c.ID()] = is; last == nil || last.characters[c.ID()] != is {
				m.lastChange, m.changed = m.seconds(), fmt.Sprintf("character %d is at %v", c.ID(), is)
			}
			m.lives[c.ID()].trail = append(m.lives[c.ID()].trail, c.Position())
			if ecs.Get[components.Motion](w.Entities(), c.ID()).GrabbedFor > 0 && m.grabbed[c.ID()] != c.Base() {
				m.carry(c, c.Base())
			}
			m.grabbed[c.ID()] = c.Base()
			if m.checkGoing(c); dice.IntN(100) == 0 {
				checkNearest(randomQuery(dice, c.Eye()), func(q ability.Query) []ability.Hit { return w.Find(c.ID(), q) })
			}
			if carrier := m.carriers[c.ID()]; carrier != nil && carrier.endedAt != 0 && len(m.truths) > carrier.endedAt+1 && ecs.Get[components.Base](w.Entities(), c.ID()).Attached {
				broken("nothing goes on to another life", "character %d is still carried", c.ID())
			}
		}
		m.truths[w.Tick()], m.mostEntities = now, max(m.mostEntities, len(m.wave)+len(now.characters)+projectiles.Count())
		m.mostCharacters = max(m.mostCharacters, len(now.characters))
		m.checkFlights(projectiles)
		m.judgeSight(now)
		m.mendLinks()
	}
}

func (m *mix) mendLinks() {
	for _, g := range m.visitors {
		if g.stalledUntil != 0 && m.seconds() >= g.stalledUntil {
			g.near.SetLink(g.link)
			g.stalledUntil, g.hidden = 0, false
		}
		if g.err != nil && !g.gone && !g.dropped {
			broken("no honest client is closed", "%v", g.err)
		}
	}
}

func (m *mix) checkBlow(d *systems.Damage) {
	if d.Target == nil || d.Type == "" {
		return
	}
	l := landing{d.Source, d.Generation, d.Cause + " " + d.Type, m.lives[d.Target.ID()]}
	// Two rockets of one generation, from two sources, become alike once one character has deflected both.
	if m.landed[l] && (d.Cause != "rocket" || !m.deflectors[d.Source]) {
		broken("no blow lands twice", "%s from %d on %d", l.what, d.Source, d.Target.ID())
	}
	m.landed[l] = true
	if by := m.lives[d.Source]; by != nil && l.on.carriedBy(by, 8) {
		return // it may have been drawn in the attacker's grip, wherever that has gone since
	}
	// The reach covers the body, and a tick of its fastest way. A rider meets a blow that waits where its view has its carrier.
	reach := 3 + 30/float32(m.setup.tickRate)
	near := func(l *life) bool { return l != nil && l.passed(d.Point, reach, len(l.trail)) }
	if d.Point.Sub(d.Target.Position()).Len() > reach && !near(l.on) && (d.Waited == 0 || !slices.ContainsFunc(l.on.carriers, near)) {
		broken("no blow lands on another life", "%s from %d hit %d at %v, where this life has not been", l.what, d.Source, d.Target.ID(), d.Point)
	}
}

type flight struct {
	id ecs.ID
	at *components.Transform
	of *components.Identity
	is *components.Projectile
}

// flown is a projectile at the last tick.
type flown struct {
	at     geom.Vec3
	player ecs.ID
}

// checkFlights lets a projectile jump only with a life that has made the same jump. One that no
// player launched may also come back to a player who has met it in its own view.
func (m *mix) checkFlights(all *ecs.Query[flight]) {
	was := m.flights
	m.flights, m.ended = map[ecs.ID]flown{}, slices.DeleteFunc(m.ended, func(l *life) bool { return len(m.truths) > l.endedAt+1 })
	for f := range all.All() {
		last, known := was[f.id]
		from, to, carried := last.at, f.at.Position, false
		m.flights[f.id] = flown{to, f.of.Player}
		if !known || to.Sub(from).Len() < 3+60/float32(m.setup.tickRate) {
			continue
		}
		for _, l := range slices.AppendSeq(slices.Clone(m.ended), maps.Values(m.lives)) {
			met := l.passed(to, 4, 4) || f.is.Deflector != 0 && l.passed(f.is.Origin, 4, 4)
			carried = carried || l.passed(from, 4, 4) && l.passed(to, 4, 4) || last.player == 0 && met
		}
		if !carried {
			broken("nothing goes on to another life", "a projectile went from %v to %v", from, to)
		}
	}
}

// room is -1 or 1 for a place well inside one of the two, and otherwise 0.
func room(at geom.Vec3) int {
	if x := max(at.X, -at.X); x < mixWall || x > mixRoom || at.Y < -0.1 || at.Y > mixHeight/2 || max(at.Z, -at.Z) > 15 {
		return 0
	} else if at.X < 0 {
		return -1
	}
	return 1
}

func (m *mix) judgeSight(now *truth) {
	smoked := m.smoked
	m.smoked = map[[2]ecs.ID]int{}
	now.hidden, now.plain = map[[2]ecs.ID]bool{}, map[[2]ecs.ID]bool{}
	// A character and what it carries are sent together.
	entangled := map[ecs.ID]bool{}
	for c := range m.w.Characters() {
		if m.w.Character(c.Base()) != nil {
			entangled[c.ID()], entangled[c.Base()] = true, true
		}
	}
	for p := range m.w.Players() {
		own, g := p.Character(), m.visitorOf(p)
		if own == nil || g == nil || g.follows != nil || room(own.Position()) == 0 {
			continue
		}
		// An eye that has long been unheard of may have gone round the wall, and is then not tested again at once.
		if p.ViewAge() > g.link.RTT+400*ms {
			g.unheardAt = m.seconds()
		}
		alone := g.unheardAt == 0 || m.seconds()-g.unheardAt > 0.4
		for mate := range m.w.Players() {
			alone = alone && (!m.setup.sight.Shared || mate.Team() != p.Team() || mate.Character() == nil || room(mate.Character().Position()) == room(own.Position()))
		}
		for c := range m.w.Characters() {
			at, pair := now.characters[c.ID()].at, [2]ecs.ID{p.ID(), c.ID()}
			if c.Team() == p.Team() {
				continue
			}
			// In smoke an enemy may linger for 400 ms.
			if m.fogged(p, at) {
				m.smoked[pair] = smoked[pair] + 1
			}
			now.hidden[pair] = m.setup.sight.On && alone && !entangled[c.ID()] && (room(at) == -room(own.Position()) || m.smoked[pair] > m.rules.Ticks(400*ms))
			if room(at) == room(own.Position()) && (m.setup.viewDistance == 0 || max(at.Sub(own.Position()).Len(), c.Position().Sub(own.Position()).Len()) < m.setup.viewDistance-1) {
				now.plain[pair] = m.clear(p, own.Eye(), at.Add(geom.Vec3{Y: 1})) && m.clear(p, at.Add(geom.Vec3{Y: 1}), own.Eye())
			}
		}
	}
}

func (m *mix) clear(p *systems.Player, from, to geom.Vec3) bool {
	_, stopped := m.w.Obstacles(systems.Seeing, p.Team()).Raycast(geom.Ray{Origin: from, Dir: to.Sub(from).Unit()}, to.Sub(from).Len())
	return !stopped
}

// always reports whether something held at each tick from one to another.
func (m *mix) always(from, to uint32, holds func(*truth) bool) bool {
	for tick := from; tick != to+1; tick++ {
		if m.truths[tick] == nil || !holds(m.truths[tick]) {
			return false
		}
	}
	return true
}

// checkFrame holds a player's frame to what was true at every tick that it may be drawn from.
func (m *mix) checkFrame(g *visitor, f *client.Frame) {
	if slices.ContainsFunc(f.Events, func(e client.Event) bool { _, wrong := e.(client.Misprediction); return wrong }) {
		g.lastWrong = m.seconds()
	}
	if f.Cam != nil && f.Cam.Moment.Tick != g.camTick {
		g.camTick, g.camMovedAt = f.Cam.Moment.Tick, m.seconds()
	}
	if g.spectates || g.err != nil {
		return
	}
	if newest := g.Stats().Newest; len(g.newest) == 0 || g.newest[len(g.newest)-1] != newest {
		g.id, g.newest = f.Player, append(g.newest, newest)
	}
	m.checkCues(g, f)
	i, exact := slices.BinarySearchFunc(g.newest, f.Moment.Tick, history.Since)
	if exact {
		i++
	}
	if i == 0 {
		return
	}
	from, to := g.newest[i-1], g.newest[min(i, len(g.newest)-1)]
	deferred := m.Counts().EntitiesDeferred // a tick's truth is taken before its send
	if next := m.truths[to+1]; next != nil {
		deferred = next.deferred
	}
	for id := range m.truths[from].characters {
		pair, drawn := [2]ecs.ID{g.id, id}, f.Character(id) != nil
		// An enemy lingers for 60 ms. One that waited for room on the link is late, and not hidden.
		if drawn && m.always(from-uint32(m.rules.Ticks(60*ms)+m.setup.sendEvery), to, func(t *truth) bool { return t.hidden[pair] }) {
			broken("an enemy behind a thick wall or deep in smoke is never sent", "player %d at %v has character %d at %v between ticks %d and %d",
				g.id, m.truths[from].ears[g.id].at, id, m.truths[from].characters[id].at, from, to)
		}
		if !drawn && m.always(from-uint32(m.setup.sendEvery), to, func(t *truth) bool { return t.plain[pair] && t.deferred == deferred }) {
			broken("an enemy in plain view is never missing", "player %d lacks character %d between ticks %d and %d, of %v", g.id, id, from, to, m.truths[from].characters)
		}
	}
}

// checkHeap goes by the most entities that there have been, since pools keep their room.
func (m *mix) checkHeap() {
	clients := float64(m.links - m.setup.seed<<20)
	// An entity has its rows on each side, and its place in up to six seconds of the kill-cam's samples.
	each := 6e3*(clients+1) + 150*float64(6*m.setup.tickRate/m.setup.sendEvery)
	// A character may change in every snapshot, and a client keeps 144 records of it, for the views and baselines that the protocol allows.
	perClient := 3.5e6 + 144*420*float64(m.mostCharacters)
	if used := liveHeap() - m.heapBefore; used > 10e6+clients*perClient+each*float64(m.mostEntities) {
		broken("the heap is in proportion", "%.0f MB for %d entities and %.0f clients", used/1e6, m.mostEntities, clients)
	}
}

func agree[T comparable](who, what string, got, want T) {
	if got != want {
		broken("all agree after quiet", "%s has %s %v, and the server %v", who, what, got, want)
	}
}

// like allows for the steps of 1/32 m in which a crowd is sent.
func (s standing) like(o standing) bool { return s.at.Sub(o.at).Len() < 0.03 && s.health == o.health }

func (m *mix) checkAgreement() {
	now := m.truths[m.w.Tick()]
	for _, g := range m.visitorsThat(func(*visitor) bool { return true }) {
		f, who := g.frame, fmt.Sprintf("player %d (spectates: %v)", g.id, g.spectates)
		whole := g.spectates || m.setup.viewDistance == 0
		agree(who, "the level", f.Level, now.level)
		agree(who, "players", len(f.Players)+len(f.Dropped), now.players)
		agree(who, "projectiles", len(f.Projectiles), len(m.flights))
		agree(who, "the gun's cooldown", f.Game.Abilities[0].Cooldown.Time, m.w.Ability("gun").Cooldown.Time)
		agree(who, "a recent correction", m.seconds()-g.lastWrong < 1, false)
		agree(who, "a cam", f.Cam != nil, g.follows != nil && m.w.Player(g.follows.id).Character() != nil)
		agree(who, "a frozen cam", f.Cam != nil && m.seconds()-g.camMovedAt > 0.5, false)
		if !g.spectates {
			agree(who, "a character", f.Self != nil, m.w.Player(g.id).Character() != nil)
		}
		if whole && (g.spectates || !m.setup.sight.On) {
			agree(who, "characters", len(f.Characters), len(now.characters))
		}
		for _, c := range f.Characters {
			if drawn := (standing{c.Position, c.Attribute(ability.Health)}); !drawn.like(now.characters[c.ID]) {
				agree(who, fmt.Sprint("character ", c.ID), drawn, now.characters[c.ID])
			}
		}
		for _, b := range f.Bodies {
			agree(who, "the body "+b.Name, m.entities().Exists(b.ID), true)
			agree(who, "the body "+b.Name+" in place", ecs.Get[components.Transform](m.entities(), b.ID).Position.Sub(b.Position).Len() < 0.01, true)
		}
		scores := ecs.NewQuery[scored](f.Entities)
		for s := range scores.All() {
			agree(who, "a prop", m.entities().Exists(s.id), true)
			agree(who, "a score", *s.score, *ecs.Get[Score](m.entities(), s.id))
			if to := ecs.Get[Leash](m.entities(), s.id).To; f.Entities.Exists(to) {
				agree(who, "a reference", ecs.Get[Leash](f.Entities, s.id).To, to)
			}
		}
		if whole {
			agree(who, "props", scores.Count(), ecs.NewQuery[scored](m.entities()).Count())
		}
	}
}

type scored struct {
	id    ecs.ID
	score *Score
}

func checksum(all []systems.Candidate) uint32 { return crc32.ChecksumIEEE(fmt.Append(nil, all)) }

func (m *mix) checkRecording() {
	m.Close(0, "")
	if err := m.recorder.Close(); err != nil {
		broken("the recording agrees", "%v", err)
	}
	r := must(record.NewReader(bytes.NewReader(m.recording.Bytes()), int64(m.recording.Len())))
	if err := r.Verify(); err != nil {
		broken("the recording agrees", "%v", err)
	}
	s, every := r.Summary(), uint32(m.setup.sendEvery)
	for j, err := range r.Judgements(s.First, s.Last) {
		if checksum(must(j, err).Candidates) != m.candidates[0] {
			broken("the recording agrees", "%s at tick %d did not have the candidates %v", j.Cause, j.Tick, j.Candidates)
		}
		m.candidates = m.candidates[1:]
	}
	for tick := s.First + every; history.Since(s.Last, tick) >= 0; tick += 5 * every {
		f, then := must(r.Frame(history.Moment{Tick: tick})), m.truths[tick]
		if f.Missing {
			broken("the recording agrees", "tick %d is missing", tick)
		}
		same := len(f.Characters) == len(then.characters) && len(f.Players)+len(f.Dropped) == then.players && f.Level == then.level
		for _, c := range f.Characters {
			same = same && standing{c.Position, c.Attribute(ability.Health)}.like(then.characters[c.ID])
		}
		if !same {
			broken("the recording agrees", "tick %d has %d players and %d characters on %q, and the match had %v", tick, len(f.Players), len(f.Characters), f.Level, then.characters)
		}
	}
}
