#nullable enable
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;

namespace Afterblow
{
    /// <summary>Says what to join. It needs an Address, a WebSocket or both.</summary>
    public sealed class JoinOptions
    {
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
    }

    /// <summary>A call that the game's library refused.</summary>
    public sealed class AfterblowException : Exception
    {
        public AfterblowException(string message) : base(message) { }
    }

    /// <summary>
    /// One player's connection to a match. It belongs to one thread at a time. In steady
    /// state, running and reading frames makes no garbage.
    /// </summary>
    public sealed class Client : IDisposable
    {
        private const int MostStrings = 4096;
        private static readonly int HeaderSize = Marshal.SizeOf<Frame>();

        private readonly byte[] error = new byte[Native.ErrorSize];
        private readonly Dictionary<ulong, (byte[] Bytes, string Text)> strings = new Dictionary<ulong, (byte[], string)>();
        // A copy, so that nothing which a game keeps can point at freed memory.
        private byte[] frame = new byte[HeaderSize];
        private uint handle;

        /// <summary>Starts to connect, and returns at once. The frames say how that goes.</summary>
        public Client(JoinOptions options)
        {
            byte[] data = options.Data ?? Array.Empty<byte>();
            GCHandle pinned = GCHandle.Alloc(data, GCHandleType.Pinned);
            try
            {
                var native = new Native.Options
                {
                    Version = Layout.Version,
                    Address = options.Address,
                    Pin = options.Pin,
                    WebSocket = options.WebSocket,
                    Name = options.Name,
                    Ticket = options.Ticket,
                    Resume = options.Resume,
                    Data = pinned.AddrOfPinnedObject(),
                    DataSize = (UIntPtr)data.Length,
                    Spectate = options.Spectate ? 1u : 0u,
                };
                handle = Native.Join(ref native, ref error[0]);
                Check(handle != 0);
            }
            finally
            {
                pinned.Free();
            }
        }

        /// <summary>The last frame. It, and what is read from it, is good until the next Update.</summary>
        public ref readonly Frame Frame => ref MemoryMarshal.Cast<byte, Frame>(frame.AsSpan(0, HeaderSize))[0];

        /// <summary>Runs the client with some input, and returns what to draw. It never waits for the network.</summary>
        public ref readonly Frame Update(PlayerInput input)
        {
            IntPtr from = Native.Frame(Handle, ref input, ref error[0]);
            Check(from != IntPtr.Zero);
            int size = Marshal.ReadInt32(from), changed = Marshal.ReadInt32(from, sizeof(uint));
            if (size > frame.Length)
            {
                (frame, changed) = (new byte[size + size / 2], 0);
            }
            Marshal.Copy(from, frame, 0, HeaderSize);
            Marshal.Copy(from + changed, frame, changed, size - changed);
            return ref Frame;
        }

        /// <summary>Returns one of the frame's arrays.</summary>
        // It is no ReadOnlySpan, since Mono's cannot be indexed from the standard.
        public Span<T> Read<T>(Items<T> items) where T : struct =>
            MemoryMarshal.Cast<byte, T>(frame.AsSpan((int)items.Offset)).Slice(0, (int)items.Count);

        /// <summary>Returns one of the frame's strings. One that was read lately is not made again.</summary>
        public string Read(FrameText text)
        {
            Span<byte> bytes = frame.AsSpan((int)text.Offset, (int)text.Length);
            ulong hash = 14695981039346656037; // FNV-1a
            foreach (byte b in bytes)
            {
                hash = unchecked((hash ^ b) * 1099511628211);
            }
            if (!strings.TryGetValue(hash, out var known) || !bytes.SequenceEqual(known.Bytes))
            {
                if (strings.Count == MostStrings)
                {
                    strings.Clear();
                }
                strings[hash] = known = (bytes.ToArray(), Encoding.UTF8.GetString(bytes));
            }
            return known.Text;
        }

        /// <summary>Returns one of a character's attributes or of a component's fields, or null.</summary>
        public double? Value(Items<NamedValue> values, string name)
        {
            foreach (ref readonly NamedValue v in Read(values))
            {
                if (Read(v.Name) == name)
                {
                    return v.Value;
                }
            }
            return null;
        }

        /// <summary>Returns a field of one of the game's components, or null.</summary>
        public double? Field(uint entity, string component, string field)
        {
            foreach (ref readonly Entity e in Read(Frame.Entities))
            {
                foreach (ref readonly ComponentData c in e.Id == entity ? Read(e.Components) : default)
                {
                    if (Read(c.Name) == component)
                    {
                        return Value(c.Fields, field);
                    }
                }
            }
            return null;
        }

        /// <summary>Sends one of the game's messages, as JSON.</summary>
        public void Send(string name, string json) =>
            Check(Native.Send(Handle, Encoding.UTF8.GetBytes(name + '\0'), Encoding.UTF8.GetBytes(json + '\0'), ref error[0]) != 0);

        /// <summary>Leaves the match. It waits up to a second for the server to hear.</summary>
        public void Dispose()
        {
            _ = Native.Close(handle, IntPtr.Zero);
            handle = 0;
        }

        private uint Handle => handle != 0 ? handle : throw new ObjectDisposedException(nameof(Client));

        private void Check(bool succeeded)
        {
            if (!succeeded)
            {
                throw new AfterblowException(Encoding.UTF8.GetString(error, 0, Array.IndexOf(error, (byte)0)));
            }
        }
    }
}
