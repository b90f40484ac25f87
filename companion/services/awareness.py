"""What a character knows of a player's game, from the emotion app."""

from dataclasses import asdict, replace

from django.utils import timezone

from agl.core.models import Game, Player
from agl.core.names import normalize_key
from companion.domain.context import News, NewsKind, PlayerMood, ReplyContext
from companion.domain.remarks import is_open_to_news, suits
from companion.models import Conversation
from emotion import defaults
from emotion.domain.rulebook import NEUTRAL
from emotion.domain.streaks import DEATHS, LOSSES, LOST, WINS, WON, Streak
from emotion.models import Event
from emotion.services import states
from emotion.services.feelings import LONG_RUN, notable_events
from emotion.services.rulebooks import rulebook_of

EMOTIONS = tuple(defaults.table("emotions"))

_RUNS = [
    (NewsKind.DEATH_STREAK, frozenset({"player.death"}), DEATHS),
    (NewsKind.LOSS_STREAK, LOST, LOSSES),
    (NewsKind.WIN_STREAK, WON, WINS),
]


class Awareness:
    def __init__(self, game: Game, player_pk: int) -> None:
        self._book = rulebook_of(game)
        self._state = states.load(game, self._book, [player_pk])[player_pk]

    @property
    def mood(self) -> PlayerMood | None:
        now = self._state.mood_at(timezone.now().timestamp())
        mood = PlayerMood(now["emotion"], now["intensity"], now["valence"])
        return mood if mood.emotion != NEUTRAL else None

    def action_for(self, emotion: str) -> str:
        """The animation, by the name that the game and the player's profiles give it."""
        return self._book.action(emotion, self._state.profiles)

    def with_news(
        self, context: ReplyContext, player: Player, conversation: Conversation
    ) -> ReplyContext:
        """Add the latest happening that she should now remark on, and note it as used."""
        has_played = self._state.mood.felt_at > 0
        if not (has_played and is_open_to_news(context)):
            return context
        news = next(filter(None, map(self._news, notable_events(player))), None)
        remarked = News(**conversation.last_remark) if conversation.last_remark else None
        if not (news and news.is_fresh_after(remarked) and suits(news, context.turn.intent)):
            return context
        conversation.last_remark = asdict(news)
        return replace(context, news=news)

    def _news(self, event: Event) -> News | None:
        for kind, types, key in _RUNS:
            length = self._state.streaks.get(key, Streak()).length
            if normalize_key(event.type) in types and length >= LONG_RUN:
                return News(kind, length, str(event.pk))
        return News(NewsKind.TRIUMPH, 1, str(event.pk)) if event.emotion == "amazed" else None
