// Package geom is the geometry that a server and its clients must agree on, bit for bit.
//
// Units are metres and radians, Y is up and the axes are right-handed. Yaw 0 faces +Z: forward is
// (sin yaw, 0, cos yaw) and right is (-cos yaw, 0, sin yaw). Pitch is positive upwards.
//
//   - Points and rotations: [Vec3], [Quat], [AxisAngle].
//   - Aim: [Direction], [Vec3.Angles], [Vec3.Turn].
//   - Trigonometry for simulation code: [SinCos], [Atan2], [WrapAngle].
//   - Shots and swings against hitboxes: [Ray.Capsule], [Capsule.Gap].
//   - Level collision: [NewMesh], or a game's own [Level].
//
// Every function gives the same bits on every architecture, and no query allocates. To keep that
// in your own arithmetic, wrap each product that feeds a sum in float32(...): otherwise the
// compiler may fuse the two, and does so on some processors only.
package geom
