package geom_test

import (
	"fmt"
	"log"

	"github.com/afterblow/afterblow/geom"
)

// A shot counts if it reaches the target before it reaches the level.
func Example() {
	wall, err := geom.NewMesh(
		[]geom.Vec3{{X: -5, Z: 20}, {X: 5, Z: 20}, {X: 5, Y: 3, Z: 20}, {X: -5, Y: 3, Z: 20}},
		[]uint32{0, 1, 2, 0, 2, 3},
	)
	if err != nil {
		log.Fatal(err)
	}
	shot := geom.Ray{Origin: geom.Vec3{Y: 1.2}, Dir: geom.Direction(0, 0)}
	target := geom.Capsule{A: geom.Vec3{Y: 0.4, Z: 12}, B: geom.Vec3{Y: 1.4, Z: 12}, Radius: 0.4}

	if distance, ok := shot.Capsule(target); ok {
		_, blocked := wall.Raycast(shot, distance)
		fmt.Printf("hit at %.1f m, blocked: %v\n", distance, blocked)
	}
	// Output: hit at 11.6 m, blocked: false
}
