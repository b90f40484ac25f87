#nullable enable
using System;
using System.Threading.Tasks;

namespace Agl
{
    public sealed class AglOptions
    {
        /// <summary>The server, such as https://agl.example.com.</summary>
        public string Url { get; set; } = "";

        /// <summary>A player token, or on your own server a server key.</summary>
        public string? Token { get; set; }

        /// <summary>Fetches a player token from your server: at first if there is none, and whenever one is refused.</summary>
        public Func<Task<string>>? GetToken { get; set; }

        /// <summary>Requests that may wait for an answer. Past it, a new one fails with <c>queue_full</c>.</summary>
        public int MaxQueued { get; set; } = 1000;

        /// <summary>For one attempt.</summary>
        public TimeSpan Timeout { get; set; } = TimeSpan.FromSeconds(20);

        public bool UseSocket { get; set; } = true;
    }
}
