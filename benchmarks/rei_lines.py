"""Measures REI Lite over every Pluribus hand: repeats, lengths, unfilled slots and time.

AGL_CORPORA=/path/to/corpora python -m benchmarks.rei_lines
"""

import os
import time
from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from statistics import median, quantiles

from rich.console import Console
from rich.table import Table

from rei.domain.facts.spot import Mode
from rei.domain.narration.bank import Locale
from rei.domain.narration.narrator import Remark
from rei.domain.narration.replay import Replay
from rei.domain.readers import ReadHand, read_hands
from rei.resources import narrator_for

WINDOW = 10


def narrations(replays: list[Replay], locale: Locale) -> Iterator[tuple[Remark, float]]:
    narrator = narrator_for(locale)
    for replay in replays:
        for step in range(len(replay.spots)):
            started = time.process_time()
            lite = replay.narrate(narrator, step).lite
            yield lite, time.process_time() - started


def measure(replays: list[Replay], locale: Locale) -> list[str]:
    told, seconds = zip(*narrations(replays, locale), strict=True)
    recent: deque[str] = deque(maxlen=WINDOW)
    repeats = 0
    for lite in told:
        repeats += lite.key_line in recent
        recent.append(lite.key_line)
    return [
        f"{len(told):,}",
        f"{repeats / len(told):.2%}",
        str(max(len(lite.key_line) for lite in told)),
        str(sum("{" in line for lite in told for line in (lite.key_line, *lite.details))),
        f"{median(seconds) * 1000:.2f}",
    ]


def live_decisions(replays: list[Replay], *, cold: bool) -> list[str]:
    """Every decision in turn, or only a hand's last after the flop, with none of it cached."""
    narrator, seconds = narrator_for(Locale.EN), []
    for replay in replays:
        spots = [spot for spot in replay.spots if spot.is_hero_turn and (spot.board or not cold)]
        for spot in spots[-1:] if cold else spots:
            started = time.process_time()
            narrator.narrate(narrator.assess(replace(spot, mode=Mode.LIVE)))
            seconds.append(time.process_time() - started)
    twentieths = quantiles(seconds, n=20)
    return [str(len(seconds)), f"{twentieths[9] * 1000:.1f}", f"{twentieths[18] * 1000:.1f}"]


def main() -> None:
    folder = Path(os.environ["AGL_CORPORA"]) / "hands/phh/pluribus"
    read = (hand for path in sorted(folder.glob("*.phh")) for hand in read_hands(path.read_text()))
    hands = [hand for hand in read if isinstance(hand, ReadHand)]
    bot = [next(seat.chair for seat in h.spec.seats if seat.name == "Pluribus") for h in hands]
    viewers = {
        "Pluribus": [Replay.of(hand.tape, chair) for hand, chair in zip(hands, bot, strict=True)],
        "spectator": [Replay.of(hand.tape, None) for hand in hands],
    }
    live = Table("live decisions", "count", "median CPU ms", "95th percentile")
    # Each row has hands of its own, so that neither warms the caches for the other.
    live.add_row("cold", *live_decisions(viewers["Pluribus"][::2], cold=True))
    live.add_row("in turn", *live_decisions(viewers["Pluribus"][1::2], cold=False))
    columns = ["viewer", "locale", "key lines", "repeats", "longest", "unfilled", "median CPU ms"]
    table = Table(*columns, title=f"{len(hands)} hands")
    for viewer, replays in viewers.items():
        for locale in Locale:
            table.add_row(viewer, locale, *measure(replays, locale))
    Console().print(table, live)


if __name__ == "__main__":
    main()
