using System;
using System.Diagnostics;
using System.Globalization;
using Afterblow;

/// <summary>bench/peers/frame.c through the C# package. The arguments are the game's client, an address and a pin.</summary>
internal static class Bench
{
    private static void Main(string[] args)
    {
        using var client = new Client(new JoinOptions { Program = args[0], Address = args[1], Pin = args[2] });
        var input = new FrameInput { Forward = 1, Joints = true };
        while (Console.ReadLine() is string line)
        {
            input.Yaw = float.Parse(line, CultureInfo.InvariantCulture);
            long bytes = GC.GetAllocatedBytesForCurrentThread(), began = Stopwatch.GetTimestamp();
            uint characters = client.Update(input).Characters.Count;
            long took = (long)((Stopwatch.GetTimestamp() - began) * 1e9 / Stopwatch.Frequency);
            bytes = GC.GetAllocatedBytesForCurrentThread() - bytes;
            Console.WriteLine($"{{\"Took\": {took}, \"Characters\": {characters}, \"Allocated\": {bytes}}}");
        }
    }
}
