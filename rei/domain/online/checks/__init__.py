"""Reads a line as a player would, and finds whatever in it the facts do not support."""

from rei.domain.narration.bank import Locale
from rei.domain.online.checks.cards import check_cards
from rei.domain.online.checks.coaching import check_coaching
from rei.domain.online.checks.figures import check_figures
from rei.domain.online.checks.hands import check_hands
from rei.domain.online.checks.lexicon import CheckLexicon
from rei.domain.online.checks.tone import check_tone
from rei.domain.online.evidence import ReplyEvidence
from rei.domain.online.faults import Fault


def faults_in(line: str, evidence: ReplyEvidence, lexicon: CheckLexicon) -> list[Fault]:
    """The gravest first. Both languages are always read, since a line can mix them."""
    text = lexicon.normalise(line)
    card_faults, without_cards = check_cards(text, evidence, lexicon)
    return [
        *check_tone(text, lexicon, is_live=evidence.is_live),
        *card_faults,
        *check_hands(without_cards, evidence, lexicon),
        *check_figures(without_cards, evidence, lexicon),
        *check_coaching(text, evidence, lexicon),
    ]


def is_written_in(locale: Locale, line: str, lexicon: CheckLexicon) -> bool:
    """Chinese may borrow poker's English terms, but no line is a sentence of another language."""
    if lexicon["other_script"].search(line):
        return False
    if lexicon["chinese"].search(line):
        return locale is Locale.ZH and not lexicon["english_sentence"].search(line)
    return locale is Locale.EN or not lexicon["english_phrase"].search(line)
