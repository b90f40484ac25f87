#nullable enable
using System;
using System.Collections;
using System.Collections.Concurrent;
using System.IO;
using System.Net.WebSockets;
using System.Threading;
using System.Threading.Tasks;

namespace Agl
{
    /// <summary>An answer, and the model's late one if the socket will push it (null if none came).</summary>
    sealed class Result
    {
        public Json Answer;
        public Task<Json>? Pushed;

        public static bool IsPending(Json answer) =>
            answer["refinement"]["status"].Text == "pending" || (!answer["event"].IsNull && IsPending(answer["event"]));
    }

    /// <summary>One WebSocket. Once it closes, all that waits on it fails as a lost request does.</summary>
    sealed class Socket
    {
        static readonly TimeSpan PushTimeout = TimeSpan.FromSeconds(60);

        readonly ClientWebSocket socket = new();
        readonly ConcurrentDictionary<int, Waiter> waiting = new();
        readonly TimeSpan timeout;
        Task writing = Task.CompletedTask;
        int lastId;
        volatile bool isSignedIn;

        sealed class Waiter
        {
            public readonly TaskCompletionSource<Json> Frame = new(TaskCreationOptions.RunContinuationsAsynchronously);
            public readonly TaskCompletionSource<Json> Push = new(TaskCreationOptions.RunContinuationsAsynchronously);
        }

        public Socket(TimeSpan timeout) => this.timeout = timeout;

        public bool IsOpen => isSignedIn && socket.State == WebSocketState.Open;

        public async Task OpenAsync(Uri url, string token, CancellationToken closing)
        {
            using (var deadline = CancellationTokenSource.CreateLinkedTokenSource(closing))
            {
                deadline.CancelAfter(timeout);
                await socket.ConnectAsync(url, deadline.Token).ConfigureAwait(false);
            }
            _ = ReadAsync(closing);
            var hello = new Hashtable { ["token"] = token };
            await SendAsync("hello", Json.From(hello)).ConfigureAwait(false);
            isSignedIn = true;
        }

        public async Task<Result> SendAsync(string op, Json body)
        {
            var (id, waiter) = (Interlocked.Increment(ref lastId), new Waiter());
            waiting[id] = waiter;
            var request = new Hashtable { ["id"] = id, ["op"] = op, ["body"] = body };
            lock (socket) writing = WriteAsync(writing, Json.From(request).ToUtf8());

            var frame = await Within(timeout, waiter.Frame).ConfigureAwait(false);
            if (frame.IsNull)
            {
                Close(); // silence means a dead connection, which the system may not notice for minutes
                throw AglException.Unreachable();
            }
            var (status, answer) = ((int)frame["status"].Number!, frame["body"]);
            if (Result.IsPending(answer)) return new Result { Answer = answer, Pushed = PushAsync(id, waiter) };
            waiting.TryRemove(id, out _);
            if (status != 200) throw AglException.Refusal(status, answer, frame["retry_after"].Number);
            return new Result { Answer = answer };
        }

        public void Close()
        {
            isSignedIn = false;
            socket.Abort();
            foreach (var waiter in waiting.Values)
            {
                waiter.Frame.TrySetResult(default);
                waiter.Push.TrySetResult(default);
            }
        }

        async Task<Json> PushAsync(int id, Waiter waiter)
        {
            var frame = await Within(PushTimeout, waiter.Push).ConfigureAwait(false);
            waiting.TryRemove(id, out _);
            return frame["body"];
        }

        static async Task<Json> Within(TimeSpan time, TaskCompletionSource<Json> frame)
        {
            using var deadline = new CancellationTokenSource(time);
            using var registration = deadline.Token.Register(() => frame.TrySetResult(default));
            return await frame.Task.ConfigureAwait(false);
        }

        async Task WriteAsync(Task previous, byte[] frame)
        {
            await previous.ConfigureAwait(false);
            try
            {
                await socket.SendAsync(new ArraySegment<byte>(frame), WebSocketMessageType.Text, true, default)
                    .ConfigureAwait(false);
            }
            catch (Exception)
            {
                Close();
            }
        }

        async Task ReadAsync(CancellationToken closing)
        {
            var buffer = new ArraySegment<byte>(new byte[16 * 1024]);
            using var message = new MemoryStream();
            try
            {
                while (socket.State == WebSocketState.Open)
                {
                    var part = await socket.ReceiveAsync(buffer, closing).ConfigureAwait(false);
                    message.Write(buffer.Array!, 0, part.Count);
                    if (!part.EndOfMessage) continue;
                    var frame = Json.Parse(message.ToArray());
                    message.SetLength(0);
                    if (waiting.TryGetValue((int)(frame["id"].Number ?? 0), out var waiter))
                        (frame["push"].IsNull ? waiter.Frame : waiter.Push).TrySetResult(frame);
                }
            }
            catch (Exception)
            {
                // However it broke, the requests in flight are sent again.
            }
            Close();
        }
    }
}
