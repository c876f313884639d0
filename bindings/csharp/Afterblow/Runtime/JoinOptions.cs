#nullable enable
using System;
using System.IO;
using System.Runtime.InteropServices;

namespace Afterblow
{
    /// <summary>Says what to join. It needs a Lobby, or else an Address, a WebSocket or both.</summary>
    public sealed class JoinOptions
    {
        private static readonly bool Windows = RuntimeInformation.IsOSPlatform(OSPlatform.Windows);

        /// <summary>The usual file name of the game's client on this system.</summary>
        public static string ProgramName => Windows ? "afterblow-client.exe" : "afterblow-client";

        /// <summary>The UDP "host:port".</summary>
        public string? Address { get; set; }
        /// <summary>The pin of its certificate.</summary>
        public string? Pin { get; set; }
        /// <summary>The URL to fall back to.</summary>
        public string? WebSocket { get; set; }
        public string? Name { get; set; }
        public string? Ticket { get; set; }
        /// <summary>An earlier frame's Resume, in place of a ticket.</summary>
        public string? Resume { get; set; }
        /// <summary>Handed to the game's own loader.</summary>
        public byte[]? Data { get; set; }
        /// <summary>Asks an open server to watch. Elsewhere the ticket says.</summary>
        public bool Spectate { get; set; }

        /// <summary>A lobby's URL, in place of a server and a ticket.</summary>
        public string? Lobby { get; set; }
        /// <summary>Tells the lobby who the player is.</summary>
        public string? Credential { get; set; }
        /// <summary>What to ask the lobby for.</summary>
        public string? Mode { get; set; }
        /// <summary>Players who give the same code play on one team, once PartySize of them have asked.</summary>
        public string? Party { get; set; }
        public int PartySize { get; set; }

        /// <summary>The path of the game's client. The default is ProgramName, in the application's folder.</summary>
        public string Program { get; set; } = Path.Combine(AppContext.BaseDirectory ?? "", ProgramName);
        /// <summary>
        /// Runs a temporary copy of the Program, so that a new build can replace it during play. The default is
        /// true on Windows, which locks a running program.
        /// </summary>
        public bool RunCopy { get; set; } = Windows;
        /// <summary>Gets each line that the client prints, on another thread. The default writes to Console.Error.</summary>
        public Action<string>? Log { get; set; } = line => Console.Error.WriteLine(line);
    }
}
