"""What REI never says: promises, talk of real money, and what to do in a live hand."""

from rei.domain.online.checks.lexicon import Lexicon
from rei.domain.online.faults import Fault, Reason


def check_tone(text: str, lexicon: Lexicon, *, is_live: bool) -> list[Fault]:
    faults = [
        Fault(Reason.GUARANTEE, found[0])
        for found in lexicon["guarantee"].finditer(text)
        if not lexicon.around(text, found).follows("disclaimer")
    ]
    faults += [Fault(Reason.REAL_MONEY, found[0]) for found in lexicon["money"].finditer(text)]
    if is_live:
        faults += [
            Fault(Reason.LIVE_ADVICE, found[0])
            for clause in lexicon["clause_break"].split(text)
            for found in lexicon["advice"].finditer(clause.strip())
        ]
    return faults
