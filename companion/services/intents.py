"""What a player's line is doing. Care is decided first, and alike for every character."""

from agl.text.line import Line
from companion import resources
from companion.domain.intents import Intent, intent_of
from companion.domain.reading import Reading
from companion.reader import care


def find_intent(line: Line, reading: Reading) -> Intent:
    return care.intent_of(line, reading) or intent_of(line, reading, resources.cues())


def warm_up() -> None:
    find_intent(Line.of("hello"), Reading("en"))
