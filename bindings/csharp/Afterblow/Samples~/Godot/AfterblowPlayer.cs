#if GODOT
#nullable enable
using System.Collections.Generic;
using System.IO;
using Afterblow;
using Godot;

/// <summary>A camera that joins, draws the other characters as capsules, and plays by WASD and the mouse.</summary>
[GlobalClass]
public partial class AfterblowPlayer : Camera3D
{
    [Export] public string Address { get; set; } = "127.0.0.1:7777";
    [Export] public string Pin { get; set; } = "";
    [Export] public string PlayerName { get; set; } = "Ann";

    private readonly Dictionary<uint, MeshInstance3D> capsules = new Dictionary<uint, MeshInstance3D>();
    private readonly HashSet<uint> gone = new HashSet<uint>();
    private Client? client;
    private FrameInput input;

    public override void _EnterTree()
    {
        // A program cannot be run from inside an exported game's pack.
        string folder = OS.HasFeature("editor") ? ProjectSettings.GlobalizePath("res://") : OS.GetExecutablePath().GetBaseDir();
        string program = Path.Combine(folder, JoinOptions.ProgramName);
        client = new Client(new JoinOptions { Program = program, Address = Address, Pin = Pin, Name = PlayerName, Log = line => GD.Print(line) });
        Input.MouseMode = Input.MouseModeEnum.Captured;
    }

    public override void _ExitTree()
    {
        client?.Dispose();
        client = null;
        Input.MouseMode = Input.MouseModeEnum.Visible;
    }

    public override void _UnhandledInput(InputEvent @event)
    {
        if (@event is InputEventMouseMotion motion)
        {
            input.Yaw -= motion.Relative.X * 0.002f;
            input.Pitch = Mathf.Clamp(input.Pitch - motion.Relative.Y * 0.002f, -1.5f, 1.5f);
        }
        else if (@event is InputEventMouseButton { ButtonIndex: MouseButton.Left, Pressed: true })
        {
            input.Pressed = 1; // which bit does what is the game's to say
        }
    }

    public override void _Process(double delta)
    {
        if (client == null) return;
        (input.Forward, input.Strafe) = (Down(Key.W) - Down(Key.S), Down(Key.D) - Down(Key.A));
        input.Held = Input.IsMouseButtonPressed(MouseButton.Left) ? 1u : 0u;
        ref readonly Frame frame = ref client.Update(input);
        Draw(client);
        (input.Pressed, input.Yaw) = (0, input.Yaw + frame.Turned);
        var look = Axes.CameraToGodot(input.Yaw, input.Pitch);
        (Position, Quaternion) = (Point(frame.Eye), new Quaternion(look.X, look.Y, look.Z, look.W));
        if (frame.State == State.Ended)
        {
            GD.Print(client.Read(frame.Reason));
            QueueFree();
        }
    }

    private void Draw(Client from)
    {
        gone.Clear();
        foreach (uint id in capsules.Keys) gone.Add(id);
        foreach (ref readonly Character c in from.Read(from.Frame.Characters))
        {
            if (c.Id == from.Frame.Self) continue;
            if (!gone.Remove(c.Id)) AddChild(capsules[c.Id] = new MeshInstance3D { Mesh = new CapsuleMesh(), TopLevel = true });
            // Godot's capsule is 2 m tall, about its middle.
            (capsules[c.Id].Position, capsules[c.Id].Rotation) = (Point(c.Position) + Vector3.Up, new Vector3(0, c.Yaw, 0));
        }
        foreach (uint id in gone)
        {
            capsules[id].QueueFree();
            capsules.Remove(id);
        }
    }

    private static float Down(Key key) => Input.IsPhysicalKeyPressed(key) ? 1 : 0;

    private static Vector3 Point(System.Numerics.Vector3 v) => new Vector3(v.X, v.Y, v.Z);
}
#endif
