"""When she may ask how a plan went."""

from datetime import datetime, timedelta

from companion.domain.memory.facts import Attribute, Fact
from companion.domain.memory.grammar import Parser
from companion.domain.memory.lexicon import PLAYER

EARLIEST = timedelta(hours=8)
# Players come back at about the same hour each day, often a little before it.
LEEWAY = timedelta(hours=4)
STALE_AFTER = timedelta(days=7)


def follow_up_time(fact: Fact, told_at: datetime, parser: Parser) -> datetime | None:
    """None unless the fact is the player's own event on a known day. `told_at` is local time."""
    grammar = parser.grammar_of(fact.text)
    is_their_plan = fact.attribute is Attribute.PLAN and fact.subject == PLAYER
    if not (is_their_plan and grammar.event.fullmatch(fact.value)):
        return None
    by_name = (days for when, days in grammar.days.items() if when.search(fact.text))
    by_weekday = (
        (weekday - told_at.weekday() - 1) % 7 + 1
        for weekday, name in enumerate(grammar.weekdays)
        if name.search(fact.text)
    )
    days = max([*by_name][:1] + [*by_weekday][:1], default=None)
    return None if days is None else told_at + max(timedelta(days=days) - LEEWAY, EARLIEST)
