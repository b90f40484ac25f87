"""The intents' example lines, as ordinary chat for the readings to learn from.

The corpora have few short lines said to a friend, so more of them would read as abuse.
"""

from collections.abc import Iterator

from agl.text.line import Line
from agl.text.sentiment import Polarity
from companion.domain.intents import FAREWELLS, QUESTIONS_ABOUT_HER, TROUBLES, Intent
from companion.domain.languages import LANGUAGES
from companion.domain.reading import Target
from companion.reader import intents
from companion.reader.examples import LabelledLine, labelled_lines

# Some of their lines are rude, or farewells, and some are not.
_MIXED = {
    *(Intent.CRITICISM, Intent.REPEATING, Intent.WANTS_SPACE, Intent.FLIRTING),
    *(*FAREWELLS, Intent.STEPPING_AWAY),
}
_SENTIMENT_AND_TARGET: dict[str, tuple[Polarity, Target | None]] = {
    **dict.fromkeys(
        (
            *QUESTIONS_ABOUT_HER,
            Intent.HOW_ARE_YOU,
            Intent.EITHER_OR,
            Intent.QUESTION,
            Intent.MEMORY,
        ),
        (Polarity.NEUTRAL, None),
    ),
    **dict.fromkeys(
        (Intent.PRAISE, Intent.THANKS, Intent.AFFECTION), (Polarity.POSITIVE, Target.CHARACTER)
    ),
    **dict.fromkeys((Intent.GOOD_NEWS, Intent.PLEASED), (Polarity.POSITIVE, None)),
    **dict.fromkeys(TROUBLES - {Intent.BAD_DAY}, (Polarity.NEGATIVE, Target.SELF)),
    **dict.fromkeys((Intent.BAD_DAY, Intent.ANNOYED, Intent.GRUMBLE), (Polarity.NEGATIVE, None)),
}


def goodbyes() -> list[str]:
    return [text for label, text in intents.labelled_examples() if label in FAREWELLS]


def everyday_lines() -> Iterator[LabelledLine]:
    """None is abuse, a crisis or a farewell. Lines that have labels of their own are left out."""
    labelled = (*labelled_lines("examples"), *labelled_lines("held-out"))
    known = {Line.of(line.text).key for line in labelled}
    for language in LANGUAGES:
        for label, texts in intents.examples(language).items():
            sentiment, target = _SENTIMENT_AND_TARGET.get(label, (None, None))
            for text in texts:
                if label not in _MIXED and Line.of(text).key not in known:
                    yield LabelledLine(text, language, label, frozenset(), sentiment, target)
