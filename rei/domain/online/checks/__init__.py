"""Reads a line as a player would, and finds whatever in it the facts do not support."""

from rei.domain.online.checks.cards import check_cards
from rei.domain.online.checks.figures import check_figures
from rei.domain.online.checks.hands import check_hands
from rei.domain.online.checks.lexicon import Lexicon
from rei.domain.online.checks.tone import check_tone
from rei.domain.online.evidence import Evidence
from rei.domain.online.faults import Fault


def faults_in(line: str, evidence: Evidence, lexicon: Lexicon) -> list[Fault]:
    """The gravest first. Both languages are always read, since a line can mix them."""
    text = lexicon.normalise(line)
    card_faults, without_cards = check_cards(text, evidence, lexicon)
    return [
        *check_tone(text, lexicon, is_live=evidence.is_live),
        *card_faults,
        *check_hands(without_cards, evidence, lexicon),
        *check_figures(without_cards, evidence, lexicon),
    ]


def is_readable(text: str, lexicon: Lexicon) -> bool:
    """A line in a script that the patterns do not know would pass them whatever it said."""
    return not lexicon["other_script"].search(text)
