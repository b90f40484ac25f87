"""Hand names and draws: each must be true of whoever it is given to, or possible if supposed."""

from rei.domain.online.checks.lexicon import CheckLexicon, Mention, masked
from rei.domain.online.evidence import ReplyEvidence
from rei.domain.online.faults import Fault, FaultReason
from rei.domain.online.hand_names import (
    DRAW_TO,
    FLUSH_DRAWS,
    STRAIGHT_DRAWS,
    HandName,
    HandNames,
)

# Words that are also used of hands in general, so they count only when given to someone.
_GENERAL = {HandName.DRAW, HandName.HIGH_CARD}
_DRAWS = FLUSH_DRAWS | STRAIGHT_DRAWS | {HandName.COMBO_DRAW}


def check_hands(text: str, evidence: ReplyEvidence, lexicon: CheckLexicon) -> list[Fault]:
    faults, unread = [], text
    for found in lexicon["not_a_hand"].finditer(text):
        unread = masked(unread, found)
    for name, pattern in lexicon.hands.items():
        for found in pattern.finditer(unread):
            if not _is_supported(name, lexicon.around(text, found), evidence):
                faults.append(Fault(FaultReason.HAND, found[0]))
            unread = masked(unread, found)
    for claim, may_be_true in (("won", evidence.may_have_won), ("lost", evidence.may_have_lost)):
        faults += [
            Fault(FaultReason.RESULT, found[0])
            for found in lexicon[f"hero_{claim}"].finditer(text)
            if not (may_be_true or lexicon.around(text, found).is_supposed)
        ]
    return faults


def _is_supported(name: HandName, mention: Mention, evidence: ReplyEvidence) -> bool:
    held = _held(mention, evidence)
    if mention.is_denied:
        if mention.follows("hero_lacks") and not mention.follows("condition"):
            return name not in evidence.held_throughout
        is_ruled_out = mention.precedes("ruled_out_after") and evidence.board
        return not (is_ruled_out and name in DRAW_TO and name in evidence.possible)
    is_rivals = mention.follows("rival")
    if name in DRAW_TO and mention.follows("drawing_to") and not is_rivals:
        return DRAW_TO[name] in held | evidence.held_earlier or name in held
    if mention.is_owned and not mention.precedes("yet_to_come"):
        return name in held
    if name in _GENERAL:
        return not mention.follows("rival_has") or mention.is_supposed or bool(evidence.shown)
    if mention.follows("hero_has"):  # "if you make your flush"
        return name in held or (DRAW_TO.get(name) in held if name in DRAW_TO else True)
    if mention.precedes("possible_now"):
        return name in evidence.possible
    if mention.is_supposed or mention.lexicon["plural"].search(mention.words):
        is_now = mention.follows("may_hold_now") and not mention.follows("condition")
        return name in held | (evidence.possible if is_now else evidence.possible_soon)
    if mention.follows("rival_has"):
        return name in evidence.shown_names
    if mention.precedes("yet_to_come") and DRAW_TO.get(name) in held:
        return True
    if mention.follows("board") or mention.precedes("board_after"):
        return name in held | evidence.board_names | (evidence.possible & {*_DRAWS, *DRAW_TO})
    return name in held | evidence.shown_names | evidence.board_names


def _held(mention: Mention, evidence: ReplyEvidence) -> HandNames:
    is_past = mention.lexicon["past"].search(mention.before + mention.after)
    return evidence.held | evidence.held_earlier if is_past else evidence.held
