package level

import (
	"fmt"
	"math"
	"slices"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/level"
)

// How far the yard's bodies travel, in metres.
const (
	LiftRise  = 3
	DoorSlide = 4
	TrackEnd  = 11 // either way along X
)

// Yard is rooms and lanes round a walled court, which has a turntable. Each half has a
// sliding door to the court, a lift and a ladder to a gallery that overlooks it, and a lane with a payload.
var Yard = newMap(Map{
	Name: "yard",
	Rides: []Ride{
		{Body: "turntable", Spot: geom.Vec3{Z: 2}}, {Body: "turntable", Spot: geom.Vec3{Z: -2}},
		{Landing: geom.Vec3{X: -8.7, Y: LiftRise, Z: 5}},
		{Landing: geom.Vec3{X: 8.7, Y: LiftRise, Z: -5}},
		{Body: Part("payload", 1), Spot: geom.Vec3{X: -1.3}}, {Body: Part("payload", 2), Spot: geom.Vec3{X: 1.3}},
	},
	Def: yardParts(), opening: "door",
}, yardHalf).facingOut()

// YardZone is the tag of everyone who is in the yard, for the abilities that only it has.
const YardZone = "Zone.Yard"

// Racks are the places on the yard's galleries where a rifle lies.
var Racks = [...]geom.Vec3{{X: -9, Y: LiftRise + 0.1, Z: 6}, {X: 9, Y: LiftRise + 0.1, Z: -6}}

// facingOut turns each spawn to where it sees furthest, which in a room is the way out.
func (m *Map) facingOut() *Map {
	const turns = 128
	for team := range m.spawns {
		m.spawns[team] = slices.Clone(m.spawns[team])
		for i := range m.spawns[team] {
			s, best := &m.spawns[team][i], float32(0)
			for turn := range turns {
				yaw, clear := geom.WrapAngle(2*math.Pi*float32(turn)/turns), float32(2*HalfLength)
				for _, off := range [...]float32{-0.06, 0, 0.06} {
					if wall, hit := m.mesh.Raycast(geom.Ray{Origin: s.Position.Add(geom.Vec3{Y: 1.6}), Dir: geom.Direction(yaw+off, 0)}, clear); hit {
						clear = wall.Distance
					}
				}
				if clear > best {
					s.Yaw, best = yaw, clear
				}
			}
		}
	}
	return m
}

// Ride is somewhere to stand on a body, or else a Landing that a lift or a ladder leads to.
type Ride struct {
	Body string
	// Spot is in the body's frame.
	Spot    geom.Vec3
	Landing geom.Vec3
}

// Part returns the name of one of the nodes that each half of the yard has.
func Part(name string, half int) string { return fmt.Sprint(name, " ", half) }

func yardHalf() []Solid {
	solids := []Solid{
		block(Step, -11, -8, 0, LiftRise, 3, 7), // the gallery, and its parapet
		block(Wall, -8, -7, 0, LiftRise+waistHigh, 3, 7),
		block(Cover, -12.9, -12.1, 0, waistHigh, -4, -2),
		block(Cover, -20, -18, 0, 2, 10, 12),
		block(Cover, -19, -17, 0, waistHigh, -12, -11),
		block(Trim, -HalfLength, -HalfLength+paint, 2.6, 3.4, -HalfWidth, HalfWidth),
		block(Trim, -TrackEnd-2, TrackEnd+2, 0, paint, 12.6, 12.7), // the payload's rails
		block(Trim, -TrackEnd-2, TrackEnd+2, 0, paint, 14.3, 14.4),
	}
	for _, w := range [][4]float32{
		{-17, -16, -3, 8}, {-22, -19, 5, 6}, {-20, -13, -7, -6}, // round the spawns
		{-16, -14, 3, 7}, {-10, -8, -8, -7}, // the hall with the lift
		{-16, 2, 7, 8}, {5, 8, 7, 8}, {-8, -7, -7, -2}, {-8, -7, 2, 3}, // the court
		{-15, -14, 11, 16}, {-15, -14, -13, -7}, // the corner rooms
		{-6, -5, 8, 11}, {7, 8, 8, 11}, // buttresses in the lane
	} {
		wall := block(Wall, w[0], w[1], 0, wallHeight, w[2], w[3])
		solids = append(solids, wall, band(wall, 4.6, 4.75))
	}
	return solids
}

// yardParts returns the yard's nodes, each as it starts, and the links over its lifts.
func yardParts() level.Def {
	box := func(x, y, z float32) *components.Body { return &components.Body{HalfSize: geom.Vec3{X: x, Y: y, Z: z}} }
	def := level.Def{Nodes: []level.Node{
		{Name: "turntable", Position: geom.Vec3{Y: 0.1}, Body: box(3.5, 0.15, 3.5)},
		{Name: "screen", On: "turntable", Position: geom.Vec3{Y: 1.45}, Body: box(2.2, 1.2, 0.15)},
		{Name: "bounds", Trigger: &components.Trigger{HalfSize: geom.Vec3{X: HalfLength, Y: 10, Z: HalfWidth}}, Zone: &level.Zone{Tag: YardZone}},
	}}
	for half := 1; half <= 2; half++ {
		for _, n := range []level.Node{
			// The lift is a piston, so that nobody gets under it.
			{Name: "lift", Position: geom.Vec3{X: -12.5, Y: -1.58, Z: 5}, Body: box(1.5, 1.6, 2)},
			{
				Name: "ladder", Position: geom.Vec3{X: -10, Y: LiftRise / 2.0, Z: 2.95},
				Trigger: &components.Trigger{HalfSize: geom.Vec3{X: 0.35, Y: LiftRise / 2.0, Z: 0.05}}, Zone: &level.Zone{Tag: level.Ladder},
			},
			{Name: "door", Position: geom.Vec3{X: -7.5, Y: 2.2}, Body: box(0.2, 2.2, 2.05)},
			{Name: "porch", Position: geom.Vec3{X: -7.5, Y: 1}, Trigger: &components.Trigger{Radius: 3}},
			{Name: "payload", Position: geom.Vec3{Y: 0.15, Z: 13.5}, Body: box(2, 0.13, 1.2)},
			{Name: "cargo", On: "payload", Position: geom.Vec3{Y: 1.08, Z: 13.5}, Body: box(0.5, 0.8, 0.7)},
			{Name: "escort", On: "payload", Position: geom.Vec3{Y: 1, Z: 13.5}, Trigger: &components.Trigger{Radius: 2.5}},
		} {
			if n.Name = Part(n.Name, half); n.On != "" {
				n.On = Part(n.On, half)
			}
			if half == 2 {
				n.Position = opposite(n.Position)
			}
			def.Nodes = append(def.Nodes, n)
		}
		// It has no cost, so a bot takes the lift or the ladder, whichever is nearer.
		lift := level.Link{Kind: level.Lift, Body: Part("lift", half), From: geom.Vec3{X: -12.5, Z: 2.4}, To: geom.Vec3{X: -10.4, Y: LiftRise, Z: 5}}
		if half == 2 {
			lift.From, lift.To = opposite(lift.From), opposite(lift.To)
		}
		def.Links = append(def.Links, lift)
	}
	return def
}
