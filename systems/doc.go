// Package systems holds the built-in systems, and is what a game's own rules
// are written against. Each built-in one is a file system_*.go.
//
//   - Add rules: [System]. Its constructor is handed the [World].
//   - Order them, or replace a built-in one: [System.Follows], [System.Replaces], [Schedule].
//   - What lies near: [World.Near].
//   - Players: [World.OnRoster], [World.Players], [Player].
//   - Characters: [World.SpawnCharacter], [Character]; [Character.Drive] for monsters.
//   - Damage and death: [World.OnDamage], [World.OnDeath], [World.Hurt], [Character.Respawn].
//   - Turrets and mines: [World.Find], [World.Attack], [World.Launch]. Projectiles: [World.OnImpact].
//   - The match: [World.SetPhase], [World.SetCombat], [World.End].
//   - Messages: [Send], [OnMessage].
//   - Who is sent what: [World.OnInterest].
//   - Levels and bodies: [World.SetLevel], [World.Named], [World.SpawnProp], [World.OnCrush], [Character.Attach].
//   - Rays and sweeps against them: [World.Obstacles], [Character.Obstacles].
//   - Pickups and zones: [World.OnTrigger].
//   - Hit tests against what a player saw: [Character.Rewind]; [World.OnJudge] explains them.
//   - A HUD: [Character.Cooldown], [Character.Casting], [Character.Combo], [Character.Effect].
//
// Everything here belongs to the goroutine of its match or client. Hooks run
// in the order in which they were added. Pointers and slices that a hook is
// handed are good until it returns, except a [*Player] or a [*Character], which
// stay safe to use after they are gone.
package systems
