"""What a character knows of a player's game, from the emotion app."""

from dataclasses import asdict, replace

from agl.core.models import Game, Player
from companion.domain.context import MoodContext, News, NewsKind, ReplyContext
from companion.domain.reading import Reading
from companion.models import Conversation
from emotion.domain.analysis import scaled_by_voice
from emotion.services import feelings

EMOTIONS = feelings.EMOTIONS

_STREAK_NEWS = {
    "deathstreak": NewsKind.DEATH_STREAK,
    "lossstreak": NewsKind.LOSS_STREAK,
    "winstreak": NewsKind.WIN_STREAK,
}


class Awareness:
    def __init__(self, game: Game, player_pk: int) -> None:
        self._feelings = feelings.load(game, player_pk)
        self.action_for = self._feelings.action_for

    @property
    def mood(self) -> MoodContext | None:
        now = self._feelings.mood
        mood = MoodContext(now["emotion"], now["intensity"], now["valence"])
        return mood if mood.emotion != "neutral" else None

    def with_news(
        self, context: ReplyContext, player: Player, conversation: Conversation
    ) -> ReplyContext:
        """Add the latest game event that she should now remark on, and note it as used."""
        if not (self._feelings.has_played and context.is_open_to_news):
            return context
        news = self._latest_news(player)
        remarked = News(**conversation.last_remark) if conversation.last_remark else None
        if not (news and news.is_fresh_after(remarked) and news.suits(context.turn.intent)):
            return context
        conversation.last_remark = asdict(news)
        return replace(context, news=news)

    def _latest_news(self, player: Player) -> News | None:
        for event in feelings.notable_events(player):
            streak, length = self._feelings.streak_extended_by(event.effective_type)
            if length >= feelings.LONG_RUN:
                return News(_STREAK_NEWS[streak], length, str(event.pk))
            if event.emotion == "amazed":
                return News(NewsKind.TRIUMPH, 1, str(event.pk))
        return None


def with_voice(reading: Reading, arousal: float | None) -> Reading:
    """A voice scales a line's intensity as it does an event's."""
    return replace(reading, intensity=scaled_by_voice(reading.intensity, arousal))
