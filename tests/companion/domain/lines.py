"""Lines with readings fixed in advance, so that the rules are tested apart from the reader."""

from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta

from companion.domain.intents import Intent
from companion.domain.reading import (
    Farewell,
    FarewellType,
    Polarity,
    Reading,
    Sentiment,
    Speaker,
    Target,
    Tsundere,
)
from companion.domain.relationship import Relationship, advance
from companion.domain.turns import Turn

NOON = datetime(2030, 1, 1, 12, tzinfo=UTC)


def line(text, score=0.0, intent=Intent.CHAT, *, speaker=Speaker.PLAYER, **reading):
    label = Polarity.POSITIVE if score > 0 else Polarity.NEGATIVE if score else Polarity.NEUTRAL
    felt = Sentiment(label, score)
    fields = {"sentiment": felt, "adjusted_sentiment": felt, "intensity": abs(score)} | reading
    return Turn(0, NOON, speaker, text, Reading("en", **fields), intent)


def kind(text="you are wonderful", score=0.9):
    return line(text, score, Intent.PRAISE, target=Target.CHARACTER)


def insult(text="you are garbage", score=-0.9):
    return line(text, score, Intent.INSULT, target=Target.CHARACTER, is_abusive=True)


def complaint(text="you are no fun"):
    return line(text, -0.6, Intent.CRITICISM, target=Target.CHARACTER)


def bad_day(text="work was awful"):
    return line(text, -0.8, Intent.BAD_DAY)


def teasing(text="not that I like you"):
    tsundere = Tsundere(is_tsundere=True, affection_adjustment=2)
    return line(text, -0.5, Intent.TSUNDERE, target=Target.CHARACTER, tsundere=tsundere)


def goodbye(text="bye now"):
    farewell = Farewell(True, FarewellType.GENUINE, is_conversation_ending=True)
    return line(text, -0.3, Intent.GOODBYE, target=Target.CHARACTER, farewell=farewell)


def hers(text, score=0.0):
    return line(text, score, speaker=Speaker.CHARACTER)


def her_exit(text="じゃあな！"):
    return line(text, speaker=Speaker.CHARACTER, farewell=Farewell(True, FarewellType.TSUNDERE))


SMALL_TALK = [
    line("I went to the library"),
    line("my bicycle needs new brakes"),
    line("there is a festival on Sunday"),
    line("we painted our kitchen green"),
    line("a parcel came for next door"),
    line("do owls migrate"),
    line("the bus took another route"),
    line("I might learn chess"),
]


@dataclass
class Talk:
    state: Relationship = field(default_factory=Relationship)
    turns: list = field(default_factory=list)
    now: datetime = NOON

    def say(self, *lines):
        for turn in lines:
            self.now += timedelta(seconds=5)
            turn = replace(turn, position=len(self.turns) + 1, at=self.now)
            step = advance(self.state, self.turns[-24:], turn)
            self.state = step.after
            self.turns.append(step.turn)
        return step
