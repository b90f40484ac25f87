"""Figures, cards and names as they read inside a line."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from rei.domain.cards import Cards
from rei.domain.facts.holding import Holding, Made
from rei.domain.facts.ranking import Category, category_of, leading_rank
from rei.domain.facts.seating import position_of
from rei.domain.facts.spot import Move, Spot
from rei.domain.hand import ActionType
from rei.domain.money import Chips, format_chips
from rei.domain.narration.bank import SLOT

MAX_NAME = 16

_HAN = "\u3000-\u303f\u4e00-\u9fff\uff00-\uffef"
_SPACE_BETWEEN_HAN = re.compile(f"(?<=[{_HAN}]) +(?=[{_HAN}])|(?<=[，。：；、]) +")

_HAN_BESIDE_LATIN = re.compile("[\u4e00-\u9fff][0-9A-Za-z]|[0-9A-Za-z][\u4e00-\u9fff]")

Slots = Mapping[str, str | None]


class PlayerName(str):
    """A player's own spelling, which is never capitalised."""


def fill(template: str, slots: Slots) -> str:
    """`{made}` is the slot's value, and `{Made}` the same at the start of a sentence."""

    def value(match: re.Match[str]) -> str:
        text = slots[match[1].lower()] or ""
        starts_sentence = match[1][0].isupper() and not isinstance(text, PlayerName)
        if starts_sentence:
            return text[:1].upper() + text[1:]
        before, after = template[: match.start()][-1:], template[match.end() :][:1]
        return _gap(before, text[:1]) + text + _gap(text[-1:], after)

    return SLOT.sub(value, template)


def _gap(left: str, right: str) -> str:
    return " " if _HAN_BESIDE_LATIN.fullmatch(left + right) else ""


def tidy(line: str) -> str:
    """Chinese sets figures and Latin names off with spaces, but not its own words."""
    return _SPACE_BETWEEN_HAN.sub("", line)


def printable(text: str) -> str:
    """On one line, without control characters that a terminal or a page would obey."""
    return " ".join("".join(c if c.isprintable() else " " for c in text).split())


def chips(amount: Chips | None) -> str | None:
    return None if amount is None else format_chips(amount)


def percent(share: float | None) -> str | None:
    """Rounding never turns a chance into a certainty."""
    if share is None:
        return None
    whole = int(share * 100 + 0.5)
    if whole == 100 and share < 1:
        return "99%"
    return "<1%" if whole == 0 and share > 0 else f"{whole}%"


def figure(value: float | Chips | None) -> str | None:
    if value is None:
        return None
    if 0 < value < 0.05:
        return "<0.1"
    if value < 10 and value * 4 % 1 == 0:
        return f"{float(value):g}"  # An open to 2.25 big blinds is not one to 2.2.
    return f"{value:,.0f}" if value >= 10 else f"{value:.1f}".removesuffix(".0")


def cards(held: Cards) -> str | None:
    return " ".join(card.face for card in held) or None


def hole_cards(held: Cards) -> str | None:
    return cards(tuple(sorted(held, reverse=True)))


@dataclass(frozen=True, slots=True)
class Vocabulary:
    words: Mapping[str, str]

    def term(self, group: str, key: object, **slots: str | None) -> str | None:
        if key is None or None in slots.values():
            return None
        return fill(self.words[f"{group}.{key}"], slots)

    def count(self, noun: str, number: int | None) -> str | None:
        if number is None:
            return None
        return self.term(noun, "one" if number == 1 else "many", n=f"{number:,}")

    def in_blinds(self, spot: Spot, amount: Chips | None) -> str | None:
        return self.blinds(amount / spot.table.bb) if amount and spot.table.bb else None

    def blinds(self, number: float | Chips | None) -> str | None:
        blinds = figure(number)
        return self.term("blinds", "one" if blinds == "1" else "many", n=blinds)

    def who(self, spot: Spot, chair: int | None) -> str | None:
        """By name, else by position, else as "your opponent"."""
        if chair is not None and spot.hero and chair == spot.hero.chair:
            return self.words["who.hero"]
        name = printable(spot.player(chair).name or "") if chair is not None else ""
        if name:
            return PlayerName(
                name if len(name) <= MAX_NAME else name[: MAX_NAME - 1].rstrip() + "…"
            )
        position = None if chair is None else position_of(spot, chair)
        heads_up = spot.contender and spot.players_active == 2
        is_out = any(m.chair == chair and m.type is ActionType.FOLD for m in spot.moves)
        stranger = "who.only_opponent" if heads_up and not is_out else "who.opponent"
        return self.term("player", position) or self.words[stranger]

    def made(self, hole: Cards, holding: Holding) -> str | None:
        if holding.made is Made.BOARD:
            return None  # The lines for a hand do not fit one that everybody has.
        is_kicker = (
            holding.category is Category.FOUR_OF_A_KIND and holding.made is not Made.FOUR_OF_A_KIND
        )
        return self.term(
            "made", "kicker" if is_kicker else holding.made, rank=self.term("rank", max(hole).rank)
        )

    def shown(self, hole: Cards, board: Cards) -> str | None:
        """A hand as it is announced at a showdown."""
        if not hole or len(board) < 5:
            return None
        rank = leading_rank(hole + board)
        names = {"rank": self.term("rank", rank), "ranks": self.term("ranks", rank)}
        return self.term("category", category_of(hole + board), **names)

    def draw(self, holding: Holding) -> str | None:
        if len(holding.draws) > 1:
            return self.term("draw", "combo")
        return self.term("draw", next(iter(holding.draws), None))

    def action(self, move: Move, form: str) -> str | None:
        """`form` is `verb` (raise to 300), `verbs` (raises to 300) or `noun` (raise to 300)."""
        kind = "ALLIN" if move.all_in and move.type is not ActionType.CALL else move.type
        amount = move.added if move.type is ActionType.CALL else move.amount_to
        if amount and move.type not in (ActionType.CHECK, ActionType.FOLD):
            return self.term(form, f"{kind}_sized", amount=chips(amount))
        return self.term(form, kind)
