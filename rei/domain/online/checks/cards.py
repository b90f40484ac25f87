"""Cards in any notation: each must be in view, and in the place that the line gives it."""

import re
from collections import Counter
from collections.abc import Iterator

from rei.domain.cards import Card, Cards
from rei.domain.online.checks.lexicon import CheckLexicon, Mention, masked
from rei.domain.online.checks.numerals import value_of
from rei.domain.online.evidence import ReplyEvidence
from rei.domain.online.faults import Fault, FaultReason

_NOTATIONS = ("card_in_words", "card_with_symbol", "card_symbol_first", "card_suit_last")
_CODE = re.compile(r"(10|[2-9TJQKA])([cdhs])", re.IGNORECASE)
_RANK_WORD = re.compile(r"10|[a-z]+|\d")
_PLAYING_CARD = re.compile("[\U0001f0a1-\U0001f0de]")
_FIRST_PLAYING_CARD = 0x1F0A0
_RANKS_IN_UNICODE = {1: 14, 12: 0, 13: 12, 14: 13}  # it has a knight between jack and queen


def check_cards(
    text: str, evidence: ReplyEvidence, lexicon: CheckLexicon
) -> tuple[list[Fault], str]:
    """The faults, and the text without its cards."""
    faults, rest = [], text
    for found, cards in _exact_cards(text, lexicon):
        if found[0] != rest[found.start() : found.end()]:
            continue
        mention = lexicon.around(rest, found)
        if lexicon["rank_plural_code"].fullmatch(found[0]) and mention.follows("several_of"):
            continue  # "pocket 9s" are nines, not the nine of spades
        if not set(cards) <= set(_place(mention, evidence)):
            faults.append(Fault(FaultReason.CARD, found[0]))
        rest = masked(rest, found)
    for found in lexicon["suit_count"].finditer(rest):
        if not _suits_add_up(found, lexicon.around(rest, found), evidence):
            faults.append(Fault(FaultReason.CARD, found[0]))
    for name in ("ranks_together", "rank_alone"):
        for found in lexicon[name].finditer(rest):
            if not _ranks_are_in_view(lexicon.around(rest, found), evidence):
                faults.append(Fault(FaultReason.CARD, found[0]))
            rest = masked(rest, found)
    return faults, rest


def _exact_cards(text: str, lexicon: CheckLexicon) -> Iterator[tuple[re.Match[str], list[Card]]]:
    for notation in _NOTATIONS:
        for found in lexicon[notation].finditer(text):
            suit = lexicon.suits[found["suit"].lower().removesuffix("s")]
            yield found, [Card(lexicon.ranks[found["rank"].lower()], suit)]
    for found in lexicon["card_codes"].finditer(text):
        if not lexicon["word_like_a_card"].match(text, found.start()):
            yield found, [Card.parse(code[0]) for code in _CODE.finditer(found[0])]
    for found in _PLAYING_CARD.finditer(text):
        row, rank = divmod(ord(found[0]) - _FIRST_PLAYING_CARD, 16)
        yield found, [Card(_RANKS_IN_UNICODE.get(rank, rank), "shdc"[row])]


def _place(mention: Mention, evidence: ReplyEvidence) -> Cards:
    if mention.follows("in_hand"):
        return evidence.hole
    if mention.follows("on_board") or mention.precedes("on_board_after"):
        return evidence.board
    if mention.follows("in_rivals_hand"):
        return sum(evidence.shown, ())
    return evidence.cards


def _suits_add_up(found: re.Match[str], mention: Mention, evidence: ReplyEvidence) -> bool:
    """`three hearts`: so many are in the hand, on the board at some street, or in both."""
    if mention.is_denied or (mention.is_supposed and not mention.is_owned):
        return True
    lexicon, hole, board = mention.lexicon, evidence.hole, evidence.board
    streets = [board[:3], board[:4], board]
    places = [hole, *streets, *(hole + street for street in streets), *evidence.shown]
    if _place(mention, evidence) == board:
        places = streets
    suit, count = lexicon.suits[found["suit"].lower()], value_of(found["count"], lexicon.numerals)
    return any(sum(card.suit == suit for card in place) == count for place in places)


def _ranks_are_in_view(mention: Mention, evidence: ReplyEvidence) -> bool:
    """`AK`, `pocket kings`, `the queen`. A line may wonder about ranks that it cannot see."""
    lexicon = mention.lexicon
    if mention.is_denied or (mention.is_supposed and not mention.is_owned):
        return True
    wanted = Counter(_ranks(lexicon["rank_suffix"].sub("", mention.words).lower(), lexicon))
    several = mention.follows("several_of") or lexicon["rank_plural"].fullmatch(mention.words)
    if several and wanted.total() == 1:
        wanted += wanted
    if mention.follows("in_pocket") or (wanted.total() == 2 and not several):
        own, theirs = [evidence.hole], list(evidence.shown)
    else:
        own = [evidence.hole + evidence.board]
        theirs = [cards + evidence.board for cards in evidence.shown]
    if mention.follows("on_board") or mention.precedes("on_board_after"):
        places = [evidence.board]
    elif mention.follows("in_rivals_hand"):
        places = theirs
    elif mention.follows("in_hand"):
        may_play_the_board = len(evidence.board) >= 5 and mention.precedes("high_after")
        places = own if several or may_play_the_board else [evidence.hole]
    else:
        places = [*own, *theirs, evidence.board]
    return any(wanted <= Counter(card.rank for card in place) for place in places)


def _ranks(words: str, lexicon: CheckLexicon) -> Iterator[int]:
    for word in _RANK_WORD.findall(words):
        ranks = [word] if word in lexicon.ranks else word  # or a run of letters, as in "akq"
        yield from (lexicon.ranks[rank] for rank in ranks if rank in lexicon.ranks)
