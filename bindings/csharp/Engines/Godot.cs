// The signatures that the Godot script uses, as the engine's reference gives them.
#if GODOT
#nullable disable
namespace Godot
{
    public sealed class GlobalClassAttribute : System.Attribute { }
    public sealed class ExportAttribute : System.Attribute { }
    public struct Vector2 { public float X, Y; }
    public struct Vector3
    {
        public Vector3(float x, float y, float z) { }
        public static Vector3 Up => default;
        public static Vector3 operator +(Vector3 left, Vector3 right) => default;
    }
    public struct Quaternion { public Quaternion(float x, float y, float z, float w) { } }
    public enum Key : long { W, A, S, D }
    public enum MouseButton : long { Left }
    public static class Mathf { public static float Clamp(float value, float min, float max) => default; }
    public static class GD { public static void Print(string what) { } }
    public static class StringExtensions { public static string GetBaseDir(this string instance) => default; }
    public static class ProjectSettings { public static string GlobalizePath(string path) => default; }
    public static class OS
    {
        public static bool HasFeature(string tagName) => default;
        public static string GetExecutablePath() => default;
    }
    public static class Input
    {
        public enum MouseModeEnum : long { Visible, Captured }
        public static MouseModeEnum MouseMode { get; set; }
        public static bool IsPhysicalKeyPressed(Key keycode) => default;
        public static bool IsMouseButtonPressed(MouseButton button) => default;
    }
    public class InputEvent { }
    public class InputEventMouseMotion : InputEvent { public Vector2 Relative { get; set; } }
    public class InputEventMouseButton : InputEvent { public MouseButton ButtonIndex { get; set; } public bool Pressed { get; set; } }
    public class Node
    {
        public virtual void _EnterTree() { }
        public virtual void _ExitTree() { }
        public virtual void _Process(double delta) { }
        public virtual void _UnhandledInput(InputEvent @event) { }
        public void AddChild(Node node) { }
        public void QueueFree() { }
    }
    public class Node3D : Node
    {
        public Vector3 Position { get; set; }
        public Vector3 Rotation { get; set; }
        public Quaternion Quaternion { get; set; }
        public bool TopLevel { get; set; }
    }
    public class Camera3D : Node3D { }
    public class Mesh { }
    public class CapsuleMesh : Mesh { }
    public class MeshInstance3D : Node3D { public Mesh Mesh { get; set; } }
}
#endif
