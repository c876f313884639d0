#nullable enable
using System;
using System.Runtime.InteropServices;

namespace Afterblow
{
    /// <summary>The functions of afterblow.h.</summary>
    internal static class Native
    {
        private const string Library = "afterblow";
        private const UnmanagedType Utf8 = UnmanagedType.LPUTF8Str;
        internal const int ErrorSize = 1024;

        [StructLayout(LayoutKind.Sequential)]
        internal struct Options
        {
            public uint Version;
            [MarshalAs(Utf8)] public string? Address, Pin, WebSocket, Name, Ticket, Resume;
            public IntPtr Data;
            public UIntPtr DataSize;
            public uint Spectate;
        }

        [DllImport(Library, EntryPoint = "afterblow_join", CallingConvention = CallingConvention.Cdecl)]
        internal static extern uint Join(ref Options options, ref byte error);

        [DllImport(Library, EntryPoint = "afterblow_frame", CallingConvention = CallingConvention.Cdecl)]
        internal static extern IntPtr Frame(uint client, ref PlayerInput input, ref byte error);

        [DllImport(Library, EntryPoint = "afterblow_send", CallingConvention = CallingConvention.Cdecl)]
        internal static extern int Send(uint client, byte[] name, byte[] json, ref byte error);

        [DllImport(Library, EntryPoint = "afterblow_close", CallingConvention = CallingConvention.Cdecl)]
        internal static extern int Close(uint client, IntPtr error);
    }
}
