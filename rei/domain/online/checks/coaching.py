"""Advice, praise and blame, which may not go against the recommendation."""

from collections.abc import Iterator

from rei.domain.online.checks.lexicon import CheckLexicon, Mention
from rei.domain.online.evidence import ReplyEvidence
from rei.domain.online.faults import Fault, FaultReason

_PATTERNS = {"FOLD": "to_fold", "CHECK": "to_check", "CALL": "to_call", "BET": "to_bet"}


def check_coaching(text: str, evidence: ReplyEvidence, lexicon: CheckLexicon) -> list[Fault]:
    faults = []
    for manner, actions in (("endorsing", evidence.unplayable), ("blaming", evidence.blameless)):
        for action in actions:
            for mention in _mentions(text, _PATTERNS[action], lexicon):
                if mention.follows(manner) or mention.precedes(f"{manner}_after"):
                    words = mention.before + mention.words + mention.after
                    faults.append(Fault(FaultReason.ADVICE, words.strip()))
    return faults


def _mentions(text: str, pattern: str, lexicon: CheckLexicon) -> Iterator[Mention]:
    """Of the hero taking this action in this spot."""
    for found in lexicon[pattern].finditer(text):
        mention = lexicon.around(text, found)
        is_elsewhere = lexicon["another_spot"].search(mention.lead + mention.after)
        if not (is_elsewhere or mention.follows("rival_acts")):
            yield mention
