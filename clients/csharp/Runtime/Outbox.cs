#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;

namespace Agl
{
    /// <summary>Requests that are safe to send again wait here, in order, until they are answered.</summary>
    sealed class Outbox
    {
        const int MaxInFlight = 32;
        const double FirstBackOffSeconds = 0.25, LongestBackOffSeconds = 10;
        const string Chat = "companion.message";

        readonly Connection connection;
        readonly int limit;
        readonly CancellationToken closing;
        readonly List<Item> items = new();
        readonly Random random = new();
        int pauses, failures;

        sealed class Item
        {
            public readonly TaskCompletionSource<Result> Done = new(TaskCreationOptions.RunContinuationsAsynchronously);
            public string Op = "";
            public Json Body;
            public bool IsSent, BySocket;

            /// <summary>Only the socket keeps requests in order. Chat may wait seconds for the model, so the rest pass it.</summary>
            public bool HoldsUp(Item later) => !(BySocket && later.BySocket) && (Op != Chat || later.Op == Chat);
        }

        public Outbox(Connection connection, int limit, CancellationToken closing)
        {
            (this.connection, this.limit, this.closing) = (connection, limit, closing);
            closing.Register(() =>
            {
                lock (items)
                {
                    items.ForEach(item => item.Done.TrySetException(Closed()));
                    items.Clear();
                }
            });
            lock (items) PauseFor(connection.Started);
        }

        public int Count { get { lock (items) return items.Count; } }

        public Task<Result> AddAsync(string op, Json body)
        {
            var item = new Item { Op = op, Body = body };
            lock (items)
            {
                if (closing.IsCancellationRequested) throw Closed();
                if (items.Count >= limit) throw new AglException(0, "queue_full", $"{limit} requests are already waiting.");
                items.Add(item);
                SendReady();
            }
            return item.Done.Task;
        }

        public Task FlushAsync()
        {
            lock (items) return Task.WhenAny(Task.WhenAll(items.Select(item => item.Done.Task)));
        }

        static AglException Closed() => new(0, "closed", "The client was disposed.");

        void SendReady()
        {
            // By index, since a send that fails at once changes the list.
            for (var index = 0; pauses == 0 && index < Math.Min(items.Count, MaxInFlight); index++)
            {
                var item = items[index];
                if (item.IsSent) continue;
                item.BySocket = connection.UsesSocketFor(item.Op);
                if (items.Take(index).Any(earlier => earlier.HoldsUp(item))) return;
                item.IsSent = true;
                _ = SendAsync(item);
            }
        }

        async Task SendAsync(Item item)
        {
            try
            {
                item.Done.TrySetResult(await connection.PerformAsync(item.Op, item.Body, item.BySocket).ConfigureAwait(false));
            }
            catch (AglException error) when (error.IsTemporary)
            {
                lock (items) SendLater(item, error.RetryAfter);
                return;
            }
            catch (Exception error)
            {
                item.Done.TrySetException(error);
            }
            lock (items)
            {
                failures = 0;
                items.Remove(item);
                SendReady();
            }
        }

        void SendLater(Item item, TimeSpan? retryAfter)
        {
            item.IsSent = false;
            if (pauses > 0 && retryAfter is null) return; // others failed with it
            var backOff = Math.Min(FirstBackOffSeconds * Math.Pow(2, failures++), LongestBackOffSeconds);
            // Random, so that a restarted server does not get all its players back at one moment.
            PauseFor(Task.Delay(retryAfter ?? TimeSpan.FromSeconds(backOff * (0.5 + random.NextDouble())), closing));
        }

        void PauseFor(Task pause)
        {
            pauses++;
            pause.ContinueWith(_ =>
            {
                lock (items)
                {
                    pauses--;
                    SendReady();
                }
            }, TaskScheduler.Default);
        }
    }
}
