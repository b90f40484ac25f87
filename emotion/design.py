"""Emotions, rules, multipliers and profiles in a game's files."""

from collections.abc import Iterator
from typing import Any

from django.db.models import Q

from agl.core.design.sections import Codec, Section, checked
from agl.core.models import Game
from emotion import defaults
from emotion.domain.condition_checks import quoted
from emotion.domain.conditions import BadCondition
from emotion.models import EventRule, GameEmotion, GameMultiplier, GameProfile, PlayerState
from emotion.services import rule_checks
from emotion.services.rulebooks import current_rulebook


def _dump_condition(text: str) -> str:
    try:
        return quoted(text)
    except BadCondition:  # it comes from a file, and its model will say what is wrong
        return text


def _load_condition(value: object) -> object:
    return checked(EventRule._meta.get_field("condition"), value)


# With quotes, a condition from before today's checks passes them and keeps its meaning.
CONDITION = {"condition": Codec("condition", _dump_condition, _load_condition)}


class EmotionSection(Section[GameEmotion]):
    model = GameEmotion
    name = "emotions"
    help = "[[emotions]]: new ones, and new animations for shipped ones."
    key = ("name",)

    def why_needed(self, row: GameEmotion) -> str | None:
        if users := row.used_by():
            return f"the {users[0]._meta.verbose_name} “{users[0]}” uses it"
        felt = Q(emotion=row.name) | Q(previous_emotion=row.name)
        is_own = row.name not in defaults.rulebook().emotions
        is_felt = is_own and PlayerState.objects.filter(felt, player__game=row.game_id).exists()
        return "it is in players' moods" if is_felt else None


class RuleSection(Section[EventRule]):
    model = EventRule
    name = "rules"
    help = "[[rules]]: the emotion for each event. Where all else ties, the earlier rule wins."
    key = ("event_type", "condition")
    is_ordered = True
    codecs = CONDITION

    def label(self, row: EventRule) -> str:
        return str(row)

    def warnings(self, game: Game, changed: list[EventRule]) -> Iterator[tuple[EventRule, str]]:
        rows = {row.as_rule(): row for row in self.rows(game)}
        for hidden in rule_checks.hidden_rules(current_rulebook(game.pk)):
            yield rows[hidden.rule], str(hidden)
        sent = rule_checks.recent_events(game) if changed else []
        yield from ((row, line) for row in changed for line in rule_checks.advice(row, sent))


class MultiplierSection(Section[GameMultiplier]):
    model = GameMultiplier
    name = "multipliers"
    help = "[[multipliers]]: what scales an intensity. A shipped one's name changes that one."
    key = ("name",)
    is_ordered = True
    codecs = CONDITION


class ProfileSection(Section[GameProfile]):
    model = GameProfile
    name = "profiles"
    help = "[[profiles]]: personalities and regions."
    key = ("kind", "name")

    def why_needed(self, row: GameProfile) -> str | None:
        players = PlayerState.objects.filter(player__game=row.game_id, **{row.kind: row.name})
        return "players have it" if players.exists() else None


RULES = RuleSection()
SECTIONS: list[Section[Any]] = [EmotionSection(), RULES, MultiplierSection(), ProfileSection()]
