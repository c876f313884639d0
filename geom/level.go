package geom

// Level is the static world that stops shots and characters. [Mesh] is one, and a game may supply
// its own. Both methods must be pure functions of their arguments, give the same bits on the server
// and on every client, and be safe to call from several goroutines.
type Level interface {
	// Raycast returns the first surface within limit metres along r.
	Raycast(r Ray, limit float32) (Contact, bool)

	// Sweep returns the first surface that c touches as it travels by move. A surface that c
	// already touches or overlaps is a contact at distance 0 if the move goes further into it, and
	// is otherwise ignored, so that a capsule can always slide along a surface or leave it.
	Sweep(c Capsule, move Vec3) (Contact, bool)
}

// Contact is where a ray or a moving capsule meets a level.
type Contact struct {
	Distance float32 // metres travelled before touching
	Point    Vec3    // on the level's surface
	// Normal has length one and points out of the level: against a ray, or from Point to the
	// nearest point of a capsule's axis. At an edge, that is not the normal of either face.
	Normal Vec3
}
