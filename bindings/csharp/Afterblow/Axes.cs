#nullable enable
using System;
using System.Numerics;

namespace Afterblow
{
    /// <summary>
    /// Unity's axes are ours with X reversed, and Unreal's have Y and Z exchanged, in
    /// centimetres. Their yaws are in degrees. Godot's are ours.
    /// </summary>
    public static class Axes
    {
        private const float Degrees = 180 / MathF.PI;

        public static Vector3 ToUnity(Vector3 v) => new Vector3(-v.X, v.Y, v.Z);
        public static Vector3 FromUnity(Vector3 v) => ToUnity(v);
        public static Quaternion ToUnity(Quaternion q) => new Quaternion(q.X, -q.Y, -q.Z, q.W);
        public static float YawToUnity(float yaw) => -yaw * Degrees;
        public static float YawFromUnity(float yaw) => -yaw / Degrees;

        public static Vector3 ToUnreal(Vector3 v) => 100 * new Vector3(v.X, v.Z, v.Y);
        public static Vector3 FromUnreal(Vector3 v) => new Vector3(v.X, v.Z, v.Y) / 100;
        public static Quaternion ToUnreal(Quaternion q) => new Quaternion(-q.X, -q.Z, -q.Y, q.W);
        public static float YawToUnreal(float yaw) => 90 - yaw * Degrees;
        public static float YawFromUnreal(float yaw) => (90 - yaw) / Degrees;
    }
}
