"""Open Hand History: one JSON object for each hand, any number to a file."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from itertools import pairwise
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from rei.domain.engine import play
from rei.domain.hand import MAX_SEATS, ActionType, HandError, Phase, PostType, Table
from rei.domain.money import ZERO
from rei.domain.readers.assemble import assemble
from rei.domain.readers.fields import Amount, CardList, Name
from rei.domain.readers.log import HandLog, SeatRecord
from rei.domain.readers.records import ReadHand, Rejection, Source, check_length

_HAND_START = re.compile(r'"ohh"\s*:\s*(?=\{)', re.IGNORECASE)
_GAME_NUMBER = re.compile(r'"game.?number"\s*:\s*"?([\w-]{1,100})', re.IGNORECASE)
_UNKNOWN_CARD = re.compile(r"[?x*]*", re.IGNORECASE)
_STREETS = {"flop": Phase.FLOP, "turn": Phase.TURN, "river": Phase.RIVER}
_POSTS = {
    "postante": PostType.ANTE,
    "postsb": PostType.SMALL_BLIND,
    "postbb": PostType.BIG_BLIND,
    "straddle": PostType.STRADDLE,
    "poststraddle": PostType.STRADDLE,
    "postdead": PostType.DEAD,
}
_BET_TYPES = {"pl": "pot-limit", "fl": "fixed-limit", "nl": "no-limit"}


def _keyword(value: object) -> str:
    """Writers differ in spacing and case: `Post SB`, `post_sb`, `PostSB`."""
    return re.sub(r"[\W_]", "", str(value)).lower()


def _known_cards(value: object) -> object:
    if not isinstance(value, list):
        return value
    return [card for card in value if card and not _UNKNOWN_CARD.fullmatch(str(card))]


Keyword = Annotated[str, BeforeValidator(_keyword)]
KnownCards = Annotated[CardList, BeforeValidator(_known_cards)]


class OhhObject(BaseModel):
    model_config = ConfigDict(
        alias_generator=_keyword, loc_by_alias=False, coerce_numbers_to_str=True
    )

    @model_validator(mode="before")
    @classmethod
    def _normalize_keys(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        return {_keyword(key): value for key, value in data.items() if value not in (None, "")}


class OhhLimit(OhhObject):
    bet_type: Keyword = "nl"
    bet_cap: Amount = ZERO


class OhhGame(OhhObject):
    game_type: Name = "Holdem"
    bet_limit: OhhLimit = OhhLimit()


class OhhPlayer(OhhObject):
    id: str
    seat: int = Field(ge=0, le=MAX_SEATS)
    name: Name = ""
    starting_stack: Amount


class OhhAction(OhhObject):
    action: Keyword
    player_id: str | None = None
    amount: Amount = ZERO  # what it adds to the pot, for a raise too
    cards: KnownCards = ()


class OhhRound(OhhObject):
    street: Keyword
    cards: KnownCards = ()
    actions: list[OhhAction] = []


class OhhWin(OhhObject):
    player_id: str
    win_amount: Amount = ZERO
    cashout_amount: Amount = ZERO


class OhhPot(OhhObject):
    amount: Amount
    rake: Amount = ZERO
    jackpot: Amount = ZERO
    player_wins: list[OhhWin] = []


class OhhHand(OhhGame):
    game_number: Name = ""
    start_date_utc: str = ""
    currency: str = ""
    tournament: bool = False
    table_size: int = MAX_SEATS
    dealer_seat: int
    small_blind_amount: Amount = ZERO
    big_blind_amount: Amount
    hero_player_id: str | None = None
    players: list[OhhPlayer]
    rounds: list[OhhRound]
    pots: list[OhhPot] = []


def is_ohh(text: str) -> bool:
    return _HAND_START.search(text) is not None


def read_ohh(text: str) -> Iterator[ReadHand | Rejection]:
    """Each hand is parsed alone, so that one broken object does not cost the file."""
    starts = [start.end() for start in _HAND_START.finditer(text)]
    for start, end in pairwise([*starts, len(text)]):
        body = text[start:end]
        try:
            yield _read_hand(_load(body))
        except HandError as error:
            number = _GAME_NUMBER.search(body)
            yield Rejection.of(number[1] if number else "", error)


def _load(body: str) -> OhhHand:
    check_length(" ".join(body.split()))
    try:
        fields, _ = json.JSONDecoder().raw_decode(body)
        _check_game(OhhGame.model_validate(fields))
        return OhhHand.model_validate(fields)
    except ValidationError as invalid:
        first = invalid.errors()[0]
        detail = f"{'.'.join(map(str, first['loc']))}: {first['msg']}"
        raise HandError("malformed", detail) from invalid
    except (ValueError, RecursionError) as error:
        raise HandError("malformed", f"This hand is not valid JSON: {error}") from error


def _check_game(game: OhhGame) -> None:
    limit = _BET_TYPES.get(game.bet_limit.bet_type, game.bet_limit.bet_type[:20])
    if _keyword(limit) != "nolimit" or _keyword(game.game_type) not in ("holdem", "texasholdem"):
        detail = f"This is {limit} {game.game_type}; only no-limit hold'em is read."
        raise HandError("unsupported_variant", detail)


def _read_hand(hand: OhhHand) -> ReadHand:
    log = _seated(hand)
    run = 0
    try:
        for betting_round in hand.rounds:
            if phase := _STREETS.get(betting_round.street):
                # A street that comes round again starts another run.
                run += list(Phase).index(phase) <= list(Phase).index(log.phase)
                log.deal(phase, betting_round.cards, run)
            for action in betting_round.actions:
                _follow(log, action, hand.hero_player_id)
    except ValueError as error:
        raise HandError("malformed", f"Cannot read the {betting_round.street}: {error}") from error
    _pay(log, hand.pots)
    spec = assemble(log)
    is_money = not hand.tournament and re.fullmatch(r"[A-Za-z]{3}", hand.currency)
    currency = hand.currency.upper() if is_money else ""
    return ReadHand(Source.OHH, hand.game_number, spec, play(spec), currency, _played_at(hand))


def _seated(hand: OhhHand) -> HandLog:
    first_seat = min([1, hand.dealer_seat, *(player.seat for player in hand.players)])
    table = Table(
        hand.table_size,
        hand.small_blind_amount,
        hand.big_blind_amount,
        cap=hand.bet_limit.bet_cap or None,
        tournament=hand.tournament,
    )
    log = HandLog(table, button=hand.dealer_seat - first_seat)
    for player in hand.players:
        name = player.name or f"Seat {player.seat}"
        entry = SeatRecord(player.seat - first_seat, name, player.starting_stack)
        entry.dealt_face_up = player.id == hand.hero_player_id
        log.seat(player.id, entry)
    return log


def _entry(log: HandLog, player_id: str | None) -> SeatRecord:
    if player_id not in log.entries:
        raise HandError("unknown_player", f"Player {player_id!s:.100} plays but has no seat.")
    return log.entries[player_id]


def _follow(log: HandLog, action: OhhAction, hero_id: str | None) -> None:
    if action.action == "addedtopot":
        log.house_chips += action.amount
        return
    if action.action in ("addedchips", "sitsdown", "standsup", "payout"):
        return
    entry = _entry(log, action.player_id)
    entry.see(action.cards)
    amount_to = entry.bet + action.amount
    match action.action:
        case "dealtcards" | "dealtcard":
            entry.dealt_face_up |= hero_id not in log.entries and bool(entry.hole)
        case "showscards" | "showcards":
            entry.showed = True
        case "muckscards" | "muckcards":
            pass
        case "postextrablind":
            log.post_both_blinds(entry, action.amount)
        case post if post in _POSTS:
            log.post(entry, _POSTS[post], action.amount)
        case "fold":
            log.act(entry, ActionType.FOLD)
        case "check" | "call" if not action.amount:
            log.act(entry, ActionType.CHECK)
        case "call":
            log.act(entry, ActionType.CALL, amount_to)
        case "bet" | "raise":
            # Some writers call every all-in a raise, and a raise of the blind a bet.
            highest = max(other.bet for other in log.entries.values())
            wager = ActionType.RAISE if highest else ActionType.BET
            log.act(entry, wager if amount_to > highest else ActionType.CALL, amount_to)
        case unknown:
            raise ValueError(f"the action {unknown[:30]!r} is not known.")


def _pay(log: HandLog, pots: list[OhhPot]) -> None:
    if not pots:
        raise HandError("incomplete_hand", "The hand is cut off before its pots.")
    for win in (win for pot in pots for win in pot.player_wins):
        entry = _entry(log, win.player_id)
        entry.takes_part = True
        entry.won_in_summary += win.win_amount
        entry.cash_out += win.cashout_amount
        entry.sold_pot |= bool(win.cashout_amount)
    log.total_pot = sum((pot.amount for pot in pots), ZERO)
    log.fees = [sum((pot.rake for pot in pots), ZERO), sum((pot.jackpot for pot in pots), ZERO)]


def _played_at(hand: OhhHand) -> datetime | None:
    with suppress(ValueError, OverflowError):
        time = datetime.fromisoformat(hand.start_date_utc)
        return time.replace(tzinfo=time.tzinfo or UTC).astimezone(UTC)
    return None
