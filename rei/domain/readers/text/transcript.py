"""Takes down what each line of a hand says, without judging whether it adds up."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from rei.domain.cards import parse_cards
from rei.domain.hand import ActionType, HandError, Phase, PostType
from rei.domain.money import ZERO
from rei.domain.readers.log import HandLog, SeatRecord
from rei.domain.readers.records import MAX_NAME_LENGTH
from rei.domain.readers.text import patterns
from rei.domain.readers.text.amounts import parse_money

_RUNS = {"FIRST": 0, "SECOND": 1, "THIRD": 2}
_SEPARATOR = re.compile(r" ?: ?| ")
_FACE_DOWN = re.compile(r"\?\?|xx|\*\*", re.IGNORECASE)
_POST_TYPES = {words.replace(" ", ""): kind for words, kind in patterns.POST_TYPES.items()}


@dataclass(slots=True)
class Transcript(HandLog):
    is_dealt: bool = False
    in_summary: bool = False

    def read(self, line: str) -> None:
        is_seating = not self.is_dealt and not self.posts
        if self.in_summary:
            self._read_summary(line)
        elif marker := patterns.MARKER.fullmatch(line):
            self._read_marker(marker)
        elif is_seating and (seat := patterns.SEAT.fullmatch(line)):
            self._read_seat(seat)
        elif self.button is None and (button := patterns.BUTTON.search(line)):
            self.button = int(button[1] or button[2]) - 1
            # The table's name comes first, and can hold anything.
            if sizes := patterns.TABLE_SIZE.findall(line.rpartition("'")[2]):
                self.table = replace(self.table, max_players=int(sizes[-1]))
        elif not self._read_player(line):
            # Tried late, because it would also match a post by a player named "Seat 1".
            if is_seating and (seat := patterns.SEAT_WITHOUT_PARENTHESES.fullmatch(line)):
                self._read_seat(seat)
            else:
                self._read_dealer(line)

    def _read_seat(self, seat: re.Match[str]) -> None:
        sits_out = "sitting out" in seat[4].lower() or "out of hand" in seat[4].lower()
        name = seat[2].strip()
        self.seat(name, SeatRecord(int(seat[1]) - 1, name, parse_money(seat[3]), sits_out))

    def _read_marker(self, marker: re.Match[str]) -> None:
        title = marker[2].upper()
        self.is_dealt = True
        self.in_summary = title == "SUMMARY"
        if title in (Phase.FLOP, Phase.TURN, Phase.RIVER):
            cards = parse_cards(re.sub(r"[\[\]]", " ", marker[3]))
            self.deal(Phase(title), cards, _RUNS[(marker[1] or "FIRST").upper()])

    def _read_player(self, line: str) -> bool:
        """A name can hold anything, so a line is matched from the seated names onwards."""
        names = sorted((name for name in self.entries if line.startswith(name)), key=len)
        readings = []
        for name in names:
            if not (separator := _SEPARATOR.match(line, len(name))):
                continue
            words = " ".join(line[separator.end() :].removesuffix(" (disconnect)").split())
            for pattern, note in _PLAYER_LINES.items():
                if match := pattern.fullmatch(words.removesuffix(".")):
                    is_usual = (":" in separator[0]) != (pattern in _WITHOUT_COLON)
                    readings.append((is_usual, len(name), self.entries[name], note, match))
                    break
        if readings:
            # Between players named `Al` and `Al:`, the sites' own punctuation decides.
            *_, entry, note, match = max(readings, key=lambda reading: reading[:2])
            note(self, entry, match)
        elif names and patterns.UNKNOWN_ACTION.fullmatch(line, len(names[-1])):
            raise ValueError("the action is not known.")
        return bool(readings)

    def _read_dealer(self, line: str) -> None:
        """Whatever matches nothing here is chat, or news of arrivals, time-outs and prizes."""
        if dealt := patterns.DEALT.fullmatch(line):
            entry = self._entry(dealt[1])
            entry.see(parse_cards(_FACE_DOWN.sub("", dealt[2])))
            entry.dealt_face_up = bool(entry.hole)
        elif returned := patterns.RETURNED.fullmatch(line):
            self._entry(returned[2]).returned += parse_money(returned[1])
        elif drop := patterns.HOUSE_CHIPS.fullmatch(line):
            self.house_chips += parse_money(drop[1])
        elif stranger := patterns.STRANGER.fullmatch(line):
            raise HandError("unknown_player", f"{stranger[1]:.100} plays but has no seat.")

    def _read_summary(self, line: str) -> None:
        if self.total_pot is None and (total := patterns.TOTAL_POT.match(line)):
            self.total_pot = parse_money(total[1])
            self._read_fees(line)
        elif seat := patterns.SUMMARY_SEAT.fullmatch(line):
            for entry in self.entries.values():
                if entry.chair == int(seat[1]) - 1 and not entry.in_summary:
                    outcome = seat[2].strip().removeprefix(entry.name)
                    wins = patterns.SUMMARY_WIN.findall(outcome)
                    entry.in_summary = True
                    entry.won_in_summary = sum(map(parse_money, wins), ZERO)
                    if cards := patterns.SUMMARY_CARDS.search(outcome):
                        entry.showed |= cards[1].lower() == "showed"
                        entry.see(parse_cards(cards[2]))
        elif not self.fees and patterns.FEE.match(line):
            self._read_fees(line)

    def _read_fees(self, line: str) -> None:
        for label, _, amount in patterns.FEE.findall(line):
            if label.lower() == "tax":
                self.tax = parse_money(amount)
            else:
                self.fees.append(parse_money(amount))

    def _entry(self, written: str) -> SeatRecord:
        name = written.strip()
        entry = self.entries.get(name) or self.entries.get(name[:-1] if name[-1:] in ".:" else name)
        if entry is None:
            raise HandError("unknown_player", f"{name[:MAX_NAME_LENGTH]} plays but has no seat.")
        return entry

    def note_post(self, entry: SeatRecord, match: re.Match[str]) -> None:
        words, amount = match.groups() if match.re is patterns.POST else match.group(2, 1)
        self.post(entry, _POST_TYPES[re.sub("[ -]", "", words.casefold())], parse_money(amount))

    def note_both_blinds(self, entry: SeatRecord, match: re.Match[str]) -> None:
        self.post_both_blinds(entry, parse_money(match[1]))

    def note_straddle(self, entry: SeatRecord, match: re.Match[str]) -> None:
        self.post(entry, PostType.STRADDLE, max(parse_money(match[1]) - entry.bet, ZERO))

    def note_fold(self, entry: SeatRecord, match: re.Match[str]) -> None:
        self.act(entry, ActionType.FOLD)
        entry.see(parse_cards(match[1] or ""))

    def note_check(self, entry: SeatRecord, match: re.Match[str]) -> None:
        self.act(entry, ActionType.CHECK)

    def note_call(self, entry: SeatRecord, match: re.Match[str]) -> None:
        self.act(entry, ActionType.CALL, entry.bet + parse_money(match[1]))

    def note_bet(self, entry: SeatRecord, match: re.Match[str]) -> None:
        self.act(entry, ActionType.BET, entry.bet + parse_money(match[1]))

    def note_raise(self, entry: SeatRecord, match: re.Match[str]) -> None:
        self.act(entry, ActionType.RAISE, parse_money(match[1]))

    def note_show(self, entry: SeatRecord, match: re.Match[str]) -> None:
        entry.showed = True
        entry.see(parse_cards(match[1]))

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
        entry.cash_out += amount if match[1].lower() == "receives cashout" else -amount


_PLAYER_LINES: dict[re.Pattern[str], Callable[[Transcript, SeatRecord, re.Match[str]], None]] = {
    patterns.FOLD: Transcript.note_fold,
    patterns.CHECK: Transcript.note_check,
    patterns.POST: Transcript.note_post,
    patterns.AMOUNT_FIRST_POST: Transcript.note_post,
    patterns.CALL: Transcript.note_call,
    patterns.BET: Transcript.note_bet,
    patterns.RAISE: Transcript.note_raise,
    patterns.SHOW: Transcript.note_show,
    patterns.WIN: Transcript.note_win,
    patterns.BOTH_BLINDS: Transcript.note_both_blinds,
    patterns.STRADDLE: Transcript.note_straddle,
    patterns.SIT_OUT: Transcript.note_sitting_out,
    patterns.POT_SOLD: Transcript.note_pot_sold,
    patterns.CASH_OUT: Transcript.note_cash_out,
}
_WITHOUT_COLON = (patterns.WIN, patterns.POT_SOLD)
