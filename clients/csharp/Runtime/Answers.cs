#nullable enable
namespace Agl
{
    /// <summary>The fields that most games use. <see cref="Json"/> has them all.</summary>
    public class Answer
    {
        public Json Json { get; internal set; }
        public override string ToString() => Json.ToString();
    }

    public sealed class EventAnswer : Answer
    {
        public string Emotion => Json["emotion"].Text!;
        public float Intensity => (float)Json["intensity"].Number!;
        /// <summary>The name of an animation.</summary>
        public string Action => Json["action"].Text!;
        /// <summary>The player's lasting mood, with its VRM weights under "expression".</summary>
        public Json Mood => Json["mood"];
    }

    /// <summary>Something that a character says.</summary>
    public sealed class Line : Answer
    {
        public string Text => Json["text"].Text!;
        public string Emotion => Json["emotion"].Text!;
        public string Action => Json["action"].Text!;

        internal static Line? Of(Json json) => json.IsNull ? null : new Line { Json = json };
    }

    public sealed class Affection : Answer
    {
        public int Level => (int)Json["level"].Number!;
        public int Delta => (int)(Json["delta"].Number ?? 0);
        public string Stage => Json["stage"].Text!;
    }

    public sealed class ReactionAnswer : Answer
    {
        public EventAnswer Event => new() { Json = Json["event"] };
        /// <summary>Null when the character keeps quiet.</summary>
        public Line? Reaction => Line.Of(Json["reaction"]);
        public Affection Affection => new() { Json = Json["affection"] };
    }

    public sealed class MessageAnswer : Answer
    {
        public Line? Reply => Line.Of(Json["reply"]);
        public Affection Affection => new() { Json = Json["affection"] };
        /// <summary>Show these when they are set: the player spoke of self-harm.</summary>
        public string? CrisisContacts => Json["crisis_contacts"].Text;
    }

    public sealed class Narration : Answer
    {
        public bool Speak => Json["speak"].IsTrue;
        public string KeyLine => Json["keyLine"].Text!;
        public string StatusTag => Json["statusTag"].Text!;
    }
}
