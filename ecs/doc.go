// Package ecs holds a match's entities and components, on arche's tables.
//
//   - Declare a component: [Predicted], [Interpolated] or [Replicated], with
//     [Component.To] for who may see it; or [Server].
//   - Make and remove entities: [World.Spawn], [World.Despawn].
//   - Read and write one entity's components: [Get], [Set], [Remove].
//   - Loop over many: [NewQuery].
//   - Keep a value for the whole world: [Resource].
//   - Hear of components that come and go: [OnAdd], [OnRemove].
//   - Tie an entity's life to another's: [Parent], [Children].
//   - Place a system in the tick: [Stage].
//
// Only the server spawns, despawns, sets and removes, and it may do so at any
// time, inside a query too. A client's world is a copy that replication keeps.
//
// Naming a component type that the game did not declare panics. Naming an
// entity that is gone never does. A change that would break the match, such as
// taking the Transform off a character, is not made, and is reported as a
// mistake of the running system.
package ecs
