"""Takes down what each line of a hand says, without judging whether it adds up."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from rei.domain.cards import Cards, parse_cards
from rei.domain.hand import MAX_SEATS, Action, ActionType, HandError, Phase, Post, PostType
from rei.domain.money import ZERO, Chips
from rei.domain.readers.records import MAX_NAME_LENGTH
from rei.domain.readers.text.amounts import MONEY, parse_money

_BUTTON = re.compile(r"(?:(\d\d?)-max.{0,20}?)?Seat #(\d\d?) is the button$")
_SEAT = re.compile(rf"Seat (\d\d?): (.+) \(({MONEY})(?: in chips)?(?:, [^()]*)?\)(.*)")
_MARKER = re.compile(r"\*\*\* ?(?:(FIRST|SECOND|THIRD) )?([A-Z -]{4,12}?) ?\*\*\*(.*)", re.I)
_RUNS = {"FIRST": 0, "SECOND": 1, "THIRD": 2}
_DEALT = re.compile(r"Dealt to (.+) \[([^\[\]]*)\]")
_RETURNED = re.compile(rf"Uncalled bet \(({MONEY})\) returned to (.+)")
_HOUSE_CHIPS = re.compile(rf"Cash Drop to Pot ?: total ({MONEY})")
_STRANGER = re.compile(r"(.+): (?:folds|checks|(?:posts|calls|bets|raises) [^\":]*)")
_UNKNOWN_DEED = re.compile(r" ?: (?:posts |calls |bets |raises |[^\"]*[$€£]\d)[^\"]*")
_TOTAL = re.compile(rf"Total pot ({MONEY})")
_FEE = re.compile(rf"\| ?[A-Za-z ]{{1,20}} ({MONEY})")
_SUMMARY_SEAT = re.compile(r"Seat (\d\d?): (.*)")
_SUMMARY_CARDS = re.compile(r"(showed|mucked) \[([^\[\]]*)\]")
_SUMMARY_WIN = re.compile(rf"(?:won|collected) \(({MONEY})\)")
_PAID = rf"({MONEY})(?: and (?:is all.in|has reached the .{{0,20}}cap)){{0,2}}"
_POSTS = {
    "the ante": PostType.ANTE,
    "ante": PostType.ANTE,
    "small blind": PostType.SMALL_BLIND,
    "big blind": PostType.BIG_BLIND,
    "missed blind": PostType.DEAD,
    "dead blind": PostType.DEAD,
}


@dataclass(slots=True)
class SeatRecord:
    """All that the hand says about one seat."""

    chair: int
    name: str
    stack: Chips
    sits_out: bool = False
    takes_part: bool = False
    in_summary: bool = False
    hole: Cards = ()
    dealt_face_up: bool = False
    showed: bool = False
    folded: bool = False
    bet: Chips = ZERO
    staked: Chips = ZERO  # antes, blinds and bets, before anything is returned
    returned: Chips = ZERO
    collected: Chips = ZERO
    won_in_summary: Chips = ZERO
    cash_out: Chips = ZERO
    sold_pot: bool = False  # PokerStars keeps whatever a cashed-out hand goes on to win


@dataclass(slots=True)
class Transcript:
    bb: Chips
    max_players: int | None = None
    button: int | None = None
    entries: dict[str, SeatRecord] = field(default_factory=dict)
    posts: list[Post] = field(default_factory=list)
    actions: list[Action] = field(default_factory=list)
    boards: dict[int, Cards] = field(default_factory=dict)
    house_chips: Chips = ZERO
    total_pot: Chips | None = None
    fees: list[Chips] = field(default_factory=list)  # the rake first
    phase: Phase = Phase.PREFLOP
    is_dealt: bool = False
    in_summary: bool = False

    def read(self, line: str) -> None:
        if self.in_summary:
            self._read_summary(line)
        elif marker := _MARKER.fullmatch(line):
            self._turn_page(marker)
        elif not self.entries and (button := _BUTTON.search(line)):
            self.max_players = int(button[1]) if button[1] else None
            self.button = int(button[2]) - 1
        elif not self.is_dealt and not self.posts and (seat := _SEAT.fullmatch(line)):
            self._seat(seat)
        elif not self._read_deed(line):
            self._read_dealer(line)

    def _seat(self, seat: re.Match[str]) -> None:
        name = seat[2].strip()
        if name in self.entries:
            raise HandError("invalid_seats", f"{name} has two seats.")
        if len(self.entries) == MAX_SEATS or not 0 < len(name) <= MAX_NAME_LENGTH:
            detail = f"A hand has up to {MAX_SEATS} names, of up to {MAX_NAME_LENGTH} characters."
            raise HandError("invalid_seats", detail)
        sits_out = "sitting out" in seat[4] or "out of hand" in seat[4]
        self.entries[name] = SeatRecord(int(seat[1]) - 1, name, parse_money(seat[3]), sits_out)

    def _turn_page(self, marker: re.Match[str]) -> None:
        title = marker[2].upper()
        self.is_dealt = True
        self.in_summary = title == "SUMMARY"
        if title in (Phase.FLOP, Phase.TURN, Phase.RIVER):
            run = _RUNS[(marker[1] or "FIRST").upper()]
            board, before = parse_cards(re.sub(r"[\[\]]", " ", marker[3])), self.boards.get(run, ())
            if board[: len(before)] != before:
                raise ValueError("the board has changed since the last street.")
            self.boards[run] = board
            self.phase = Phase(title)
            for entry in self.entries.values():
                entry.bet = ZERO

    def _read_deed(self, line: str) -> bool:
        """A name can hold anything, so a line is matched from the seated names onwards."""
        names = sorted((name for name in self.entries if line.startswith(name)), key=len)
        for name in reversed(names):
            deed = line[len(name) :].lstrip().removesuffix(" (disconnect)")
            for pattern, note in _DEEDS:
                if match := pattern.fullmatch(deed):
                    note(self, self.entries[name], match)
                    return True
        if names and _UNKNOWN_DEED.fullmatch(line, len(names[-1])):
            raise ValueError("the action is not known.")
        return False

    def _read_dealer(self, line: str) -> None:
        """Whatever matches nothing here is chat, or news of arrivals, time-outs and prizes."""
        if dealt := _DEALT.fullmatch(line):
            entry = self._entry(dealt[1])
            entry.dealt_face_up = True
            self._see(entry, dealt[2])
        elif returned := _RETURNED.fullmatch(line):
            self._entry(returned[2]).returned += parse_money(returned[1])
        elif drop := _HOUSE_CHIPS.fullmatch(line):
            self.house_chips += parse_money(drop[1])
        elif stranger := _STRANGER.fullmatch(line):
            raise HandError("unknown_player", f"{stranger[1]:.100} plays but has no seat.")

    def _read_summary(self, line: str) -> None:
        if self.total_pot is None and (total := _TOTAL.match(line)):
            self.total_pot = parse_money(total[1])
            self.fees = [parse_money(fee) for fee in _FEE.findall(line)]
        elif seat := _SUMMARY_SEAT.fullmatch(line):
            for entry in self.entries.values():
                if entry.chair == int(seat[1]) - 1 and not entry.in_summary:
                    outcome = seat[2].strip().removeprefix(entry.name)
                    entry.in_summary = True
                    entry.won_in_summary = sum(
                        map(parse_money, _SUMMARY_WIN.findall(outcome)), ZERO
                    )
                    if cards := _SUMMARY_CARDS.search(outcome):
                        entry.showed |= cards[1] == "showed"
                        self._see(entry, cards[2])

    def _entry(self, name: str) -> SeatRecord:
        if (entry := self.entries.get(name.strip())) is None:
            raise HandError("unknown_player", f"{name[:MAX_NAME_LENGTH]} plays but has no seat.")
        return entry

    def _see(self, entry: SeatRecord, text: str) -> None:
        cards = parse_cards(text)
        if entry.hole and not set(cards) <= set(entry.hole):
            raise ValueError(f"{entry.name} was dealt other cards.")
        if len(cards) > 1:
            entry.hole = entry.hole or cards

    def _stake(self, entry: SeatRecord, kind: PostType, amount: Chips) -> None:
        self.posts.append(Post(entry.chair, kind, amount))
        entry.takes_part = True
        entry.staked += amount
        entry.bet += amount if kind.is_live else ZERO

    def _act(self, entry: SeatRecord, kind: ActionType, amount_to: Chips | None = None) -> None:
        self.actions.append(Action(self.phase, entry.chair, kind, amount_to))
        entry.takes_part = True
        if amount_to is not None:
            entry.staked += amount_to - entry.bet
            entry.bet = amount_to

    def note_post(self, entry: SeatRecord, match: re.Match[str]) -> None:
        kind = _POSTS[match[1]]
        blinds = {post.type: post.chair for post in self.posts if post.type.is_live}
        if kind is PostType.BIG_BLIND and kind in blinds:
            kind = PostType.EXTRA_BLIND
        elif kind is PostType.SMALL_BLIND and not self._is_small_blind(entry, blinds):
            kind = PostType.DEAD
        self._stake(entry, kind, parse_money(match[2]))

    def _is_small_blind(self, entry: SeatRecord, blinds: dict[PostType, int]) -> bool:
        """A returning player's missed small blind is printed like the real one."""
        if PostType.SMALL_BLIND in blinds:
            return False
        if (big := blinds.get(PostType.BIG_BLIND)) is None:
            return True
        before_big = max(self.entries.values(), key=lambda e: (e.chair < big, e.chair))
        return entry is before_big and (entry.chair != self.button or len(self.entries) == 2)

    def note_both_blinds(self, entry: SeatRecord, match: re.Match[str]) -> None:
        amount = parse_money(match[1])
        self._stake(entry, PostType.EXTRA_BLIND, min(amount, self.bb))
        self._stake(entry, PostType.DEAD, max(amount - self.bb, ZERO))

    def note_straddle(self, entry: SeatRecord, match: re.Match[str]) -> None:
        self._stake(entry, PostType.STRADDLE, max(parse_money(match[1]) - entry.bet, ZERO))

    def note_fold(self, entry: SeatRecord, match: re.Match[str]) -> None:
        entry.folded = True
        self._act(entry, ActionType.FOLD)
        self._see(entry, match[1] or "")

    def note_check(self, entry: SeatRecord, match: re.Match[str]) -> None:
        self._act(entry, ActionType.CHECK)

    def note_call(self, entry: SeatRecord, match: re.Match[str]) -> None:
        self._act(entry, ActionType.CALL, entry.bet + parse_money(match[1]))

    def note_bet(self, entry: SeatRecord, match: re.Match[str]) -> None:
        self._act(entry, ActionType.BET, entry.bet + parse_money(match[1]))

    def note_raise(self, entry: SeatRecord, match: re.Match[str]) -> None:
        self._act(entry, ActionType.RAISE, parse_money(match[1]))

    def note_show(self, entry: SeatRecord, match: re.Match[str]) -> None:
        entry.showed = True
        self._see(entry, match[1])

    def note_win(self, entry: SeatRecord, match: re.Match[str]) -> None:
        entry.takes_part = True
        entry.collected += parse_money(match[1])

    def note_sitting_out(self, entry: SeatRecord, match: re.Match[str]) -> None:
        entry.sits_out |= not self.is_dealt

    def note_pot_sold(self, entry: SeatRecord, match: re.Match[str]) -> None:
        entry.sold_pot = True
        entry.cash_out += parse_money(match[1])

    def note_cash_out(self, entry: SeatRecord, match: re.Match[str]) -> None:
        amount = parse_money(match[2])
        entry.cash_out += amount if match[1] == "Receives Cashout" else -amount


_DEEDS: list[tuple[re.Pattern[str], Callable[[Transcript, SeatRecord, re.Match[str]], None]]] = [
    (re.compile(pattern), note)
    for pattern, note in [
        (r": folds(?: \[([^\[\]]*)\])?", Transcript.note_fold),
        (r": checks", Transcript.note_check),
        (rf": posts ({'|'.join(_POSTS)}) {_PAID}", Transcript.note_post),
        (rf": calls {_PAID}", Transcript.note_call),
        (rf": (?:bets|Bet & Muck) {_PAID}", Transcript.note_bet),
        (rf": raises (?:{MONEY} )?to {_PAID}", Transcript.note_raise),
        (r": shows \[([^\[\]]*)\].*", Transcript.note_show),
        (
            rf"collected ({MONEY}) from (?:the )?(?:main |side )?pot(?:[- ]?\d+)?",
            Transcript.note_win,
        ),
        (rf": posts small & big blinds {_PAID}", Transcript.note_both_blinds),
        (rf": (?:posts )?straddles? {_PAID}", Transcript.note_straddle),
        (
            r": (?:sits|is sitting) out|will be allowed to play after the button",
            Transcript.note_sitting_out,
        ),
        (rf"cashed out the hand for ({MONEY})(?: \|.*)?", Transcript.note_pot_sold),
        (rf": (Receives Cashout|Pays Cashout Risk) \(({MONEY})\)", Transcript.note_cash_out),
    ]
]
