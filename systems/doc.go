// Package systems is what a game's own rules are written against, and the built-in ones too:
// those lie in the packages abilities, movement and combat below it.
//
//   - Add rules: [System]. Its constructor is handed the [World].
//   - Order them, or replace a built-in one: [System.Follows], [System.Replaces], [Queues], [Schedule].
//   - What lies near: [World.Near].
//   - Players: [World.OnRoster], [World.Players], [Player].
//   - Characters: [World.SpawnCharacter], [Character]; [Character.Drive] for monsters.
//   - Damage and death: [World.OnDamage], [World.OnDeath], [World.Hurt], [Character.Respawn].
//   - A player's delay: [Player.RoundTrip], [Player.View], [Player.ViewAge].
//   - Turrets and mines: [World.Find], [World.Attack], [World.Launch]. Projectiles: [World.OnImpact].
//   - The match: [World.SetPhase], [World.SetCombat], [World.End].
//   - Messages: [Send], [OnMessage].
//   - Who is sent what: [World.OnInterest].
//   - Levels and bodies: [World.SetLevel], [World.Named], [World.SpawnProp], [World.OnCrush], [Character.Attach].
//   - Rays and sweeps against them: [World.Obstacles], [Character.Obstacles].
//   - Pickups and zones: [World.OnTrigger], [Character.Zone], [Character.Drop].
//   - An ability that has completed: [World.OnComplete]. A movement mode: [Character.Move].
//   - Hit tests against what a player saw: [Character.Rewind], [Seen]; [World.OnJudge] explains them.
//   - A HUD: [Character.Cooldown], [Character.Casting], [Character.Combo], [Character.Effect].
//
// Everything here belongs to the goroutine of its match or client. Hooks run
// in the order in which they were added. Pointers and slices that a hook is
// handed are good until it returns, except a [*Player] or a [*Character], which
// stay safe to use after they are gone.
package systems
