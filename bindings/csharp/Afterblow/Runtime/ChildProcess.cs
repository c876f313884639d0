#nullable enable
using System;
using System.ComponentModel;
using System.Diagnostics;
using System.IO;
using System.Text;
using System.Threading;

namespace Afterblow
{
    internal enum Request : byte { Join, Frame, Send, Leave }

    /// <summary>The game's client, and the pipes to it. bindings/child/protocol.go describes what they carry.</summary>
    internal sealed class ChildProcess : IDisposable
    {
        /// <summary>The seconds that the child has to answer. One that takes longer is killed, so that it cannot hang its host.</summary>
        internal const int SecondsToLoad = 60, SecondsToAnswer = 5;
        private const string Greeting = "\0afterblow";
        private const int MostField = 1 << 30, MostReportLines = 40;

        private readonly Process process = new Process();
        private readonly string? copy;
        private readonly Stream requests, replies;
        private readonly Thread printer;
        private readonly Timer watchdog;
        private readonly StringBuilder lastWords = new StringBuilder();
        private byte[] request = new byte[256], reply = new byte[256];
        private int requestSize;
        // The watchdog counts it down while a reply is awaited. It is otherwise zero.
        private int secondsLeft;
        private volatile bool hung;

        internal ChildProcess(JoinOptions options)
        {
            string program = Path.GetFullPath(options.Program);
            try
            {
                copy = options.RunCopy ? ProgramCopy.Make(program) : null;
                var utf8 = new UTF8Encoding(false); // a byte order mark would be read as a request
                process.StartInfo = new ProcessStartInfo(copy ?? program)
                {
                    UseShellExecute = false,
                    CreateNoWindow = true,
                    RedirectStandardInput = true,
                    RedirectStandardOutput = true,
                    RedirectStandardError = true,
                    StandardInputEncoding = utf8,
                    StandardErrorEncoding = utf8,
                };
                process.Start();
            }
            catch (Exception e) when (e is Win32Exception || e is IOException || e is UnauthorizedAccessException)
            {
                Release();
                throw new AfterblowException($"the game's client {program} cannot be run (build it, or set JoinOptions.Program): {e.Message}");
            }
            (Id, requests, replies) = (process.Id, process.StandardInput.BaseStream, process.StandardOutput.BaseStream);
            (StreamReader printed, Action<string>? log) = (process.StandardError, options.Log);
            printer = new Thread(() => Print(printed, log)) { IsBackground = true, Name = "Afterblow log" };
            printer.Start();
            watchdog = new Timer(_ => Watch(), null, 1000, 1000);
            AppDomain.CurrentDomain.DomainUnload += OnUnload;
        }

        internal int Id { get; }

        /// <summary>Why the child has gone, once a call has found that it has.</summary>
        internal string? Failure { get; private set; }

        /// <summary>Waits for the child to start, and returns its layout's version.</summary>
        internal bool TryGreet(out uint version)
        {
            Volatile.Write(ref secondsLeft, SecondsToLoad + 1);
            for (int matched = 0; matched < Greeting.Length && Receive(1);)
            {
                matched = reply[0] == Greeting[matched] ? matched + 1 : reply[0] == Greeting[0] ? 1 : 0;
            }
            version = Receive(sizeof(uint)) ? BitConverter.ToUInt32(reply, 0) : 0;
            Volatile.Write(ref secondsLeft, 0);
            return Failure == null;
        }

        internal void Begin(Request kind) => (request[0], requestSize) = ((byte)kind, 1);

        internal void Add(string? field) => Add(Encoding.UTF8.GetBytes(field ?? ""));

        internal void Add(Span<byte> field)
        {
            if (field.Length > MostField)
            {
                throw new AfterblowException("the data is over 1 GiB");
            }
            int end = requestSize + sizeof(int) + field.Length;
            if (end > request.Length)
            {
                Array.Resize(ref request, end);
            }
            BitConverter.TryWriteBytes(request.AsSpan(requestSize), field.Length);
            field.CopyTo(request.AsSpan(requestSize + sizeof(int)));
            requestSize = end;
        }

        /// <summary>Sends the request that was begun. The answer is good until the next call.</summary>
        internal bool TryAsk(int seconds, out Span<byte> answer)
        {
            Volatile.Write(ref secondsLeft, seconds + 1);
            int size = Transmit() && Receive(sizeof(int)) ? BitConverter.ToInt32(reply, 0) : 0;
            if (size < 0 || size > MostField)
            {
                Fail("wrote something other than a reply");
            }
            answer = Receive(size) ? reply.AsSpan(0, size) : default;
            Volatile.Write(ref secondsLeft, 0);
            return Failure == null;
        }

        private bool Transmit()
        {
            try
            {
                if (Failure == null)
                {
                    requests.Write(request, 0, requestSize);
                    requests.Flush();
                }
            }
            catch (IOException)
            {
                Fail(null);
            }
            return Failure == null;
        }

        private bool Receive(int size)
        {
            if (Failure == null && size > reply.Length)
            {
                reply = new byte[size + size / 2];
            }
            try
            {
                for (int got = 0, more; Failure == null && got < size; got += more)
                {
                    if ((more = replies.Read(reply, got, size - got)) == 0)
                    {
                        Fail(null);
                    }
                }
            }
            catch (IOException)
            {
                Fail(null);
            }
            return Failure == null;
        }

        private void Fail(string? cause)
        {
            if (cause != null || !process.WaitForExit(500))
            {
                Kill();
            }
            cause ??= hung ? "stopped answering, and was killed" : process.WaitForExit(500) ? $"exited with code {process.ExitCode}" : "closed its pipe";
            printer.Join(500);
            lock (lastWords)
            {
                Failure = $"the game's client {cause}\n{lastWords}".TrimEnd();
            }
        }

        private void Watch()
        {
            int left = Volatile.Read(ref secondsLeft);
            if (left > 0 && Interlocked.CompareExchange(ref secondsLeft, left - 1, left) == 1)
            {
                hung = true;
                Kill();
            }
        }

        /// <summary>Keeps the last line, or else the start of a crash's report, where Go gives the cause.</summary>
        private void Print(StreamReader printed, Action<string>? log)
        {
            using (printed)
            {
                for (int reportLines = 0; printed.ReadLine() is string line; log?.Invoke(line))
                {
                    bool crash = line.StartsWith("panic: ", StringComparison.Ordinal) || line.StartsWith("fatal error: ", StringComparison.Ordinal);
                    reportLines = crash ? 1 : reportLines > 0 ? reportLines + 1 : 0;
                    lock (lastWords)
                    {
                        if (reportLines <= 1)
                        {
                            lastWords.Clear();
                        }
                        if (reportLines <= MostReportLines)
                        {
                            lastWords.Append(line).Append('\n');
                        }
                    }
                }
            }
        }

        private void Kill()
        {
            try
            {
                process.Kill();
            }
            catch (Exception e) when (e is InvalidOperationException || e is Win32Exception)
            {
                // It has already exited.
            }
        }

        // Unity reloads its scripts in a process that lives on, and so would keep the pipes open.
        private void OnUnload(object? sender, EventArgs e) => Kill();

        public void Dispose()
        {
            AppDomain.CurrentDomain.DomainUnload -= OnUnload;
            watchdog.Dispose();
            Kill();
            process.WaitForExit(1000);
            try
            {
                replies.Dispose();
                requests.Dispose();
            }
            catch (IOException)
            {
                // The stream still held a request that the child never read.
            }
            Release();
        }

        private void Release()
        {
            process.Dispose();
            if (copy != null)
            {
                ProgramCopy.Delete(copy);
            }
        }
    }
}
