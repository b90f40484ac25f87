using System.Collections.Concurrent;
using System.Text;
using Agl;

// One thread runs the game and its callbacks, as in Unity.
var frames = new MainThread();
SynchronizationContext.SetSynchronizationContext(frames);
var match = PlayAsync();
while (!match.IsCompleted) frames.RunFrame();
Console.WriteLine(Json.From(match.Result));

static async Task<object> PlayAsync()
{
    string Given(string name) => Environment.GetEnvironmentVariable(name);
    var (mainThread, renewals) = (Environment.CurrentManagedThreadId, 0);
    T OnMainThread<T>(T value) =>
        Environment.CurrentManagedThreadId == mainThread ? value : throw new Exception("On another thread");
    async Task<AglException> Failure(Task request)
    {
        try { await request; } catch (AglException error) { return error; }
        return null;
    }

    using var agl = new AglClient(new AglOptions
    {
        Url = Given("URL"),
        Token = Given("EXPIRED"),
        GetToken = () => { renewals++; return Task.FromResult(OnMainThread(Given("FRESH"))); },
    });
    using var server = new AglClient(new AglOptions { Url = Given("URL"), Token = Given("KEY"), MaxQueued = 1 });

    var kills = new List<Task<EventAnswer>>();
    var data = new Dictionary<string, object> { ["a note"] = "日本語 \"<b>\"\n" };
    for (var n = 0; n < 60; n++)
    {
        data["n"] = n;
        kills.Add(agl.EventAsync(new { type = "player.kill", data }));
        await Task.Delay(25);
    }
    await agl.FlushAsync();

    var refused = await Failure(agl.EventAsync(new { type = "player.kill", data = new { killCount = "lots" } }));
    var reacted = await agl.ReactAsync(new { type = "player.kill", data = new { killCount = 3 } });
    var chat = await agl.ChatAsync(new { text = "Did you see that?" });
    var gift = server.ChangeAffectionAsync("p1", new { delta = 5, reason = "gift" });
    var overflow = await Failure(server.ChangeAffectionAsync("p1", new { delta = 5, reason = "gift" }));
    var delta = (await gift).Delta;
    var narration = await agl.NarrateAsync(Json.Parse(Encoding.UTF8.GetBytes(Given("TABLE"))));
    var refined = new TaskCompletionSource<EventAnswer>();
    var first = await agl.EventAsync(
        new { type = "egg.hatched", eventId = "egg-1" }, late => refined.SetResult(OnMainThread(late)));

    return new
    {
        answered = (await Task.WhenAll(kills)).Length,
        renewals,
        refused = refused.Attr,
        reacted_to = reacted.Event.Emotion,
        reply = chat.Reply.Text,
        gift = delta,
        level = (await agl.AffectionAsync("p1")).Level,
        pot_odds = narration.Json["facts"]["potOdds"].Number,
        first = first.Emotion,
        refined = (await refined.Task).Emotion,
        overflow = overflow.Code,
        has_socket = agl.HasSocket,
    };
}

class MainThread : SynchronizationContext
{
    readonly BlockingCollection<Action> posted = new();

    public override void Post(SendOrPostCallback callback, object state) => posted.Add(() => callback(state));

    public void RunFrame()
    {
        while (posted.TryTake(out var action, 10)) action();
    }
}
