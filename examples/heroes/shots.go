package main

import (
	"cmp"
	"slices"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/gametest/agreement"
	"github.com/afterblow/afterblow/geom"
)

// struck is a shooter's own test of a shot, against the hitboxes and the bodies that it
// drew. It is a check on the framework's test, and shares only the geometry with it.
func struck(g *afterblow.Game, fired client.Impact, drawn *agreement.Screen) (hits []agreement.Hit) {
	def := g.Abilities[slices.IndexFunc(g.Abilities, func(d ability.Def) bool { return d.Name == fired.Cause })].Do.(ability.Shot)
	frame := client.Frame{Characters: drawn.Characters}
	s := street{g: g, bodies: slices.Clone(drawn.Bodies), team: frame.Character(fired.Source).Team}
	for _, p := range drawn.Projectiles { // one that can be shot down is in the way too
		kind := g.Projectiles[slices.IndexFunc(g.Projectiles, func(k ability.Projectile) bool { return k.Name == p.Name })]
		if owner := frame.Character(cmp.Or(p.Deflector, p.Shooter)); kind.Health > 0 && owner != nil {
			ball := components.Body{Radius: kind.Radius, Attacks: components.BlocksEnemies}
			s.bodies = append(s.bodies, client.Body{Team: owner.Team, Position: p.Position, Rotation: geom.Quat{W: 1}, Collider: ball})
		}
	}
	reach, distances := s.reach(fired.Ray, cmp.Or(def.Range, 200), def.Penetration), map[agreement.Hit]float32{}
	for i := range drawn.Characters {
		c, side := &drawn.Characters[i], ability.Enemies
		if c.Team == s.team {
			side = ability.Allies
		}
		if c.ID == fired.Source || c.Stance == components.Down || !def.Targets.Has(side) {
			continue
		}
		hit, nearest := agreement.Hit{}, reach
		for j, hitbox := range c.Hitboxes(nil) {
			if d, ok := s.touch(fired.Ray, def.Radius, cmp.Or(def.Range, 200), hitbox); ok && d < nearest {
				hit, nearest = agreement.Hit{Target: c.ID, Hitbox: g.Kinds[0].Rig.Hitboxes()[j].Name}, d
			}
		}
		if hit.Target != 0 {
			hits, distances[hit] = append(hits, hit), nearest
		}
	}
	slices.SortStableFunc(hits, func(a, b agreement.Hit) int { return cmp.Compare(distances[a], distances[b]) })
	return hits[:min(len(hits), def.Pierce+1)]
}

// street is the walls and the bodies that stop one team's shots.
type street struct {
	g      *afterblow.Game
	bodies []client.Body
	team   uint8
}

// touch returns where a ray of some thickness meets a hitbox that no wall shelters from it.
func (s *street) touch(ray geom.Ray, radius, length float32, hitbox geom.Capsule) (float32, bool) {
	sheltered := func(from geom.Vec3) bool {
		way := hitbox.Closest(from).Sub(from)
		gap := way.Len() - hitbox.Radius
		return gap > 0 && s.reach(geom.Ray{Origin: from, Dir: way.Unit()}, gap, 0) < gap
	}
	d, ok := ray.Capsule(geom.Capsule{A: hitbox.A, B: hitbox.B, Radius: hitbox.Radius + radius})
	if !ok || radius == 0 || d > length || !sheltered(ray.At(d)) {
		return d, ok
	}
	// It may yet come round the cover, where it passes nearest.
	_, nearest := hitbox.Gap(geom.Capsule{A: ray.At(d), B: ray.At(length)})
	return nearest.Sub(ray.Origin).Dot(ray.Dir), !sheltered(nearest)
}

// reach returns how far a ray flies that can pass through some metres of wood.
func (s *street) reach(ray geom.Ray, length, penetration float32) float32 {
	type wall struct{ enters, cost float32 }
	const skin = 0.001
	var walls []wall
	level := &s.g.Levels[0]
	for flown := float32(0); flown < length; {
		front, ok := level.Static.Raycast(geom.Ray{Origin: ray.At(flown), Dir: ray.Dir}, length-flown)
		if !ok {
			break
		}
		enters, thickness, resistance := flown+front.Distance, length, float32(1)
		inside := ray.At(enters + skin)
		if back, ok := level.Static.Raycast(geom.Ray{Origin: inside, Dir: ray.Dir}, length); ok {
			thickness = back.Distance + skin
		}
		for _, m := range level.Materials {
			if m.Within.Overlaps(geom.Box{Min: inside, Max: inside}) {
				resistance = m.Resistance
			}
		}
		walls, flown = append(walls, wall{enters, thickness * resistance}), enters+thickness+skin
	}
	for i := range s.bodies {
		b := &s.bodies[i]
		blocks := b.Collider.Attacks == components.BlocksAll || b.Collider.Attacks == components.BlocksEnemies && b.Team != s.team
		if enters, leaves := cross(ray, b); blocks && !b.Predicted && !b.Collider.Off && enters >= 0 && enters < leaves {
			walls = append(walls, wall{enters, (leaves - enters) * cmp.Or(b.Collider.Resistance, 1)})
		}
	}
	slices.SortFunc(walls, func(a, b wall) int { return cmp.Compare(a.enters, b.enters) })
	for _, w := range walls {
		if penetration -= w.cost; penetration <= 0 {
			return min(w.enters, length)
		}
	}
	return length
}

// cross returns where a ray enters and leaves a body, which is a ball or a box.
func cross(ray geom.Ray, b *client.Body) (enters, leaves float32) {
	undo := b.Rotation
	undo.W = -undo.W
	from, dir, h := undo.Rotate(ray.Origin.Sub(b.Position)), undo.Rotate(ray.Dir), b.Collider.HalfSize
	if r := b.Collider.Radius; r > 0 {
		middle := -from.Dot(dir)
		if d, ok := (geom.Ray{Origin: from, Dir: dir}).Capsule(geom.Capsule{Radius: r}); ok && from.Len() > r {
			return d, 2*middle - d
		}
		return 0, 0
	}
	enters, leaves = -1, 1000
	for _, axis := range [...][3]float32{{from.X, dir.X, h.X}, {from.Y, dir.Y, h.Y}, {from.Z, dir.Z, h.Z}} {
		low, high := (-axis[2]-axis[0])/axis[1], (axis[2]-axis[0])/axis[1]
		enters, leaves = max(enters, min(low, high)), min(leaves, max(low, high))
	}
	return enters, leaves
}
