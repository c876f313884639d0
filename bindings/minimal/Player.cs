using System;
using System.Threading;
using Afterblow;

public static class MinimalPlayer
{
    public static void Play(string address, string pin)
    {
        using var client = new Client(new JoinOptions { Address = address, Pin = pin, Name = "Ann" });
        while (client.Update(new FrameInput { Forward = 1, Joints = true }).State != State.Ended)
        {
            foreach (ref readonly Character c in client.Read(client.Frame.Characters))
            {
                Console.WriteLine($"{c.Id} is at {Axes.ToUnity(c.Position)}");
            }
            Thread.Sleep(16);
        }
        Console.WriteLine(client.Read(client.Frame.Reason));
    }
}
