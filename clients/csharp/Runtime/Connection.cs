#nullable enable
using System;
using System.Collections.Generic;
using System.Net.Http;
using System.Threading;
using System.Threading.Tasks;

namespace Agl
{
    /// <summary>The token, and the choice between the socket and HTTP.</summary>
    sealed class Connection
    {
        static readonly TimeSpan SocketRetry = TimeSpan.FromSeconds(30), SocketPatience = TimeSpan.FromSeconds(2);
        static readonly Dictionary<string, string> Paths = new()
        {
            ["emotion.analyze"] = "emotion/analyze",
            ["companion.message"] = "companion/messages",
            ["companion.event"] = "companion/events",
            ["rei.narrate"] = "rei/narrate",
        };

        readonly AglOptions options;
        readonly Func<Task<string>>? getToken;
        readonly CancellationToken closing;
        readonly HttpClient http;
        readonly object gate = new();
        Task<string>? token;
        Task connecting;
        DateTime connectAfter;
        volatile Socket? socket;

        public Connection(AglOptions options, Func<Task<string>>? getToken, CancellationToken closing)
        {
            (this.options, this.getToken, this.closing) = (options, getToken, closing);
            http = new HttpClient { BaseAddress = new Uri($"{options.Url.TrimEnd('/')}/api/v1/"), Timeout = options.Timeout };
            closing.Register(http.Dispose);
            token = options.Token is { } given ? Task.FromResult(given) : null;
            connecting = Task.Run(ConnectAsync);
            Started = Task.WhenAny(connecting, Task.Delay(SocketPatience));
        }

        /// <summary>Ends when the first try for a socket has, so that the first request can use it.</summary>
        public Task Started { get; }

        public bool HasSocket => socket?.IsOpen ?? false;

        public bool UsesSocketFor(string op) => HasSocket && Paths.ContainsKey(op);

        /// <summary><paramref name="op"/> is one of the socket's, or the path of a POST route.</summary>
        public async Task<Result> PerformAsync(string op, Json body, bool bySocket)
        {
            if (!bySocket)
            {
                var path = Paths.GetValueOrDefault(op, op);
                return new Result { Answer = await RequestAsync(HttpMethod.Post, path, body).ConfigureAwait(false) };
            }
            var open = socket!;
            try
            {
                return await open.SendAsync(op, body).ConfigureAwait(false);
            }
            catch (AglException error) when (error.Status == 401)
            {
                open.Close();
                throw AglException.Unreachable(error); // the next try is over HTTP, which renews the token
            }
        }

        public async Task<Json> RequestAsync(HttpMethod method, string path, Json body)
        {
            var used = TokenOtherThan(null);
            try
            {
                return await SendAsync(method, path, body, await used.ConfigureAwait(false)).ConfigureAwait(false);
            }
            catch (AglException error) when (error.Status == 401 && getToken != null)
            {
                var renewed = await TokenOtherThan(used).ConfigureAwait(false);
                return await SendAsync(method, path, body, renewed).ConfigureAwait(false);
            }
        }

        async Task<Json> SendAsync(HttpMethod method, string path, Json body, string secret)
        {
            using var request = new HttpRequestMessage(method, path);
            request.Headers.TryAddWithoutValidation("Authorization", $"Bearer {secret.Trim()}");
            if (!body.IsNull)
                request.Content = new ByteArrayContent(body.ToUtf8()) { Headers = { { "Content-Type", "application/json" } } };
            AglException failure;
            try
            {
                // On the pool, since the first request of a process may look up its proxy.
                using var response = await Task.Run(() => http.SendAsync(request, closing)).ConfigureAwait(false);
                var answer = Json.Parse(await response.Content.ReadAsByteArrayAsync().ConfigureAwait(false));
                var status = (int)response.StatusCode;
                if (status == 204 || (status == 200 && !answer.IsNull))
                {
                    lock (gate)
                        if (!HasSocket && connecting.IsCompleted && DateTime.UtcNow >= connectAfter)
                            connecting = Task.Run(ConnectAsync);
                    return answer;
                }
                var retryAfter = response.Headers.RetryAfter?.Delta?.TotalSeconds;
                failure = status == 200 ? AglException.Unreachable() : AglException.Refusal(status, answer, retryAfter);
            }
            catch (Exception error)
            {
                failure = AglException.Unreachable(error);
            }
            // The socket failed for the same reason, so it is worth a try as soon as HTTP works.
            if (failure.Status is 0 or 401 or >= 500)
                lock (gate) connectAfter = default;
            throw failure;
        }

        /// <summary>Requests that were refused together share one renewal.</summary>
        Task<string> TokenOtherThan(Task<string>? refused)
        {
            lock (gate)
                return token is null || token == refused || token.IsFaulted ? token = RenewAsync() : token;
        }

        async Task<string> RenewAsync()
        {
            try
            {
                var renewal = Task.Run(getToken!);
                await Task.WhenAny(renewal, Task.Delay(options.Timeout, closing)).ConfigureAwait(false);
                return renewal.IsCompleted ? await renewal.ConfigureAwait(false) : throw new TimeoutException();
            }
            catch (Exception error)
            {
                throw new AglException(0, "no_token", $"GetToken failed: {error.Message}", error);
            }
        }

        async Task ConnectAsync()
        {
            if (!options.UseSocket) return;
            lock (gate) connectAfter = DateTime.UtcNow + SocketRetry;
            var opening = new Socket(options.Timeout);
            try
            {
                var url = new Uri($"ws{http.BaseAddress!.AbsoluteUri.Substring("http".Length)}stream");
                await opening.OpenAsync(url, await TokenOtherThan(null).ConfigureAwait(false), closing).ConfigureAwait(false);
                socket = opening;
            }
            catch (Exception)
            {
                opening.Close(); // HTTP serves until the next try
            }
        }
    }
}
