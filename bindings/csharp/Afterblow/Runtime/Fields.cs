#nullable enable
namespace Afterblow
{
    /// <summary>A bool as it lies in a frame.</summary>
    public readonly struct Bool
    {
        private readonly uint value;

        private Bool(bool set) => value = set ? 1u : 0u;

        public static implicit operator bool(Bool b) => b.value != 0;

        public static implicit operator Bool(bool b) => new Bool(b);

        public override string ToString() => (value != 0).ToString();
    }

    /// <summary>A string within a frame. Read it with <see cref="Client.Read(FrameText)"/>.</summary>
    public readonly struct FrameText
    {
        public readonly uint Offset, Length;

        internal FrameText(uint offset, uint length) => (Offset, Length) = (offset, length);
    }

    /// <summary>An array within a frame. Read it with <see cref="Client.Read{T}"/>.</summary>
    public readonly struct Items<T> where T : struct
    {
        public readonly uint Offset, Count;
    }

    public readonly partial struct Frame
    {
        /// <summary>Makes the frame after last, for a client that has ended.</summary>
        internal Frame(in Frame last, uint size, Ending ending, FrameText reason) : this()
        {
            (Size, Fixed, Number, State, Ending, Reason) = (size, last.Fixed, last.Number + 1, State.Ended, ending, reason);
            (Transport, Fallback, Resume, Kinds, Levels) = (last.Transport, last.Fallback, last.Resume, last.Kinds, last.Levels);
        }
    }
}
