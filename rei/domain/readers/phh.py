"""The Poker Hand History format: one hand as TOML (`.phh`), or several as its tables (`.phhs`)."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from typing import Any

from rei.domain.cards import Cards, parse_cards
from rei.domain.engine import play
from rei.domain.hand import (
    BOARD_SIZES,
    MAX_SEATS,
    Action,
    ActionType,
    HandError,
    HandSpec,
    Post,
    PostType,
    Seat,
    StatedNet,
    StatedResult,
    Table,
)
from rei.domain.money import CENT, ZERO, Chips, to_chips
from rei.domain.readers.records import (
    MAX_NAME_LENGTH,
    ReadHand,
    Rejection,
    Source,
    check_length,
)
from rei.domain.tape import Tape

_VARIANT_LINE = re.compile(r"""^[ \t]*["']?variant["']?[ \t]*=""", re.MULTILINE)
_TABLE_HEADER = re.compile(r"^[ \t]*\[([^\[\]\n,]{1,100})\][ \t]*(?:#.*)?$", re.MULTILINE)
# PHH does not state the rake, so a larger gap than this share of the pot is an error.
_MAX_RAKE = Decimal("0.2")
_MAX_DOTS = 200  # tomllib takes quadratic time and memory over a long dotted key
_PHASES = {size: phase for phase, size in BOARD_SIZES.items()}
_OTHER_VARIANTS = {
    "FT": "fixed-limit hold'em",
    "NS": "no-limit short-deck hold'em",
    "PO": "pot-limit Omaha",
    "FO/8": "fixed-limit Omaha hi-lo",
    "F7S": "seven-card stud",
    "F7S/8": "seven-card stud hi-lo",
    "FR": "razz",
    "N2L1D": "no-limit deuce-to-seven single draw",
    "F2L3D": "deuce-to-seven triple draw",
    "FB": "badugi",
}


def is_phh(text: str) -> bool:
    return _VARIANT_LINE.search(text) is not None


def read_phh(text: str) -> Iterator[ReadHand | Rejection]:
    for source_id, body in _split_hands(text):
        try:
            fields = _load(body)
            if isinstance(number := fields.get("hand"), int | str):
                source_id = _label(number)
            yield _read_hand(source_id, fields)
        except HandError as error:
            yield Rejection.of(source_id, error)


def _split_hands(text: str) -> Iterator[tuple[str, str]]:
    """Each hand is parsed alone, so that one broken table does not cost the file."""
    preamble, *rest = _TABLE_HEADER.split(text)
    for name, body in [("", preamble), *zip(rest[::2], rest[1::2], strict=True)]:
        starts = [match.start() for match in _VARIANT_LINE.finditer(body)]
        if starts or "actions" in body.partition("=")[2]:
            # Several variants under one header are `.phh` files joined end to end.
            for start, end in zip([0, *starts[1:]], [*starts[1:], None], strict=True):
                yield name.strip(" \"'"), body[start:end]


def _load(body: str) -> dict[str, Any]:
    check_length(body)
    if any(line.count(".") > _MAX_DOTS for line in body.split("\n")):
        raise HandError("malformed", f"No line of PHH has over {_MAX_DOTS} full stops.")
    try:
        return tomllib.loads(body, parse_float=Decimal)
    except (ValueError, ArithmeticError, RecursionError) as error:
        raise HandError("malformed", f"This is not valid PHH: {error}") from error


def _read_hand(source_id: str, fields: dict[str, Any]) -> ReadHand:
    if "variant" not in fields:
        raise HandError("malformed", "The hand names no variant.")
    if (variant := str(fields["variant"])[:20]) != "NT":
        game = f"{_OTHER_VARIANTS.get(variant, 'an unknown game')} ({variant})"
        raise HandError("unsupported_variant", f"This is {game}; only no-limit hold'em is read.")

    stacks = _amounts(fields, "starting_stacks")
    count = len(stacks)
    if not 2 <= count <= MAX_SEATS:
        raise HandError("invalid_seats", f"A hand needs 2 to {MAX_SEATS} players.")
    names = _list(fields, "players", count) if "players" in fields else [""] * count
    table, posts = _forced_bets(fields, stacks)
    record = _Record(stacks, posts)
    for line in _list(fields, "actions"):
        try:
            record.follow(str(line).partition("#")[0].split())
        except ValueError as error:
            raise HandError("malformed", f"Cannot read the action {line!r:.60}: {error}") from error

    # The format names no hero, but a hand that shows only one player's deal is that player's.
    hero = record.dealt[0] if len(record.dealt) == 1 else None
    # PHH lists players from the button's left, so their order serves as their chairs.
    seats = tuple(
        Seat(
            chair,
            _label(names[chair]) or f"p{chair + 1}",
            stacks[chair],
            record.holes.get(chair, ()),
            is_hero=chair == hero,
            mucks=chair in record.mucked,
        )
        for chair in range(count)
    )
    board, *extra_boards = record.boards
    spec = HandSpec(
        table, count - 1, seats, tuple(record.actions), board, tuple(extra_boards), posts
    )
    tape = play(spec)
    if result := _stated_result(fields, stacks, tape):
        spec = replace(spec, table=replace(table, chip=None), result=result)
        tape = play(spec)
    currency = _label(fields.get("currency", ""))
    return ReadHand(Source.PHH, source_id, spec, tape, currency if len(currency) == 3 else "")


def _forced_bets(fields: dict[str, Any], stacks: list[Chips]) -> tuple[Table, tuple[Post, ...]]:
    count = len(stacks)
    antes = _amounts(fields, "antes", count)
    blinds = _amounts(fields, "blinds_or_straddles", count, signed=True)
    # Heads-up, the first entry of each list is the button's, though the button is listed last.
    chairs = [1, 0] if count == 2 else list(range(count))
    is_shared = len(set(antes)) == 1
    # Without trimming, a player who is short of the ante can still win everyone's in full.
    is_matched = fields.get("ante_trimming_status") or (is_shared and min(stacks) >= antes[0])
    ante_type = PostType.ANTE if is_matched else PostType.DEAD
    posts = [
        Post(chair, ante_type, ante) for chair, ante in zip(chairs, antes, strict=True) if ante
    ]

    live = [(chair, blind) for chair, blind in zip(chairs, blinds, strict=True) if blind > 0]
    kinds = [PostType.SMALL_BLIND] * (len(live) > 1 and blinds[0] > 0) + [PostType.BIG_BLIND]
    sizes: dict[PostType, Chips] = {}
    for place, (chair, blind) in enumerate(live):
        kind = kinds[place] if place < len(kinds) else PostType.STRADDLE
        if kind is PostType.STRADDLE and blind <= sizes[PostType.BIG_BLIND]:
            kind = PostType.EXTRA_BLIND
        sizes[kind] = blind
        posts.append(Post(chair, kind, blind))
    posts += [
        Post(chair, PostType.EXTRA_BLIND, -blind)
        for chair, blind in zip(chairs, blinds, strict=True)
        if blind < 0
    ]
    table = Table(
        max_players=count,
        sb=sizes.get(PostType.SMALL_BLIND, ZERO),
        bb=sizes.get(PostType.BIG_BLIND) or _amount(fields.get("min_bet"), "min_bet"),
        ante=antes[0] if is_shared else ZERO,
        bb_ante=ZERO if is_shared else antes[1],
        chip=CENT,  # the format has no smallest chip, and its records split pots evenly
    )
    return table, tuple(posts)


def _stated_result(fields: dict[str, Any], stacks: list[Chips], tape: Tape) -> StatedResult | None:
    """The recorded result, if it says more than the play does."""
    if "finishing_stacks" in fields:
        finished = _amounts(fields, "finishing_stacks", len(stacks))
        nets = [end - start for start, end in zip(stacks, finished, strict=True)]
    elif "winnings" in fields and any(winnings := _amounts(fields, "winnings", len(stacks))):
        seats = tape.events[-1].state.seats
        nets = [won - seat.committed for won, seat in zip(winnings, seats, strict=True)]
    else:
        return None
    if tape.end and nets == [result.net for result in tape.end.results]:
        return None
    if (rake := -sum(nets, ZERO)) < 0:
        raise HandError("pot_mismatch", "The players finish with more chips than they brought.")
    if rake > tape.total_pot * _MAX_RAKE:
        raise HandError("pot_mismatch", "The result leaves too much of the pot unpaid to be rake.")
    return StatedResult(tuple(StatedNet(chair, net) for chair, net in enumerate(nets)), rake)


class _Record:
    """Follows the action list. PHH writes a check and a call alike, so the bets are tracked."""

    def __init__(self, stacks: list[Chips], posts: tuple[Post, ...]) -> None:
        self.behind = list(stacks)
        self.bets = [ZERO] * len(stacks)
        self.holes: dict[int, Cards] = {}
        self.dealt: list[int] = []  # whose cards were known at the deal
        self.mucked: set[int] = set()
        self.boards: list[Cards] = [()]
        self.actions: list[Action] = []
        for post in posts:
            paid = min(post.amount, self.behind[post.chair])
            self.behind[post.chair] -= paid
            self.bets[post.chair] += paid if post.type.is_live else ZERO

    def follow(self, words: list[str]) -> None:
        match words:
            case []:
                pass
            case ["d", "dh", player, cards]:
                self._see(self._chair(player), cards)
                self.dealt = list(self.holes)
            case [player, "sm", cards]:
                self._see(self._chair(player), cards)
            case [player, "sm"]:
                self.mucked.add(self._chair(player))
            case ["d", "db", cards]:
                self._deal(parse_cards(cards))
            case [player, "f"]:
                self._act(self._chair(player), ActionType.FOLD)
            case [player, "cc"]:
                chair = self._chair(player)
                amount_to = min(max(self.bets), self.bets[chair] + self.behind[chair])
                if amount_to > self.bets[chair]:
                    self._act(chair, ActionType.CALL, amount_to)
                else:
                    self._act(chair, ActionType.CHECK)
            case [player, "cbr", amount]:
                kind = ActionType.RAISE if any(self.bets) else ActionType.BET
                self._act(self._chair(player), kind, _amount(amount, "actions"))
            case _:
                raise ValueError("hold'em has no such action.")

    def _chair(self, player: str) -> int:
        chair = int(player[1:]) - 1 if re.fullmatch(r"p[0-9]{1,2}", player) else -1
        if chair not in range(len(self.bets)):
            raise ValueError("there is no such player.")
        return chair

    def _see(self, chair: int, text: str) -> None:
        if text == "-" or "?" in text:
            return
        cards, known = parse_cards(text), self.holes.get(chair, ())
        if len(known) < 2:
            self.holes[chair] = tuple(dict.fromkeys(known + cards)) if known else cards
        elif not set(cards) <= set(known):
            raise ValueError("these are not the cards that were dealt.")

    def _deal(self, cards: Cards) -> None:
        if len(self.boards[-1]) == 5:
            # Another run starts from the board as it stood at the last action.
            shared = BOARD_SIZES[self.actions[-1].phase] if self.actions else 0
            self.boards.append(self.boards[0][:shared])
        self.boards[-1] += cards
        self.bets = [ZERO] * len(self.bets)

    def _act(self, chair: int, kind: ActionType, amount_to: Chips | None = None) -> None:
        if (phase := _PHASES.get(len(self.boards[0]))) is None:
            raise ValueError("the board is not a flop, turn or river.")
        self.actions.append(Action(phase, chair, kind, amount_to))
        if amount_to is not None:
            self.behind[chair] -= amount_to - self.bets[chair]
            self.bets[chair] = amount_to


def _label(value: object) -> str:
    return str(value).replace("\0", "")[:MAX_NAME_LENGTH]


def _list(fields: dict[str, Any], key: str, count: int | None = None) -> list[Any]:
    values = fields.get(key)
    if not isinstance(values, list) or count not in (None, len(values)):
        shape = "a list" if count is None else f"a list with one entry for each of {count} players"
        raise HandError("malformed", f"{key} must be {shape}.")
    return values


def _amounts(
    fields: dict[str, Any], key: str, count: int | None = None, *, signed: bool = False
) -> list[Chips]:
    return [_amount(value, key, signed=signed) for value in _list(fields, key, count)]


def _amount(value: object, key: str, *, signed: bool = False) -> Chips:
    try:
        amount = to_chips(value)
    except ValueError as error:
        raise HandError("malformed", f"In {key}, {error}") from error
    if amount < 0 and not signed:
        raise HandError("malformed", f"An amount in {key} is below zero.")
    return amount
