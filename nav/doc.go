// Package nav is pathfinding and crowd steering, on any level.
//
//   - Find what can be walked, once, at start-up: [Load] for a game's levels and kinds, or [Build] for one of each.
//   - Send monsters to a place or after a target, from a server system: [Crowd].
//   - Steer one character from a client, as a bot does: [Follower].
//   - Ask for a path, the nearest point, a random one, or whether a line is clear: [Query], on a [Surface].
//
// A [Mesh] never changes, so matches share it. All else belongs to one goroutine.
package nav
