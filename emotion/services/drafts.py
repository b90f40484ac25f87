"""Turns guesses into rules."""

from collections.abc import Iterable
from decimal import Decimal

from django.core.exceptions import ValidationError
from django.db import transaction

from agl.core.models import Game
from agl.core.names import normalize_key
from emotion import defaults
from emotion.domain.rulebook import WILDCARD
from emotion.models import EventRule
from emotion.services.guesses import guess_for
from emotion.services.rulebooks import current_rulebook


def draft_rules(game: Game | None, event_types: Iterable[str]) -> list[EventRule]:
    """An unsaved rule for each type that the game does not cover, in one of its spellings."""
    book = current_rulebook(game.pk) if game else defaults.rulebook()
    spellings = {normalize_key(name): name for name in event_types if WILDCARD not in name}
    uncovered = [name for name in spellings.values() if not book.for_type(name).is_covered]
    return [_draft(name) for name in sorted(uncovered)]


@transaction.atomic
def accept_guesses(game: Game, event_types: Iterable[str]) -> list[EventRule]:
    """Returns the rules that were made. A type that is covered by now is left alone."""
    Game.objects.select_for_update(no_key=True).get(pk=game.pk)  # against a double click
    made = []
    for rule in draft_rules(game, event_types):
        rule.game = game
        try:
            rule.full_clean()
        except ValidationError:  # a name that no rule can have, such as "a, b"
            continue
        rule.save()
        made.append(rule)
    return made


def _draft(event_type: str) -> EventRule:
    emotion, intensity, counts_as = guess_for(event_type)
    if counts_as:  # the shipped type's own rules then answer, streaks and all
        return EventRule(event_type=event_type, counts_as=counts_as)
    return EventRule(event_type=event_type, emotion=emotion, intensity=Decimal(str(intensity)))
