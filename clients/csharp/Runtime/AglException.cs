#nullable enable
using System;
using System.Linq;

namespace Agl
{
    /// <summary>A request that was refused, or that got no answer.</summary>
    public sealed class AglException : Exception
    {
        /// <summary>The HTTP status, or 0 when no answer came.</summary>
        public int Status { get; }
        public string Code { get; }
        /// <summary>The field at fault.</summary>
        public string? Attr { get; private set; }
        public TimeSpan? RetryAfter { get; private set; }

        internal bool IsTemporary => Status is 0 or 408 or 429 or 502 or 503 or 504;

        internal AglException(int status, string code, string message, Exception? cause = null) : base(message, cause)
        {
            Status = status;
            Code = code;
        }

        internal static AglException Unreachable(Exception? cause = null) =>
            new(0, "unreachable", "The server did not answer.", cause);

        internal static AglException Refusal(int status, Json body, double? retryAfterSeconds)
        {
            var error = body["errors"].Items.FirstOrDefault();
            var message = error["detail"].Text ?? $"The server answered {status}.";
            return new AglException(status, error["code"].Text ?? "error", message)
            {
                Attr = error["attr"].Text,
                RetryAfter = retryAfterSeconds is { } seconds ? TimeSpan.FromSeconds(seconds) : (TimeSpan?)null,
            };
        }
    }
}
