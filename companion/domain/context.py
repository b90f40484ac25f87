"""Everything that a reply depends on, for templates and prompts alike."""

from dataclasses import dataclass
from enum import StrEnum

from companion.domain.affection import Stage
from companion.domain.intents import Intent
from companion.domain.languages import language_written
from companion.domain.loops import Intervention, LoopOutcome, LoopReport
from companion.domain.memory.briefing import MemoryBriefing
from companion.domain.memory.questions import Recollection
from companion.domain.reading import Speaker
from companion.domain.turns import Turn, current_session, said_by

AFTERCARE_LINES = 3
STREAK_STEP = 3

_SMALL_TALK = {
    Intent.CHAT,
    Intent.UNCLEAR,
    Intent.ACKNOWLEDGEMENT,
    Intent.LAUGHTER,
    Intent.CONSENT,
    Intent.REFUSAL,
    Intent.TOPIC_CHANGE,
    Intent.THAT_EVENT,
    Intent.AGREEMENT,
    Intent.NEVER_MIND,
    Intent.GREETING,
    Intent.HOMECOMING,
    Intent.ATTENTION,
}
_OPEN_TO_BAD_NEWS = _SMALL_TALK | {
    Intent.HOW_ARE_YOU,
    Intent.BAD_DAY,
    Intent.UNHAPPY,
    Intent.ANNOYED,
    Intent.GRUMBLE,
    Intent.TIRED,
    Intent.ADVICE,
}
_OPEN_TO_GOOD_NEWS = _SMALL_TALK | {
    Intent.HOW_ARE_YOU,
    Intent.DOING_FINE,
    Intent.GOOD_NEWS,
    Intent.PLEASED,
}
_OPEN_TO_FOLLOW_UP = {
    Intent.GREETING,
    Intent.HOMECOMING,
    Intent.DOING_FINE,
    Intent.ACKNOWLEDGEMENT,
    Intent.BORED,
    Intent.TOPIC_CHANGE,
}


class NewsKind(StrEnum):
    DEATH_STREAK = "death_streak"
    LOSS_STREAK = "loss_streak"
    WIN_STREAK = "win_streak"
    TRIUMPH = "triumph"


@dataclass(frozen=True)
class News:
    """Something in the game that is worth one remark."""

    kind: NewsKind
    count: int = 1
    event_id: str = ""  # sorts by time

    def is_fresh_after(self, remarked: "News | None") -> bool:
        """A streak that has only grown a little since she spoke of it is the same news."""
        if remarked is None:
            return True
        is_same_streak = (
            self.kind == remarked.kind and 0 < self.count - remarked.count < STREAK_STEP
        )
        return self.event_id > remarked.event_id and not is_same_streak

    def suits(self, intent: Intent) -> bool:
        is_bad = self.kind in (NewsKind.DEATH_STREAK, NewsKind.LOSS_STREAK)
        return intent in (_OPEN_TO_BAD_NEWS if is_bad else _OPEN_TO_GOOD_NEWS)


@dataclass(frozen=True)
class MoodContext:
    emotion: str
    intensity: float
    valence: float


@dataclass(frozen=True)
class RecentEvent:
    """The game event that "did you see that?" would be about."""

    description: str
    emotion: str
    recap: str  # her answer to that question


@dataclass(frozen=True)
class ReplyContext:
    turn: Turn
    earlier: tuple[Turn, ...]
    stage: Stage
    language: str  # of her templates
    loop: LoopReport
    topic: str | None = None
    mood: MoodContext | None = None
    news: News | None = None  # only on the turn on which she is to remark on it
    scene: str = ""  # the game's own words for where they are
    event: RecentEvent | None = None
    briefing: MemoryBriefing | None = None  # only when a prompt is to be built
    recollection: Recollection | None = None  # her answer, if the line asks what she remembers
    new_name: str = ""  # the player's, if this line gives it
    past_event: str = ""  # such as "exam", on the turn on which she is to ask how it went

    @property
    def intervention(self) -> Intervention | None:
        loop = self.loop
        return Intervention(loop.suggested_intervention) if loop.loop_detected else None

    @property
    def has_left_loop(self) -> bool:
        return self.loop.outcome not in (None, LoopOutcome.PLAYER_LEFT)

    @property
    def player_language(self) -> str:
        """The ISO 639-1 code of the player's latest line that shows one."""
        lines = reversed(said_by(Speaker.PLAYER, [*self.earlier, self.turn]))
        written = (language_written(line.text, line.reading) for line in lines)
        return next(filter(None, written), self.language)

    @property
    def follows_crisis(self) -> bool:
        return any(turn.reading.is_crisis for turn in self._said_this_session[-AFTERCARE_LINES:])

    @property
    def had_crisis(self) -> bool:
        return any(turn.reading.is_crisis for turn in self._said_this_session)

    @property
    def _said_this_session(self) -> list[Turn]:
        return said_by(Speaker.PLAYER, current_session([*self.earlier, self.turn])[:-1])

    @property
    def is_open_to_news(self) -> bool:
        """Whether she could bring up a game event now."""
        return (
            self.turn.is_players
            and self.turn.intent in _OPEN_TO_BAD_NEWS | _OPEN_TO_GOOD_NEWS
            and self.topic is None
            and self.intervention in (None, Intervention.OFFER_SUPPORT)
            and not self.follows_crisis
            and not (self.event and self.turn.intent is Intent.THAT_EVENT)
        )

    @property
    def is_open_to_follow_up(self) -> bool:
        """Whether she could ask now how something went."""
        is_free = not (self.news or self.intervention or self.follows_crisis)
        return self.turn.is_players and self.turn.intent in _OPEN_TO_FOLLOW_UP and is_free
