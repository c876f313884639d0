// Package record writes a match to a file, and reads it back. The file carries
// its own schema, rigs and levels, so it opens with no Game value, whatever has
// become of the game's rules.
//
//   - Record: [Create] or [NewWriter], as the Recorder of a server.MatchConfig
//     or a gametest.Config, then [Writer.Close].
//   - Open: [Open] or [NewReader], then [Reader.Summary] and [Reader.Verify].
//   - Draw any moment: [Reader.Frame], with [Reader.LevelNamed] and [Reader.Rig].
//   - Read any component: by name with [frame.ByName], or by type after [Reader.For].
//   - See what happened: [Reader.Events].
//   - Explain a hit or a miss: [Reader.Judgements], [Reader.Drawn], [Reader.DrawnBodies].
//
// Ticks are the server's own. docs/internals/recordings.md specifies the format.
package record
