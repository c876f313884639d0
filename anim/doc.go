// Package anim turns a small replicated record into a character's pose, with the same bits on every machine.
//
//   - Describe a character: fill in a [Def], and [Build] it into a [Rig].
//   - Store it: [Rig.MarshalBinary] and [Load]. Compare two with [Rig.Hash].
//   - Update, every command: write [State.Params] and call [Rig.Advance].
//   - Attack or cast: [Rig.Play], [Rig.Stop] and [State.SetRate]; [Step] reports notifies and root motion.
//   - Evaluate, when bones are needed: [Evaluator.Hitboxes], [Evaluator.Socket] and [Evaluator.Joints].
//   - Skip characters that cannot be hit: [Rig.Bounds], [Rig.Girth] and [Rig.Reach].
//   - Serve without animating: [Rig.WithoutClips] and [Rig.BakedSocket].
//
// Model space is in metres, with Y up and the feet at the origin. A character faces +Z, so its right is -X.
//
// No State and no file causes a panic. An index or an output slice that does not fit the rig is a mistake
// in the program, and does.
package anim
