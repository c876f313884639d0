#if UNITY_2021_3_OR_NEWER
#nullable enable
using System.Collections.Generic;
using System.IO;
using Afterblow;
using UnityEngine;
using UnityEngine.InputSystem;

/// <summary>Put this on a camera. It joins, draws the other characters as capsules, and plays by WASD and the mouse.</summary>
public sealed class AfterblowPlayer : MonoBehaviour
{
    public string address = "127.0.0.1:7777", pin = "", playerName = "Ann";

    private readonly Dictionary<uint, GameObject> capsules = new Dictionary<uint, GameObject>();
    private readonly HashSet<uint> gone = new HashSet<uint>();
    private Client? client;
    private FrameInput input;

    private void OnEnable()
    {
        string program = Path.Combine(Application.streamingAssetsPath, JoinOptions.ProgramName);
        client = new Client(new JoinOptions { Program = program, Address = address, Pin = pin, Name = playerName, Log = line => Debug.Log(line) });
        Cursor.lockState = CursorLockMode.Locked;
    }

    private void OnDisable()
    {
        client?.Dispose();
        client = null;
        Cursor.lockState = CursorLockMode.None;
    }

    private void Update()
    {
        if (client == null) return;
        ReadInput();
        ref readonly Frame frame = ref client.Update(input);
        Draw(client);
        input.Yaw += frame.Turned;
        var look = Axes.CameraToUnity(input.Yaw, input.Pitch);
        transform.SetPositionAndRotation(Point(frame.Eye), new Quaternion(look.X, look.Y, look.Z, look.W));
        if (frame.State == State.Ended)
        {
            Debug.Log(client.Read(frame.Reason));
            enabled = false;
        }
    }

    private void ReadInput()
    {
        if (!(Keyboard.current is Keyboard keys && Mouse.current is Mouse mouse)) return;
        Vector2 moved = mouse.delta.ReadValue();
        input.Yaw -= moved.x * 0.002f;
        input.Pitch = Mathf.Clamp(input.Pitch + moved.y * 0.002f, -1.5f, 1.5f);
        input.Forward = keys.wKey.ReadValue() - keys.sKey.ReadValue();
        input.Strafe = keys.dKey.ReadValue() - keys.aKey.ReadValue();
        // Which bit does what is the game's to say.
        input.Held = mouse.leftButton.isPressed ? 1u : 0u;
        input.Pressed = mouse.leftButton.wasPressedThisFrame ? 1u : 0u;
    }

    private void Draw(Client from)
    {
        gone.Clear();
        foreach (uint id in capsules.Keys) gone.Add(id);
        foreach (ref readonly Character c in from.Read(from.Frame.Characters))
        {
            if (c.Id == from.Frame.Self) continue;
            if (!gone.Remove(c.Id)) capsules[c.Id] = GameObject.CreatePrimitive(PrimitiveType.Capsule);
            // Unity's capsule is 2 m tall, about its middle.
            capsules[c.Id].transform.SetPositionAndRotation(Point(c.Position) + Vector3.up, Quaternion.Euler(0, Axes.YawToUnity(c.Yaw), 0));
        }
        foreach (uint id in gone)
        {
            Destroy(capsules[id]);
            capsules.Remove(id);
        }
    }

    private static Vector3 Point(System.Numerics.Vector3 ours)
    {
        var v = Axes.ToUnity(ours);
        return new Vector3(v.X, v.Y, v.Z);
    }
}
#endif
