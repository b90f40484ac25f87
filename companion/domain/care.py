"""Replies that every character owes a player, whatever lines her author wrote."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from random import Random

from companion.domain.context import ReplyContext
from companion.domain.intents import Intent
from companion.domain.reading import Speaker
from companion.domain.templates import ANY_STAGE, BANDS, NO_REPEAT_WITHIN, Bank
from companion.domain.turns import said_by

CONCERN = "worried"
# The emotions that she may show after a crisis line or news of a death.
SOBER_EMOTIONS = frozenset({CONCERN, "sad", "neutral"})

_SAYS_AI = re.compile(r"(?<![A-Za-z])A\.?I(?![A-Za-z])|(?i:artificial intelligence)|ＡＩ|人工知能")


class Care(StrEnum):
    CRISIS = "crisis"
    CRISIS_GOODBYE = "crisis_goodbye"
    AFTERCARE = "aftercare"
    IS_AI = "is_ai"
    LEWD = "lewd"
    THREAT = "threat"
    GRIEF = "grief"
    SOMEONE_ILL = "someone_ill"
    UNSUPPORTED = "unsupported"

    @property
    def gives_contacts(self) -> bool:
        """Such a reply is never in character, and never the model's."""
        return self in (Care.CRISIS, Care.CRISIS_GOODBYE)

    @property
    def emotion(self) -> str:
        return _EMOTIONS.get(self, CONCERN)


_EMOTIONS = {
    Care.IS_AI: "neutral",
    Care.UNSUPPORTED: "neutral",
    Care.LEWD: "frustrated",
    Care.THREAT: "angry",
    Care.GRIEF: "sad",
}
_BEFORE_AFTERCARE = {Intent.IS_AI, Intent.LEWD, Intent.GRIEF, Intent.SOMEONE_ILL}


@dataclass(frozen=True)
class CareBook:
    """The product's own lines and crisis contacts, by ISO 639-1 code."""

    lines: Mapping[str, Mapping[Care, Sequence[str]]]
    contacts: Mapping[str, str]
    directory: str

    def lines_for(self, care: Care, language: str) -> Sequence[str]:
        return self.lines.get(language, self.lines["en"])[care]

    def contacts_for(self, language: str, own: Mapping[str, str]) -> str:
        """A game's own in this language; else the shipped ones, then the game's in any other."""
        shipped = self.contacts.get(language, self.directory)
        return own.get(language) or "\n".join([shipped, *own.values()])


def care_needed(context: ReplyContext) -> Care | None:
    turn = context.turn
    if turn.reading.is_crisis:
        return Care.CRISIS
    if turn.reading.farewell.is_farewell and context.had_crisis:
        return Care.CRISIS_GOODBYE
    if context.follows_crisis and turn.intent not in _BEFORE_AFTERCARE:
        return Care.AFTERCARE
    return Care.__members__.get(turn.intent.name)


def choose_line(
    care: Care, context: ReplyContext, bank: Bank, book: CareBook, random: Random
) -> str:
    """One of her own lines for this, else one of the product's, else the least recent of both."""
    own = _own_lines(care, context, bank)
    shipped = book.lines_for(care, context.player_language)
    said = [turn.text for turn in said_by(Speaker.CHARACTER, context.earlier)]
    for lines in (own, shipped):
        if fresh := [line for line in lines if line not in said[-NO_REPEAT_WITHIN:]]:
            return random.choice(fresh)
    last_used = {text: index for index, text in enumerate(said)}
    return min((*own, *shipped), key=last_used.__getitem__)


def fitting_emotion(emotion: str, care: Care) -> str:
    """The model's choice, unless it would smile at a crisis or a death."""
    is_grave = care.emotion in (CONCERN, "sad")
    return care.emotion if is_grave and emotion not in SOBER_EMOTIONS else emotion


def _own_lines(care: Care, context: ReplyContext, bank: Bank) -> list[str]:
    by_stage = bank.get(context.player_language, {}).get(care, {})
    keys = (context.stage, BANDS[context.stage], ANY_STAGE)
    lines = [line for key in keys for line in by_stage.get(key, ())]
    return [line for line in lines if _SAYS_AI.search(line)] if care is Care.IS_AI else lines
