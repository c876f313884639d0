#nullable enable
using System;
using System.Numerics;

namespace Afterblow
{
    /// <summary>
    /// Unity's axes are ours with X reversed, and Unreal's have Y and Z exchanged, in
    /// centimetres. Their angles are in degrees. Godot's axes are ours.
    /// </summary>
    public static class Axes
    {
        private const float Degrees = 180 / MathF.PI;

        /// <summary>Converts a point or a direction. A scale stays as it is.</summary>
        public static Vector3 ToUnity(Vector3 v) => new Vector3(-v.X, v.Y, v.Z);
        public static Vector3 FromUnity(Vector3 v) => ToUnity(v);
        public static Quaternion ToUnity(Quaternion q) => new Quaternion(q.X, -q.Y, -q.Z, q.W);
        public static float YawToUnity(float yaw) => -yaw * Degrees;
        public static float YawFromUnity(float yaw) => -yaw / Degrees;

        /// <summary>Converts a point, an offset or a velocity.</summary>
        public static Vector3 ToUnreal(Vector3 v) => 100 * DirectionToUnreal(v);
        public static Vector3 FromUnreal(Vector3 v) => DirectionToUnreal(v) / 100;
        /// <summary>Converts a direction or a normal, either way, and keeps its length.</summary>
        public static Vector3 DirectionToUnreal(Vector3 v) => new Vector3(v.X, v.Z, v.Y);
        public static Vector3 ScaleToUnreal(Vector3 v) => DirectionToUnreal(v);
        public static Quaternion ToUnreal(Quaternion q) => new Quaternion(-q.X, -q.Z, -q.Y, q.W);
        /// <summary>Is for an actor or a camera that faces its own +X.</summary>
        public static float YawToUnreal(float yaw) => 90 - yaw * Degrees;
        public static float YawFromUnreal(float yaw) => (90 - yaw) / Degrees;

        /// <summary>Turns a camera that looks along its -Z, as Godot's does, to an aim.</summary>
        public static Quaternion CameraToGodot(float yaw, float pitch) => Quaternion.CreateFromYawPitchRoll(yaw + MathF.PI, pitch, 0);
        /// <summary>Turns a camera that looks along its +Z, as Unity's does, to an aim.</summary>
        public static Quaternion CameraToUnity(float yaw, float pitch) => Quaternion.CreateFromYawPitchRoll(-yaw, -pitch, 0);

        /// <summary>Returns a mesh's indices as Godot and Unity want them: clockwise, seen from the front.</summary>
        public static int[] Clockwise(Span<uint> indices)
        {
            var wound = new int[indices.Length];
            for (int i = 0; i + 2 < wound.Length; i += 3)
            {
                (wound[i], wound[i + 1], wound[i + 2]) = ((int)indices[i], (int)indices[i + 2], (int)indices[i + 1]);
            }
            return wound;
        }
    }
}
