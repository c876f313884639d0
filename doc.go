// Package afterblow declares a server-authoritative action game. One [Game]
// value serves the server, the client and tests.
//
//   - What a first game needs of the packages below: [Ability], [System], [World], [Component].
//   - Characters and how they move: [Kind], [Movement].
//   - What they can do: package ability.
//   - The game's own data and rules: packages ecs and systems.
//   - Typed messages: [ToServer], [ToClient].
//   - Who may hurt whom: [Combat].
//   - How a server runs a match, and what it did: [Settings], [Stats].
//   - Running it: packages server, client and gametest.
//
// A mistake in a declaration is an error at start-up. At run time, naming an
// ability, effect, attribute, projectile, kind, component or message that the
// game did not declare panics, which on a server ends that match alone.
// Nothing that a peer sends causes a panic.
package afterblow
