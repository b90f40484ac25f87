"""What REI never says: promises, talk of real money, and what to do in a live hand."""

from collections.abc import Iterator

from rei.domain.online.checks.lexicon import MASK, CheckLexicon, Mention
from rei.domain.online.faults import Fault, FaultReason


def check_tone(text: str, lexicon: CheckLexicon, *, is_live: bool) -> list[Fault]:
    faults = [Fault(FaultReason.GUARANTEE, words) for words in _promises(text, lexicon)]
    faults += [Fault(FaultReason.REAL_MONEY, found[0]) for found in lexicon["money"].finditer(text)]
    if is_live:
        faults += [Fault(FaultReason.LIVE_ADVICE, words) for words in _advice(text, lexicon)]
    return faults


def _promises(text: str, lexicon: CheckLexicon) -> Iterator[str]:
    for sentence in lexicon["sentence_break"].split(text):
        kinds = ["guarantee"] if lexicon["hedge"].search(sentence) else ["guarantee", "forecast"]
        for found in (found for kind in kinds for found in lexicon[kind].finditer(sentence)):
            if not lexicon.around(sentence, found).follows("disclaimer"):
                yield found[0]


def _advice(text: str, lexicon: CheckLexicon) -> Iterator[str]:
    """There are more ways to advise an action than to report one, so it must be seen reported."""
    text = lexicon["not_an_action"].sub(lambda found: MASK * len(found[0]), text)
    for clause in map(str.strip, lexicon["clause_break"].split(text)):
        for found in lexicon["advice"].finditer(clause):
            if not lexicon.around(clause, found).follows("rival_acts"):
                yield found[0]
        for found in lexicon["action"].finditer(clause):
            if not _is_reported(lexicon.around(clause, found)):
                yield found[0]


def _is_reported(action: Mention) -> bool:
    if action.follows("rival_acts"):
        return True
    if not action.lexicon["open_choice"].search(action.before + action.words):
        return action.follows("reporting") or action.precedes("reporting_after")
    if action.follows("praise") or action.precedes("praise_after"):
        return False
    return action.follows("pricing") or action.precedes("reporting_after")
