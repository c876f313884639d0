using System;
using System.Diagnostics;
using System.Numerics;
using System.Runtime.CompilerServices;
using System.Threading;
using Afterblow;

/// <summary>Plays the range through the C# package. Its arguments come from checks/server.</summary>
internal static class Check
{
    private const uint Fire = 1, Crash = 2;
    private static readonly (uint Generation, uint Target, string Hitbox)[] Drawn = new (uint, uint, string)[256];
    private static int shots, seenHitting, agreed, corrections, pongs, caught;
    private static volatile string logged = "";
    private static volatile byte[]? garbage;

    internal static void Require(bool condition, [CallerMemberName] string caller = "", [CallerLineNumber] int line = 0)
    {
        if (!condition)
        {
            Console.Error.WriteLine($"{caller} failed at line {line}");
            Environment.Exit(1);
        }
    }

    internal static bool Throws<T>(Action call) where T : Exception
    {
        try { call(); } catch (T) { return true; }
        return false;
    }

    private static ref readonly Frame Step(Client client, FrameInput input)
    {
        Thread.Sleep(7);
        foreach (ref readonly GameEvent e in client.Read(client.Update(input).Events))
        {
            corrections += e.Kind == EventKind.Misprediction ? 1 : 0;
            pongs += e.Kind == EventKind.Message && client.Read(e.Detail) == "{\"Text\":\"é\"}" ? 1 : 0;
            if (e.Kind == EventKind.Impact && e.Predicted)
            {
                Drawn[shots++] = (e.Generation, e.Target, client.Read(e.Detail));
                seenHitting += e.Target != 0 ? 1 : 0;
            }
            for (int i = 0; e.Kind == EventKind.Impact && !e.Predicted && i < shots; i++)
            {
                agreed += Drawn[i] == (e.Generation, e.Target, client.Read(e.Detail)) ? 1 : 0;
            }
        }
        return ref client.Frame;
    }

    /// <summary>Runs until the client has a character, or has ended.</summary>
    private static Frame Settle(Client client, FrameInput input = default, bool ends = false)
    {
        while (Step(client, input).State != State.Ended && (ends || client.Frame.Self == 0)) { }
        return client.Frame;
    }

    /// <summary>Aims at the target's head, and checks that its joints lead there.</summary>
    private static void Aim(Client client, ref FrameInput input)
    {
        ref readonly Character target = ref client.Read(client.Frame.Characters)[0];
        Span<JointPose> joints = client.Read(target.Joints);
        Vector3 head = client.Read(target.Hitboxes)[1].A, way = head - client.Frame.Eye;
        Vector3 inModel = joints[0].Translation + Vector3.Transform(joints[1].Translation, joints[0].Rotation);
        Require(Vector3.Distance(target.Position + Vector3.Transform(inModel, Quaternion.CreateFromAxisAngle(Vector3.UnitY, target.Yaw)), head) < 0.001f);
        Require(client.Value(target.Attributes, "Health") == 100 && client.Read(target.State) == "swaying");
        (input.Yaw, input.Pitch, input.Seen) = (MathF.Atan2(way.X, way.Z), MathF.Asin(way.Y / way.Length()), client.Frame.Number);
    }

    private static void CheckAxes()
    {
        Quaternion turn = Quaternion.CreateFromYawPitchRoll(1, 2, 3);
        Vector3 v = new Vector3(1, 2, 3), turned = Vector3.Transform(v, turn);
        Require(Vector3.Distance(Vector3.Transform(Axes.ToUnity(v), Axes.ToUnity(turn)), Axes.ToUnity(turned)) < 1e-4f);
        Require(Vector3.Distance(Axes.FromUnreal(Vector3.Transform(Axes.ToUnreal(v), Axes.ToUnreal(turn))), turned) < 1e-4f);
        Require(Axes.DirectionToUnreal(v) == new Vector3(1, 3, 2) && Axes.ToUnreal(v * v) == Axes.ToUnreal(v) * Axes.ScaleToUnreal(v));
        var aim = new Vector3(MathF.Sin(1) * MathF.Cos(0.5f), MathF.Sin(0.5f), MathF.Cos(1) * MathF.Cos(0.5f));
        Require(Vector3.Distance(Vector3.Transform(-Vector3.UnitZ, Axes.CameraToGodot(1, 0.5f)), aim) < 1e-4f);
        Require(Vector3.Distance(Vector3.Transform(Vector3.UnitZ, Axes.CameraToUnity(1, 0.5f)), Axes.ToUnity(aim)) < 1e-4f);
        Require(string.Concat(Axes.Clockwise(new uint[] { 0, 1, 2, 3, 4, 5 })) == "021354");
    }

    /// <summary>Does what ends a .NET process that has Go in it: it has threads suspended for the collector, and takes faults.</summary>
    private static void Churn()
    {
        for (int zero = 0; ; Thread.Sleep(7))
        {
            for (int i = 0; i < 200; i++) garbage = new byte[1000];
            // It computes, so that the collector has to interrupt it.
            for (var clock = Stopwatch.StartNew(); clock.ElapsedTicks < Stopwatch.Frequency / 1000;) { }
            Require(Throws<DivideByZeroException>(() => garbage![0] = (byte)(garbage.Length / zero)));
            Require(Throws<NullReferenceException>(() => garbage![0] = (byte)(zero == 0 ? null : garbage)!.Length));
            if (Interlocked.Add(ref caught, 2) % 100 == 0) GC.Collect();
        }
    }

    private static void CheckLobby(string url)
    {
        Client Ask(string credential) =>
            new Client(new JoinOptions { Lobby = url, Credential = credential, Mode = "pairs", Party = "k3x", PartySize = 2, Log = null });
        using Client cy = Ask("I am Cy"), forger = Ask("forged");
        Require(Settle(forger).Ending == Ending.Refused && Step(cy, default).State == State.Connecting);
        using Client di = Ask("I am Di");
        Require(Settle(cy).Self != 0 && Settle(di).Self != 0);
    }

    private static void Main(string[] args)
    {
        if (args.Length == 3)
        {
            Lifetime.Host(args);
            return;
        }
        CheckAxes();
        CheckLobby(args[4]);
        for (int i = 0; i < 2; i++) new Thread(Churn) { IsBackground = true }.Start();
        var options = new JoinOptions { Address = args[0], Pin = args[1], WebSocket = args[2], Ticket = args[3], Log = line => logged = line };
        using var client = new Client(options);
        var input = new FrameInput { Joints = true, Capsules = true };
        Require(Settle(client, input).Self != 0 && Throws<AfterblowException>(() => client.Send("ping", "{\"Txt\": 1}")));
        client.Send("ping", "{\"Text\": \"é\"}");
        int frames = 0, littering = 0;
        for (var clock = Stopwatch.StartNew(); clock.ElapsedMilliseconds < (agreed < shots ? 13_000 : 10_000); frames++)
        {
            long before = GC.GetAllocatedBytesForCurrentThread();
            (input.Held, input.Strafe) = (clock.ElapsedMilliseconds < 10_000 ? Fire : 0, MathF.Sin(clock.ElapsedMilliseconds / 500f));
            Require(Step(client, input).State == State.Playing);
            Aim(client, ref input);
            littering += GC.GetAllocatedBytesForCurrentThread() != before ? 1 : 0;
        }
        Console.WriteLine($"{{\"frames\":{frames},\"shots\":{shots},\"shots_seen_hitting\":{seenHitting},\"shots_agreed\":{agreed},"
            + $"\"corrections\":{corrections},\"frames_with_garbage\":{littering},\"exceptions_caught\":{caught},\"collections\":{GC.CollectionCount(0)}}}");
        // Those are the frames that first read a string, or outgrew the buffer.
        Require(seenHitting > 20 && agreed == shots && corrections == 0 && pongs == 1 && littering < 10);
        Require(client.Field(client.Frame.Player, "tally", "Pings") == 1 && client.Read(client.Read(client.Frame.Players)[0].Name) == "Ann é");
        Span<Body> bodies = client.Read(client.Frame.Bodies);
        Require(bodies.Length == 2 && bodies[0].Node == 7 && bodies[1].Node == -1 && caught > 100 && logged == "printed by the loader");

        options.Resume = client.Read(client.Frame.Resume);
        var second = new Client(options);
        Require(Settle(second).Self == client.Frame.Self && Settle(client, ends: true).Ending == Ending.Replaced);
        Require(Settle(second, new FrameInput { Pressed = Crash }, ends: true).Ending == Ending.Panicked);
        second.Dispose();
        Require(Throws<ObjectDisposedException>(() => second.Update(input)));

        var slow = new Thread(() => Lifetime.HungChildIsKilled(args));
        slow.Start();
        Lifetime.Run(args);
        slow.Join();
    }
}
