"""Counts a player's runs of deaths, wins and losses, for clients that do not."""

from typing import NamedTuple, TypeAlias

from emotion.domain.facts import Facts

DEATHS, WINS, LOSSES = "deathstreak", "winstreak", "lossstreak"
WON = frozenset({"player.victory", "player.teamvictory", "player.handwon"})
LOST = frozenset({"player.defeat", "player.teamdefeat", "player.handlost"})
#: Each streak's fact, the folded event types that extend it, and those that end it.
STREAKS = [
    (DEATHS, frozenset({"player.death"}), frozenset({"player.kill"})),
    (WINS, WON, LOST),
    (LOSSES, LOST, WON),
]


class Streak(NamedTuple):
    length: int = 0
    # Unix times, by which a late event finds its place.
    ended_at: float = 0
    extended_at: float = 0


Streaks: TypeAlias = dict[str, Streak]


def count_streaks(
    streaks: Streaks, event_type: str, facts: Facts, at: float
) -> tuple[Streaks, Facts]:
    """The streaks after an event, and its facts with our count where the client sent none."""
    after, counted = dict(streaks), {}
    for key, extenders, enders in STREAKS:
        extends, ends = event_type in extenders, event_type in enders
        if not (extends or ends or key in facts):
            continue
        streak = streaks.get(key, Streak())
        if at < streak.ended_at:  # it belongs to a run that is already over
            continue
        is_late = at < streak.extended_at
        if ends:
            after[key] = Streak(min(streak.length, int(is_late)), at, streak.extended_at)
        elif key in facts and not is_late:
            after[key] = Streak(int(facts[key]), streak.ended_at, at)
        elif extends and key not in facts:
            after[key] = Streak(streak.length + 1, streak.ended_at, max(at, streak.extended_at))
            if not _client_counts_the_opposite(key, facts):
                counted[key] = after[key].length
    return after, counted | facts


def _client_counts_the_opposite(key: str, facts: Facts) -> bool:
    """Our wins beside the client's losses would be a contradiction of our own making."""
    return key != DEATHS and bool(facts.get(WINS) or facts.get(LOSSES))
