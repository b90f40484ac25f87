"""The Poker Hand History format: one hand as TOML (`.phh`), or several as its tables (`.phhs`)."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime, time
from decimal import Decimal
from typing import Any
from zoneinfo import ZoneInfo

from rei.domain.engine import play
from rei.domain.hand import (
    MAX_SEATS,
    HandError,
    HandSpec,
    Post,
    PostType,
    Seat,
    StatedNet,
    StatedResult,
    Table,
)
from rei.domain.money import CENT, ZERO, Chips
from rei.domain.readers.phh_actions import ActionList, exact_amount, to_cents
from rei.domain.readers.records import (
    MAX_NAME_LENGTH,
    ReadHand,
    Rejection,
    Source,
    check_length,
)
from rei.domain.tape import PotUpdate, Showdown, Tape

_VARIANT_LINE = re.compile(r"""^[ \t]*["']?variant["']?[ \t]*=""", re.MULTILINE)
_TABLE_HEADER = re.compile(r"^[ \t]*\[([^\[\]\n,]{1,100})\][ \t]*(?:#.*)?$", re.MULTILINE)
# PHH does not state the rake, so a larger gap than this share of the pot is an error.
_MAX_RAKE = Decimal("0.2")
_TOURNAMENT = re.compile(r"tournament|championship|event #|main event", re.IGNORECASE)
_MAX_DOTS = 200  # tomllib takes quadratic time and memory over a long dotted key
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
    return _VARIANT_LINE.search(text) is not None or "\nstarting_stacks =" in text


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
    if (variant := str(fields["variant"])[:20].strip().upper()) != "NT":
        game = f"{_OTHER_VARIANTS.get(variant, 'an unknown game')} ({variant})"
        raise HandError("unsupported_variant", f"This is {game}; only no-limit hold'em is read.")

    stacks = _amounts(fields, "starting_stacks")
    count = len(stacks)
    if not 2 <= count <= MAX_SEATS:
        raise HandError("invalid_seats", f"A hand needs 2 to {MAX_SEATS} players.")
    names = _list(fields, "players", count) if "players" in fields else [""] * count
    table, posts = _forced_bets(fields, stacks)
    record = ActionList(stacks, posts)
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
            to_cents(stacks[chair]),
            record.hole(chair),
            is_hero=chair == hero,
            mucks=chair in record.mucked,
        )
        for chair in range(count)
    )
    board, *extra_boards = record.boards
    spec = HandSpec(
        table,
        count - 1,
        seats,
        tuple(record.actions),
        board,
        tuple(extra_boards),
        tuple(replace(post, amount=to_cents(post.amount)) for post in posts),
        unknown_board_cards=record.unknown_board_cards,
    )
    tape = play(spec)
    if result := _stated_result(fields, stacks, tape):
        spec = replace(spec, table=replace(table, chip=None), result=result)
        tape = play(spec)
    currency = _label(fields.get("currency", ""))
    currency = currency if len(currency) == 3 else ""
    return ReadHand(Source.PHH, source_id, spec, tape, currency, _played_at(fields))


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
    min_bet = _amount(fields.get("min_bet", sizes.get(PostType.BIG_BLIND)), "min_bet")
    bb = sizes.get(PostType.BIG_BLIND, min_bet)
    if 0 < bb < CENT:
        detail = f"Amounts are kept to 0.01, and the big blind is {bb.normalize():f}. "
        raise HandError("invalid_amount", f"{detail}Write the hand in a smaller unit.")
    table = Table(
        max_players=count,
        sb=to_cents(sizes.get(PostType.SMALL_BLIND, ZERO)),
        bb=to_cents(bb),
        ante=to_cents(antes[0] if is_shared else ZERO),
        bb_ante=to_cents(ZERO if is_shared else antes[1]),
        min_bet=max(to_cents(min_bet), CENT) if min_bet < bb else None,
        tournament="level" in fields or bool(_TOURNAMENT.search(_label(fields.get("event")))),
        chip=CENT,  # the format has no smallest chip, and its records split pots evenly
    )
    return table, tuple(posts)


def _stated_result(fields: dict[str, Any], stacks: list[Chips], tape: Tape) -> StatedResult | None:
    """The recorded result, if it says more than the play does."""
    seats = tape.events[-1].state.seats
    if "finishing_stacks" in fields:
        finished = _amounts(fields, "finishing_stacks", len(stacks))
        if _is_unpaid(finished, stacks, tape):
            return None
        won = [f - s + seat.committed for f, s, seat in zip(finished, stacks, seats, strict=True)]
    elif "winnings" in fields and any(won := _amounts(fields, "winnings", len(stacks))):
        if sum(won) > tape.total_pot:  # the winnings count a bet or blind that nobody matched
            for refund in (event for event in tape.events if isinstance(event, PotUpdate)):
                won[refund.chair] -= refund.returned if won[refund.chair] >= refund.returned else 0
    else:
        return None

    # Rounding to cents can leave the winnings a little off the pot; the largest share takes that.
    rake = to_cents(tape.total_pot - sum(won))
    if any(amount % CENT for amount in won) and abs(rake) <= CENT * len(won) / 2:
        rake = ZERO
    won = [to_cents(amount) if abs(amount) >= CENT else ZERO for amount in won]
    won[won.index(max(won))] += tape.total_pot - rake - sum(won)
    nets = [amount - seat.committed for amount, seat in zip(won, seats, strict=True)]
    if tape.end and nets == [result.net for result in tape.end.results]:
        return None
    if rake < 0:
        raise HandError("pot_mismatch", "The players finish with more chips than they brought.")
    if rake > tape.total_pot * _MAX_RAKE:
        raise HandError("pot_mismatch", "The result leaves too much of the pot unpaid to be rake.")
    return StatedResult(tuple(StatedNet(chair, net) for chair, net in enumerate(nets)), rake)


def _is_unpaid(finished: list[Chips], started: list[Chips], tape: Tape) -> bool:
    """An unfinished hand's finishing stacks are those at the point where the record stops."""
    last = tape.events[-2 if tape.end else -1]
    if finished == started and not tape.end and not isinstance(last, Showdown):
        return True
    return all(
        seat.stack - CENT < stack < seat.stack + seat.bet + CENT
        for stack, seat in zip(finished, last.state.seats, strict=True)
    )


def _played_at(fields: dict[str, Any]) -> datetime | None:
    with suppress(KeyError, TypeError, ValueError, OverflowError, OSError):
        zone = ZoneInfo(fields["time_zone"]) if "time_zone" in fields else UTC
        day = datetime(fields["year"], fields["month"], fields["day"], tzinfo=zone)
        return datetime.combine(day, fields.get("time", time()), zone).astimezone(UTC)
    return None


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
        amount = exact_amount(value)
    except ValueError as error:
        raise HandError("malformed", f"In {key}, {error}") from error
    if amount < 0 and not signed:
        raise HandError("malformed", f"An amount in {key} is below zero.")
    return amount
