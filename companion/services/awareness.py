"""What a character knows of the game, from the emotion app."""

from agl.core.models import Game, Player
from agl.core.names import fold
from companion.domain.scene import Mood, News, NewsKind
from emotion import defaults
from emotion.domain.rulebook import NEUTRAL
from emotion.domain.streaks import LOST, WON
from emotion.models import Event
from emotion.services.feelings import LONG_RUN, Feelings, feelings_of, notable_events
from emotion.services.rulebooks import rulebook_of

EMOTIONS = tuple(defaults.table("emotions"))


def action_for(game: Game, emotion: str) -> str:
    return rulebook_of(game).action(emotion)


def look(game: Game, player: Player, last_remark: News | None) -> tuple[Mood | None, News | None]:
    """The player's mood, and the latest thing worth a remark that has not had one."""
    feelings = feelings_of(game, player)
    now = feelings.mood
    mood = Mood(now["emotion"], now["intensity"], now["valence"])
    happenings = (_news(event, feelings) for event in notable_events(player))
    news = next(filter(None, happenings), None)
    return (
        mood if mood.emotion != NEUTRAL else None,
        news if news and news.is_fresh_after(last_remark) else None,
    )


def _news(event: Event, feelings: Feelings) -> News | None:
    runs = [
        (NewsKind.DEATH_STREAK, frozenset({"player.death"}), feelings.deaths_in_a_row),
        (NewsKind.LOSS_STREAK, LOST, feelings.losses_in_a_row),
        (NewsKind.WIN_STREAK, WON, feelings.wins_in_a_row),
    ]
    for kind, types, length in runs:
        if fold(event.type) in types and length >= LONG_RUN:
            return News(kind, length, str(event.pk))
    return News(NewsKind.TRIUMPH, 1, str(event.pk)) if event.emotion == "amazed" else None
