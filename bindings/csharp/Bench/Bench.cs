using System;
using System.Diagnostics;
using System.Globalization;
using System.Text;
using Afterblow;

/// <summary>bench/peers/frame.c through the C# package. The arguments are the game's client, and then any that frame.c takes.</summary>
internal static class Bench
{
    private static void Main(string[] args)
    {
        Client? client = args.Length == 3 ? new Client(new JoinOptions { Program = args[0], Address = args[1], Pin = args[2] }) : null;
        var input = new FrameInput { Forward = 1, Joints = true, Cam = true };
        while (Console.ReadLine() is string line)
        {
            string[] words = line.Split(' ');
            if (words[0] == "join")
            {
                client?.Dispose();
                client = new Client(new JoinOptions { Program = args[0], Address = words[1], Pin = words[2], Data = Encoding.UTF8.GetBytes(words[4]), Spectate = words[5] == "1" });
                input.Held = 1;
            }
            else
            {
                input.Yaw = float.Parse(line, CultureInfo.InvariantCulture);
            }
            long bytes = GC.GetAllocatedBytesForCurrentThread(), began = Stopwatch.GetTimestamp();
            uint characters = client!.Update(input).Characters.Count;
            long took = (long)((Stopwatch.GetTimestamp() - began) * 1e9 / Stopwatch.Frequency);
            bytes = GC.GetAllocatedBytesForCurrentThread() - bytes;
            Console.WriteLine($"{{\"Took\": {took}, \"Characters\": {characters}, \"Allocated\": {bytes}}}");
        }
        client?.Dispose();
    }
}
