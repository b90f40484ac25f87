"""What a reviewer's key or click does, and the sentence that reports it."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpRequest
from django.template.defaultfilters import pluralize

from agl.core.admin.access import visible
from companion.admin.review import answers
from companion.admin.review.review_session import ReviewSession
from companion.models import ReviewItem, Verdict
from companion.services.review import repairs, verdicts
from companion.services.review.verdicts import Refused, ShownItem

Target = TypeVar("Target")

MOST_AT_ONCE = 100


def seen_in(request: HttpRequest) -> list[ShownItem]:
    try:
        return [ShownItem.parse(token) for token in request.POST.getlist("seen")[:MOST_AT_ONCE]]
    except ValueError:
        raise Refused("The page sent something unreadable. Reload it and try again.") from None


def judge(request: HttpRequest, seen: Sequence[ShownItem]) -> list[Verdict]:
    said = answers.to_correction(request.POST.getlist("say"))
    reviewer = request.user.get_username()

    def give(shown: ShownItem, repair_now: int) -> Verdict:
        _require_visible(request, ReviewItem.objects.filter(pk=shown.item_id))
        return verdicts.give(shown, said, reviewer, repair_now)

    given = _each(request, seen, give)
    if given:
        ReviewSession(request).gave([verdict.pk for verdict in given])
        corrected = sum(verdict.is_correction for verdict in given)
        if len(given) > 1:
            what = f"Confirmed {len(given) - corrected} and corrected {corrected} items"
        else:
            what = f"Corrected to {answers.changes(given[0])}" if corrected else "Confirmed"
        messages.success(request, what + _effect(given))
    return given


def undo(request: HttpRequest, verdict_ids: Sequence[int]) -> list[Verdict]:
    reviewer = request.user.get_username()

    def take_back(verdict_id: int, repair_now: int) -> Verdict:
        _require_visible(request, Verdict.objects.filter(pk=verdict_id))
        return verdicts.undo(verdict_id, reviewer, repair_now)

    undone = _each(request, verdict_ids, take_back)
    if undone:
        messages.info(request, f"Undid {_count(len(undone), 'verdict')}{_effect(undone)}")
    return undone


def undo_last(request: HttpRequest) -> int | None:
    """Take back the reviewer's last step. Returns the item to show again."""
    step = ReviewSession(request).step_back()
    if "skipped" in step:
        messages.info(request, "Back to the line that you skipped.")
        return int(step["skipped"])
    if not step:
        messages.info(request, "There is nothing to undo.")
    undone = undo(request, step.get("verdicts", []))
    return undone[0].item_id if undone else None


def _require_visible(request: HttpRequest, row: QuerySet[Any]) -> None:
    if not visible(request, row).exists():
        raise Refused("That line has since been deleted.")


def _each(
    request: HttpRequest, targets: Sequence[Target], act: Callable[[Target, int], Verdict]
) -> list[Verdict]:
    """One refusal does not stop the rest."""
    done, refusals = [], []
    repair_now = max(1, repairs.WHILE_THE_REVIEWER_WAITS // max(1, len(targets)))
    for target in targets:
        try:
            done.append(act(target, repair_now))
        except Refused as refusal:
            refusals.append(str(refusal))
    for refusal_text in dict.fromkeys(refusals):
        count = refusals.count(refusal_text)
        prefix = f"{_count(count, 'item')} left alone: " if len(targets) > 1 else ""
        messages.warning(request, prefix + refusal_text)
    return done


def _effect(done: Sequence[Verdict]) -> str:
    lines = sum(verdict.line_count for verdict in done)
    effect = f" ({lines:,} lines)." if lines > 1 else "."
    if len(done) == 1 and done[0].covers_one_message:
        effect = " (this message only)."
    if len(done) == 1 and done[0].is_correction:
        if not done[0].covers_one_message and repairs.behind(done[0].item).exists():
            return f"{effect} Affection is being repaired."
        moved = verdicts.affection_moved_by(done[0])
        return f"{effect} Affection {f'{moved:+}' if moved else 'unchanged'}."
    return effect


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{pluralize(number)}"
