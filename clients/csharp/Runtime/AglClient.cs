#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Net.Http;
using System.Text.RegularExpressions;
using System.Threading;
using System.Threading.Tasks;

namespace Agl
{
    /// <summary>
    /// A request's body is an anonymous object or a dictionary with the route's fields. No method blocks.
    /// Callbacks run where the client was made, which in Unity is the main thread. <c>onRefined</c> is
    /// called once with the final answer, if the first one's refinement was pending.
    /// </summary>
    public sealed class AglClient : IDisposable
    {
        const int PollWaitMs = 5000, MaxPolls = 12;

        readonly SynchronizationContext context = SynchronizationContext.Current ?? new SynchronizationContext();
        readonly CancellationTokenSource closing = new();
        readonly SemaphoreSlim polling = new(1);
        readonly Connection connection;
        readonly Outbox outbox;

        public AglClient(AglOptions options)
        {
            if (!Uri.TryCreate(options.Url, UriKind.Absolute, out var url) || !url.Scheme.StartsWith("http"))
                throw new ArgumentException("Url must start with http:// or https://.");
            if (options.Token is null && options.GetToken is null) throw new ArgumentException("Give a Token, or GetToken.");
            Func<Task<string>>? getToken = options.GetToken is { } get ? () => InContext(get) : null;
            connection = new Connection(options, getToken, closing.Token);
            outbox = new Outbox(connection, options.MaxQueued, closing.Token);
        }

        /// <summary>Requests that are not yet answered.</summary>
        public int Queued => outbox.Count;

        public bool HasSocket => connection.HasSocket;

        /// <summary>The emotion for an event.</summary>
        public Task<EventAnswer> EventAsync(object gameEvent, Action<EventAnswer>? onRefined = null) =>
            QueueAsync("emotion.analyze", gameEvent, "event_id", onRefined);

        /// <summary>The same, with the character's line about it.</summary>
        public Task<ReactionAnswer> ReactAsync(object gameEvent, Action<ReactionAnswer>? onRefined = null) =>
            QueueAsync("companion.event", gameEvent, "event_id", onRefined);

        public Task<MessageAnswer> ChatAsync(object message, Action<MessageAnswer>? onRefined = null) =>
            QueueAsync("companion.message", message, "message_id", onRefined);

        public async Task<Affection> AffectionAsync(string playerId, string character = "")
        {
            var path = $"{AffectionPath(playerId)}?character={Uri.EscapeDataString(character)}";
            return new Affection { Json = await RequestAsync(HttpMethod.Get, path).ConfigureAwait(false) };
        }

        /// <summary>Needs a server key.</summary>
        public Task<Affection> ChangeAffectionAsync(string playerId, object change) =>
            QueueAsync<Affection>(AffectionPath(playerId), change, "reference", null);

        /// <summary>Never queued, since a late line would describe a table that has moved on.</summary>
        public async Task<Narration> NarrateAsync(object table, Action<Narration>? onRefined = null)
        {
            var (body, bySocket) = (Json.From(table), HasSocket);
            Result result;
            try
            {
                result = await connection.PerformAsync("rei.narrate", body, bySocket).ConfigureAwait(false);
            }
            catch (AglException error) when (bySocket && error.Status == 0)
            {
                result = await connection.PerformAsync("rei.narrate", body, false).ConfigureAwait(false);
            }
            var path = $"rei/narrations/{result.Answer["id"].Text}?waitMs={PollWaitMs}";
            _ = FollowAsync(result, () => RequestAsync(HttpMethod.Get, path), onRefined);
            return new Narration { Json = result.Answer };
        }

        /// <summary>Any other route under /api/v1/, once, over HTTP.</summary>
        public Task<Json> RequestAsync(HttpMethod method, string path, object? body = null) =>
            connection.RequestAsync(method, path, Json.From(body));

        /// <summary>Ends when all that is queued now has been answered.</summary>
        public Task FlushAsync() => outbox.FlushAsync();

        /// <summary>Closes the socket. What is still queued fails with <c>closed</c>.</summary>
        public void Dispose() => closing.Cancel();

        static string AffectionPath(string playerId) => $"companion/players/{Uri.EscapeDataString(playerId)}/affection";

        // So that an eventId of the game's own replaces the event_id made here.
        static string SnakeCase(string name) => Regex.Replace(name, "([a-z])([A-Z])", "$1_$2").ToLowerInvariant();

        async Task<T> QueueAsync<T>(string op, object given, string idField, Action<T>? onRefined) where T : Answer, new()
        {
            var fields = new Dictionary<string, object> { [idField] = Guid.NewGuid() };
            if (idField == "event_id") fields["timestamp"] = DateTime.UtcNow;
            foreach (var field in Json.From(given).Fields.Where(field => !field.Value.IsNull && field.Value.Text != ""))
                fields[SnakeCase(field.Key)] = field.Value;
            var result = await outbox.AddAsync(op, Json.From(fields)).ConfigureAwait(false);
            _ = FollowAsync(result, PollAsync, onRefined);
            return new T { Json = result.Answer };

            // Sent again under its id, a request gives its answer as it stands now.
            async Task<Json> PollAsync()
            {
                fields["wait_ms"] = PollWaitMs;
                return (await connection.PerformAsync(op, Json.From(fields), HasSocket).ConfigureAwait(false)).Answer;
            }
        }

        async Task FollowAsync<T>(Result result, Func<Task<Json>> poll, Action<T>? onRefined) where T : Answer, new()
        {
            if (onRefined is null || !Result.IsPending(result.Answer)) return;
            var late = result.Pushed is null ? default : await result.Pushed.ConfigureAwait(false);
            if (late.IsNull) late = await PollUntilDoneAsync(poll).ConfigureAwait(false);
            if (!late.IsNull) context.Post(_ => onRefined(new T { Json = late }), null);
        }

        async Task<Json> PollUntilDoneAsync(Func<Task<Json>> poll)
        {
            // One poll at a time, or they would use up the player's requests for the minute.
            await polling.WaitAsync().ConfigureAwait(false);
            try
            {
                for (var polls = 1; polls <= MaxPolls && !closing.IsCancellationRequested; polls++)
                {
                    var pause = TimeSpan.FromSeconds(1);
                    try
                    {
                        var answer = await poll().ConfigureAwait(false);
                        if (!Result.IsPending(answer)) return answer;
                    }
                    catch (AglException error)
                    {
                        if (!error.IsTemporary) break;
                        pause = error.RetryAfter ?? pause * polls;
                    }
                    await Task.Delay(pause).ConfigureAwait(false);
                }
                return default;
            }
            finally
            {
                polling.Release();
            }
        }

        async Task<string> InContext(Func<Task<string>> function)
        {
            var started = new TaskCompletionSource<Task<string>>();
            async Task<string> Call() => await function().ConfigureAwait(false); // a throw becomes a failed task
            context.Post(_ => started.SetResult(Call()), null);
            return await started.Task.Unwrap().ConfigureAwait(false);
        }
    }
}
