#nullable enable
using System;
using System.IO;

namespace Afterblow
{
    /// <summary>Temporary copies of the game's client.</summary>
    internal static class ProgramCopy
    {
        private const string Prefix = "afterblow-copy-";

        /// <summary>Returns a new copy's path. It also deletes the copies that killed hosts have left.</summary>
        internal static string Make(string program)
        {
            foreach (string old in Directory.GetFiles(Path.GetTempPath(), Prefix + "*"))
            {
                // A newer one may be another host's, and about to start. Deleting one that runs fails, or does no harm.
                if (File.GetLastWriteTimeUtc(old) < DateTime.UtcNow.AddMinutes(-10))
                {
                    Delete(old);
                }
            }
            string copy = Path.Combine(Path.GetTempPath(), Prefix + Guid.NewGuid().ToString("N") + ".exe");
            File.Copy(program, copy);
            File.SetAttributes(copy, File.GetAttributes(copy) & ~FileAttributes.ReadOnly);
            File.SetLastWriteTimeUtc(copy, DateTime.UtcNow);
            return copy;
        }

        internal static void Delete(string copy)
        {
            try
            {
                File.Delete(copy);
            }
            catch (Exception e) when (e is IOException || e is UnauthorizedAccessException)
            {
                // It is still locked, and a later Make tries again.
            }
        }
    }
}
