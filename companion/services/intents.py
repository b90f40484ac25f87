"""What a player's line is doing. Care is decided first, and alike for every character."""

from collections.abc import Sequence
from datetime import datetime

from agl.text.line import Line
from companion import resources
from companion.domain.intent_choice import Preceding, intent_of
from companion.domain.intents import Intent
from companion.domain.reading import Reading
from companion.domain.turns import SESSION_GAP, Turn
from companion.reader import care, intents


def find_intent(line: Line, reading: Reading, preceding: Preceding | None = None) -> Intent:
    if needed := care.intent_of(line, reading):
        return needed
    is_question = resources.memory_parser().ends_in_question(line.original)
    return intent_of(line, reading, intents.classify, is_question, preceding or Preceding())


def preceding_lines(earlier: Sequence[Turn], now: datetime) -> Preceding:
    last = {turn.is_players: turn.text for turn in earlier[-2:] if now - turn.at <= SESSION_GAP}
    return Preceding(hers=last.get(False, ""), theirs=last.get(True, ""))


def warm_up() -> None:
    find_intent(Line.of("hello"), Reading("en"))
