// The signatures that the Unity script uses, as the engine's reference gives them.
#if UNITY_2021_3_OR_NEWER
#nullable disable
namespace UnityEngine
{
    public struct Vector2 { public float x, y; }
    public struct Vector3
    {
        public Vector3(float x, float y, float z) { }
        public static Vector3 up => default;
        public static Vector3 operator +(Vector3 a, Vector3 b) => default;
    }
    public struct Quaternion
    {
        public Quaternion(float x, float y, float z, float w) { }
        public static Quaternion Euler(float x, float y, float z) => default;
    }
    public struct Mathf { public static float Clamp(float value, float min, float max) => default; }
    public enum PrimitiveType { Capsule }
    public enum CursorLockMode { None, Locked }
    public class Cursor { public static CursorLockMode lockState { get; set; } }
    public class Application { public static string streamingAssetsPath => default; }
    public class Debug { public static void Log(object message) { } }
    public class Object { public static void Destroy(Object obj) { } }
    public class Component : Object { public Transform transform => default; }
    public class Behaviour : Component { public bool enabled { get; set; } }
    public class MonoBehaviour : Behaviour { }
    public class Transform : Component { public void SetPositionAndRotation(Vector3 position, Quaternion rotation) { } }
    public sealed class GameObject : Object
    {
        public Transform transform => default;
        public static GameObject CreatePrimitive(PrimitiveType type) => default;
    }
}

namespace UnityEngine.InputSystem
{
    public class InputControl<TValue> { public TValue ReadValue() => default; }
    public class ButtonControl : InputControl<float> { public bool isPressed => default; public bool wasPressedThisFrame => default; }
    public class Keyboard
    {
        public static Keyboard current => default;
        public ButtonControl wKey => default;
        public ButtonControl aKey => default;
        public ButtonControl sKey => default;
        public ButtonControl dKey => default;
    }
    public class Mouse
    {
        public static Mouse current => default;
        public InputControl<Vector2> delta => default;
        public ButtonControl leftButton => default;
    }
    // The script does not use it. It is here so that a type of ours with its name would not compile.
    public class PlayerInput { }
}
#endif
