package combat

import (
	"slices"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/flight"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/systems"
)

// met is a character's life, or a body, that a projectile has met and flown on from.
type met struct {
	systems.Ref
	// struck is true if its Impact has landed there, and false if it only bounced.
	struck bool
}

func (p *projectile) find(h ability.Hit) int {
	return slices.IndexFunc(p.met, func(m met) bool { return m.Ref == systems.RefOf(h) })
}

func (p *projectile) note(h ability.Hit, struck bool) {
	if i := p.find(h); i >= 0 {
		p.met[i].struck = struck
	} else {
		p.met = append(p.met, met{systems.RefOf(h), struck})
	}
}

// travel flies a projectile's step, and then whatever is left of the tick after each wall. It
// reports whether the projectile is still there.
func (p *projectile) travel(ray geom.Ray, length float32) bool {
	there := p.meet(ray, length, 1, false)
	for legs := 0; there && p.Left() > 0 && legs < flight.MaxLegs; legs++ {
		share := p.Left()
		ray, length = p.Resume()
		p.at = p.Origin
		there = p.meet(ray, length, share, true)
	}
	return there
}

// progress is what a collision has made of a projectile's step.
type progress uint8

const (
	ended    progress = iota // the projectile is gone
	halted                   // the step ends here
	turned                   // the step ends somewhere else
	unturned                 // the step goes on
)

// maxTurns bounds how often a projectile is turned by what comes across one step.
const maxTurns = 4

// meet has a projectile meet all that lies along a step, or comes across it, and reports
// whether it is still there. The step is the last share of a tick.
func (p *projectile) meet(ray geom.Ray, length, share float32, rest bool) bool {
	view := p.rewind(ray, length)
	p.passed = append(p.passed[:0], p.host.Entity)
	for _, m := range p.met {
		if m.struck && !view.Outlived(m.Ref) {
			p.passed = append(p.passed, m.Entity)
		}
	}
	for turns := 0; turns < maxTurns; {
		step := flight.Step{Ray: ray, Length: length, Radius: p.Spec.Radius, Targets: p.Spec.Targets, Filter: p.Spec.Filter, Passed: p.passed, Rest: rest}
		if p.Resting || p.Shielded() { // characters step over one that rests
			step.Targets = ability.Bodies
		}
		h, touch, stopped := view.Fly(&step)
		if !stopped {
			break
		}
		if p.passed = append(p.passed, h.Target|h.Body); h.Target != 0 && touch.Share == 0 && p.find(h) >= 0 || p.Awaits(h) {
			continue // it has yet to get clear after a bounce, or its victim's view will decide
		}
		if touch.Left = float32(share * (1 - touch.Share)); turns > 0 {
			touch.Left = min(touch.Left, p.Left())
		}
		switch made := p.collide(view, ray, h, &touch); {
		case made == ended:
			return false
		case made == halted, made == turned && rest:
			return true
		case made == turned:
			// The rest of the tick passes all the same, and other things may come across its way.
			ray, length = geom.Towards(ray.Origin, p.at)
			turns++
		}
	}
	return true
}

// collide settles what a projectile does at a hit.
func (p *projectile) collide(view *systems.Rewind, ray geom.Ray, h ability.Hit, touch *flight.Touch) progress {
	usual := systems.Bursts
	if h.Target == 0 && p.Bounces() {
		usual = systems.Bounces
	} else if p.Spec.Sticks {
		usual = systems.Sticks
	}
	k := p.Collide(h, usual)
	if p.gone {
		return ended
	} else if k.Outcome == systems.Passes && k.Deflector == nil {
		return p.goThrough(view, ray, h, touch)
	}
	switch p.rise(); {
	case k.Deflector != nil:
		p.Settle(false)
		speed := p.VelocityAt(touch).Len()
		p.Source, p.Deflector, p.Lock, p.met = p.w.Source(k.Deflector.ID()), k.Deflector.ID(), p.Source.Ref, p.met[:0]
		p.Leave(touch, touch.Short(), k.Direction.Unit().Scale(speed))
	case k.Outcome == systems.Bursts:
		p.explode(view, ray, h, touch.Short())
		return ended
	case k.Outcome == systems.Bounces:
		if p.Bounce(touch); h.Target != 0 {
			p.note(h, false)
		}
	case k.Outcome == systems.Sticks:
		p.graze(view, ray, h)
		p.Rest(touch.Short())
	default:
		return ended
	}
	p.Settle(false)
	if p.at = p.Origin; !p.Resting {
		return turned
	}
	if host, ok := systems.RefOf(h).At(p.w, p.Tick()); ok {
		p.host, p.local, p.up = systems.RefOf(h), host.ToLocal(p.at), host.Unturn(touch.Normal)
	}
	if p.loose = k.Outcome == systems.Bounces && h.Target == 0; p.loose {
		return turned
	}
	return halted
}

// arrive takes a projectile back to where a player has met it, and settles what it does there. It
// reports whether that has changed its course, and if so whether it is still there.
func (p *projectile) arrive(k *systems.Arrival) (changed, there bool) {
	h, ahead, at, perched := k.Hit, p.Flight, p.at, p.perch
	p.Flight, p.at, p.perch, p.arriving = k.Flight, h.Point, perch{}, true
	ray := geom.Ray{Origin: h.Point.Sub(h.Direction), Dir: h.Direction}
	made := p.collide(p.rewind(ray, 1), ray, h, &flight.Touch{Point: h.Point, Normal: h.Direction.Scale(-1), Approach: h.Direction})
	if p.arriving = false; made == unturned {
		p.Flight, p.at, p.perch = ahead, at, perched
		return false, true
	}
	if host, ok := p.host.At(p.w, p.w.Tick()); ok && p.host.Entity == h.Target {
		p.local = host.Unturn(p.at.Sub(k.Feet))
	}
	k.Flight.Withdraw()
	return true, made != ended
}

// goThrough is collide for a projectile that Passes. A wall is met at each of its faces.
func (p *projectile) goThrough(view *systems.Rewind, ray geom.Ray, h ability.Hit, touch *flight.Touch) progress {
	const beyond = 0.001 // metres past a face
	p.Settle(false)
	made := unturned
	if !p.graze(view, ray, h) {
		made = halted
	}
	// Either is a turn, so that its owner's client, which may have stopped it here, goes over to the server's.
	switch _, velocity := p.Now(); {
	case p.Resting:
	case made == halted:
		p.at = touch.Point.Add(touch.Approach.Scale(beyond))
		p.Leave(touch, p.at, p.VelocityAt(touch))
	case p.Left() == 0:
		p.Turn(p.at, velocity)
	}
	return made
}

// strike lands a projectile's Impact, which falls off by the time that it has flown at its speed.
func (p *projectile) strike(ray geom.Ray, h ability.Hit, ends bool) systems.Attack {
	q := ability.Query{Origin: ray.Origin, Direction: ray.Dir, Range: h.Distance, Radius: p.Spec.Radius + p.Spec.SplashRadius, Targets: p.Spec.Targets}
	a := p.Attack(systems.ProjectileAttack, q, p.Spec.Impact, ends)
	if !p.arriving {
		h.Distance += float32(p.Spec.Speed * float32(float32(p.Flown-1)*p.Seconds))
	}
	a.Land(h, ray.Origin)
	return a
}

// graze is strike for one that goes on. It reports whether what it met takes hits.
func (p *projectile) graze(view *systems.Rewind, ray geom.Ray, h ability.Hit) (struck bool) {
	if struck = h.Target != 0 || view.Breakable(h.Body); struck {
		p.note(h, true)
	}
	if h.Target|h.Body != 0 {
		p.strike(ray, h, false)
	}
	return struck
}

// explode ends a projectile at a hit, and splashes from a centre.
func (p *projectile) explode(view *systems.Rewind, ray geom.Ray, h ability.Hit, center geom.Vec3) {
	if !p.arriving {
		p.Offer(p.from, center, p.hasStruck) // ahead of its splash, which spares whom it hits
	}
	a := p.strike(ray, h, true)
	if !p.arriving {
		view.Explain(&a, h)
	}
	q := ability.Query{Origin: center, Radius: p.Spec.SplashRadius, Targets: p.Spec.SplashTargets, Filter: p.Spec.Filter}
	if q.Except = h.Target; p.Settle(h.Target|h.Body == 0) {
		q.Except = p.Shooter
	}
	again := p.burst
	if p.burst = true; q.Radius == 0 || again {
		return
	}
	a = p.Attack(systems.BurstAttack, q, p.Spec.Splash, false)
	for _, near := range a.Offer(view.Find(q)) {
		if near.Target|near.Body != h.Target|h.Body {
			a.Land(near, center)
		}
	}
}
