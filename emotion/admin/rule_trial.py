"""Tries one event against a rule that is being edited. Nothing is stored."""

from typing import Any

from django import forms

from emotion.domain.analysis import Situation, analyse
from emotion.domain.facts import Facts, Unreadable, read_facts
from emotion.domain.rulebook import WILDCARD, Rule
from emotion.models import EventRule
from emotion.services.rulebooks import rulebook_with


class TrialForm(forms.Form):
    prefix = "trial"
    use_required_attribute = False

    type = forms.CharField(
        label="Event type",
        max_length=100,
        required=False,
        widget=forms.TextInput({"placeholder": "This rule's"}),
    )
    data = forms.JSONField(  # type: ignore[assignment]
        label="Its data",
        max_length=10_000,
        required=False,
        error_messages={"invalid": 'The data is not JSON. Write it as {"killCount": 3}.'},
        widget=forms.TextInput({"placeholder": '{"killCount": 3, "boss": {"hp": 10}}', "size": 48}),
    )

    def clean_data(self) -> dict[str, Any]:
        fields = self.cleaned_data["data"] or {}
        if not isinstance(fields, dict):
            raise forms.ValidationError('Write the data as an object: {"killCount": 3}.')
        return fields


def run_trial(draft: EventRule, event_type: str, data: dict[str, Any]) -> dict[str, Any]:
    """The context of `emotion/trial_result.html`."""
    book, mine = rulebook_with(draft), draft.as_rule()
    event_type = event_type.lower() or draft.event_type.replace(WILDCARD, "example")
    known = book.for_type(event_type)
    sections = [data[name] for name in ("data", "context") if isinstance(data.get(name), dict)]
    fields = {key: value for section in sections or [data] for key, value in section.items()}
    try:
        facts, warnings = read_facts(fields, {}, book.reads, known.tested)
    except Unreadable as error:
        return {"problems": [str(error)]}
    counts_as = book.counts_as(event_type, facts)
    analysis = analyse(book, Situation.of(book, event_type, facts, counts_as=counts_as))
    winner = next((rule for rule in known.rules if rule.condition.holds(facts)), None)
    rows = [
        {"rule": rule, "is_mine": rule == mine, "wins": rule is winner, "why": _why(rule, facts)}
        for rule in known.rules
    ]
    return {
        "event_type": event_type,
        "analysis": analysis,
        "counts_as": counts_as,
        "rows": rows,
        "warnings": warnings,
    }


def _why(rule: Rule, facts: Facts) -> str:
    """Why the rule would not win."""
    for test in rule.condition.tests:
        if not test.holds(facts):
            sent = facts.get(test.key)
            return f"{test.name} was not sent" if sent is None else f"{test.name} is {sent}"
    return "holds, but comes later"
