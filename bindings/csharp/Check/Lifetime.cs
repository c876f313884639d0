using System;
using System.Diagnostics;
using System.IO;
using System.Text;
using System.Threading;
using Afterblow;
using static Check;

/// <summary>Checks how the child process starts and ends. Linux only.</summary>
internal static class Lifetime
{
    private const uint Hang = 4, Abort = 8;

    internal static void Run(string[] args)
    {
        Require(Refusal(new JoinOptions { Program = "missing" }).Contains("missing cannot be run"));
        Require(Refusal(new JoinOptions { Program = "/bin/false" }).Contains("exited with code 1"));
        KilledChildEndsItsClientWhichResumes(args);
        CrashedChildGivesItsCause(args);
        NewBuildReplacesOneThatRuns(args);
        ChildEndsWithItsHost(args, "idle");
        ChildEndsWithItsHost(args, "hung");
    }

    private static JoinOptions Open(string[] args) => new JoinOptions { Address = args[0], Pin = args[1], Name = "Bo", Log = null };

    private static Client Playing(JoinOptions options)
    {
        var client = new Client(options);
        Require(Until(client, default, () => client.Frame.Self != 0).State == State.Playing);
        return client;
    }

    private static Frame Until(Client client, FrameInput input, Func<bool>? done = null)
    {
        while (client.Update(input).State != State.Ended && done?.Invoke() != true) Thread.Sleep(7);
        return client.Frame;
    }

    private static string Refusal(JoinOptions options)
    {
        try { new Client(options).Dispose(); } catch (AfterblowException e) { return e.Message; }
        return "";
    }

    /// <summary>An orphan that nothing has reaped counts as gone.</summary>
    private static bool Runs(int id)
    {
        try { return !File.ReadAllText($"/proc/{id}/stat").Contains(") Z "); } catch (IOException) { return false; }
    }

    private static void KilledChildEndsItsClientWhichResumes(string[] args)
    {
        using Client client = Playing(Open(args));
        uint self = client.Frame.Self;
        Process.GetProcessById(client.ProcessId).Kill();
        Frame last = Until(client, default);
        Require(last.Ending == Ending.Exited && client.Read(last.Reason).Contains("exited with code") && last.Characters.Count == 0);
        Require(client.Read(client.Read(last.Kinds)[0].Name) == "dummy" && client.Update(default).Number == last.Number + 1);
        Require(Throws<AfterblowException>(() => client.Send("ping", "{}")));
        JoinOptions again = Open(args);
        again.Resume = client.Read(client.Frame.Resume);
        using Client resumed = Playing(again);
        Require(resumed.Frame.Self == self);
    }

    private static void CrashedChildGivesItsCause(string[] args)
    {
        using Client client = Playing(Open(args));
        Frame last = Until(client, new FrameInput { Pressed = Abort });
        Require(last.Ending == Ending.Exited && client.Read(last.Reason).StartsWith("the game's client exited with code 2\npanic: on another goroutine"));
    }

    internal static void HungChildIsKilled(string[] args)
    {
        using Client client = Playing(Open(args));
        Require(client.Read(Until(client, new FrameInput { Pressed = Hang }).Reason).Contains("stopped answering") && !Runs(client.ProcessId));
    }

    /// <summary>Linux too refuses to write into a program that is running.</summary>
    private static void NewBuildReplacesOneThatRuns(string[] args)
    {
        JoinOptions options = Open(args);
        string first = options.Program;
        (options.Program, options.RunCopy) = (first + "-edited", true);
        File.Copy(first, options.Program, true);
        Client old = Playing(options);
        string copy = File.ReadAllText($"/proc/{old.ProcessId}/cmdline").TrimEnd('\0');
        options.Data = Encoding.UTF8.GetBytes("which build");
        Require(Refusal(options) == "first");
        File.WriteAllBytes(options.Program, File.ReadAllBytes(first + "-second"));
        Require(Refusal(options) == "second" && old.Update(default).State == State.Playing && File.Exists(copy));
        old.Dispose();
        Require(!Runs(old.ProcessId) && !File.Exists(copy));
    }

    private static void ChildEndsWithItsHost(string[] args, string how)
    {
        string runtime = File.ReadAllText("/proc/self/cmdline").Split('\0')[0];
        using Process host = Process.Start(new ProcessStartInfo(runtime, $"\"{typeof(Check).Assembly.Location}\" {args[0]} {args[1]} {how}")
        {
            UseShellExecute = false,
            RedirectStandardOutput = true,
        });
        int child = int.Parse(host.StandardOutput.ReadLine());
        Thread.Sleep(200);
        Require(Runs(child));
        host.Kill();
        for (var clock = Stopwatch.StartNew(); Runs(child); Thread.Sleep(10)) Require(clock.ElapsedMilliseconds < 3000);
    }

    /// <summary>Is the host that ChildEndsWithItsHost kills.</summary>
    internal static void Host(string[] args)
    {
        using Client client = Playing(Open(args));
        Console.WriteLine(client.ProcessId);
        if (args[2] == "hung") Until(client, new FrameInput { Pressed = Hang });
        Thread.Sleep(30_000);
    }
}
