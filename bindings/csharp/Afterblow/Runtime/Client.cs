#nullable enable
using System;
using System.Collections.Generic;
using System.Globalization;
using System.Runtime.InteropServices;
using System.Text;

namespace Afterblow
{
    /// <summary>A call that the game's client refused.</summary>
    public sealed class AfterblowException : Exception
    {
        public AfterblowException(string message) : base(message) { }
    }

    /// <summary>
    /// One player's connection to a match, which a child process runs. It belongs to one thread
    /// at a time. In steady state, running and reading frames makes no garbage.
    /// </summary>
    public sealed class Client : IDisposable
    {
        private const int MostStrings = 4096;

        private readonly Dictionary<ulong, (byte[] Bytes, string Text)> strings = new Dictionary<ulong, (byte[], string)>();
        private readonly ChildProcess child;
        private byte[] frame = new byte[Layout.FrameSize];
        private bool disposed;

        /// <summary>Starts the game's client, and returns once that has loaded the game. The frames say how connecting goes.</summary>
        public Client(JoinOptions options)
        {
            child = new ChildProcess(options);
            try
            {
                if (child.TryGreet(out uint version) && version != Layout.Version)
                {
                    throw new AfterblowException($"the host expects layout version {Layout.Version}, and the game's client has version {version}");
                }
                child.Begin(Request.Join);
                foreach (string? text in new[] { options.Address, options.Pin, options.WebSocket, options.Name, options.Ticket, options.Resume })
                {
                    child.Add(text);
                }
                child.Add(options.Data.AsSpan());
                child.Add(options.Spectate ? "1" : "");
                foreach (string? text in new[] { options.Lobby, options.Credential, options.Mode, options.Party, options.PartySize.ToString(CultureInfo.InvariantCulture) })
                {
                    child.Add(text);
                }
                Ask(ChildProcess.SecondsToLoad);
            }
            catch
            {
                child.Dispose();
                throw;
            }
        }

        /// <summary>The child process, for a debugger or a profiler.</summary>
        public int ProcessId => child.Id;

        /// <summary>The last frame. It, and what is read from it, is good until the next Update.</summary>
        public ref readonly Frame Frame => ref Header;

        private ref Frame Header => ref MemoryMarshal.Cast<byte, Frame>(frame.AsSpan(0, Layout.FrameSize))[0];

        /// <summary>Runs the client with some input, and returns what to draw. It never waits for the network.</summary>
        public ref readonly Frame Update(FrameInput input)
        {
            Begin(Request.Frame);
            child.Add(MemoryMarshal.AsBytes(MemoryMarshal.CreateSpan(ref input, 1)));
            if (child.TryAsk(ChildProcess.SecondsToAnswer, out Span<byte> reply))
            {
                int size = (int)MemoryMarshal.Cast<byte, Frame>(reply)[0].Size;
                Span<byte> changed = reply.Slice(Layout.FrameSize);
                Reserve(size);
                reply.Slice(0, Layout.FrameSize).CopyTo(frame);
                changed.CopyTo(frame.AsSpan(size - changed.Length));
            }
            else
            {
                EndWithoutChild();
            }
            return ref Frame;
        }

        private void Reserve(int size)
        {
            if (size > frame.Length)
            {
                Array.Resize(ref frame, size + size / 2);
            }
        }

        /// <summary>Writes the frame that the child no longer can. A client that had already ended keeps its own reason.</summary>
        private void EndWithoutChild()
        {
            Frame last = Frame;
            if (last.State == State.Ended)
            {
                Header = new Frame(last, last.Size, last.Ending, last.Reason);
                return;
            }
            byte[] reason = Encoding.UTF8.GetBytes(child.Failure!);
            int at = Math.Max((int)last.Size, Layout.FrameSize);
            Reserve(at + reason.Length);
            reason.CopyTo(frame, at);
            Header = new Frame(last, (uint)(at + reason.Length), Ending.Exited, new FrameText((uint)at, (uint)reason.Length));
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
            foreach (ref readonly EntityData e in Read(Frame.Entities))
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
        public void Send(string name, string json)
        {
            Begin(Request.Send);
            child.Add(name);
            child.Add(json);
            Ask(ChildProcess.SecondsToAnswer);
        }

        /// <summary>Leaves the match, and ends the child process. It waits up to a second for the server to hear.</summary>
        public void Dispose()
        {
            if (!disposed)
            {
                Begin(Request.Leave);
                disposed = true;
                _ = child.TryAsk(ChildProcess.SecondsToAnswer, out _);
                child.Dispose();
            }
        }

        private void Begin(Request kind) => child.Begin(disposed ? throw new ObjectDisposedException(nameof(Client)) : kind);

        private void Ask(int seconds)
        {
            if (!child.TryAsk(seconds, out Span<byte> refusal) || refusal.Length > 0)
            {
                throw new AfterblowException(child.Failure ?? Encoding.UTF8.GetString(refusal));
            }
        }
    }
}
