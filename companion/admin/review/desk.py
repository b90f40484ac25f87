"""The desk: one item at a time, one key for each decision."""

from datetime import UTC, datetime, time

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.response import TemplateResponse
from django.utils import timezone

from agl.core.admin.access import game_limit, visible
from agl.core.admin.pages import staff_page
from companion.admin.review import actions
from companion.admin.review.base import REVIEW, Filters, render, whole_number
from companion.admin.review.card import DeskCard
from companion.admin.review.review_session import ReviewSession
from companion.models import ReviewItem, Verdict
from companion.services.review import queue
from companion.services.review.verdicts import Refused


@staff_page("admin/review/", name="review", permission=REVIEW, title="Review", icon="rate_review")
def desk(request: HttpRequest) -> HttpResponse:
    filters = Filters(request)
    if request.method == "POST":
        try:
            item_id = _act(request)
        except Refused as refusal:
            messages.warning(request, str(refusal))
            item_id = None
        return filters.redirect("review", item=item_id) if item_id else filters.redirect("review")

    reviewer, session = request.user.get_username(), ReviewSession(request)
    card = _card(request, filters.scope, session)
    midnight = datetime.combine(timezone.now().date(), time(), UTC)
    today = Verdict.objects.standing().filter(reviewer=reviewer, created_at__gte=midnight)
    context = {
        "card": card,
        "colleague": queue.hold(card.item, reviewer) if card else "",
        "waiting": queue.size_in_words(filters.scope),
        "done_today": today.count(),
        "can_undo": session.can_undo,
    }
    if request.headers.get("X-Review-Desk"):  # the page's script asks for the part that changes
        return TemplateResponse(
            request, "companion/review/card.html", context | {"filters": filters}
        )
    return render(request, "desk", "Review", filters, **context)


@staff_page("admin/review/crises.json", name="review-crises", permission=REVIEW)
def crisis_count(request: HttpRequest) -> HttpResponse:
    """Polled by every open review page, whatever its filters."""
    return JsonResponse({"count": queue.crisis_count(game_limit(request))})


def _act(request: HttpRequest) -> int | None:
    """Returns the item to show next, if it is not simply the next in the queue."""
    action = request.POST.get("action")
    if action == "undo":
        return actions.undo_last(request)
    if action == "bring_back":
        ReviewSession(request).bring_back_skipped()
        return None
    seen = actions.seen_in(request)[:1]
    if not seen:
        raise Refused("There is no line on the desk.")
    if action == "skip":
        ReviewSession(request).skip(seen[0].item_id)
        queue.release(seen[0].item_id, request.user.get_username())
        messages.info(request, "Skipped.")
        return None
    return None if actions.judge(request, seen) else seen[0].item_id


def _card(request: HttpRequest, scope: queue.Scope, session: ReviewSession) -> DeskCard | None:
    if item_id := whole_number(request.GET.get("item")):
        asked_for = visible(
            request, ReviewItem.objects.select_related("game").filter(pk=item_id)
        ).first()
        if asked_for and (card := DeskCard.of(asked_for, whole_number(request.GET.get("line")))):
            return card
        if not len(messages.get_messages(request)):
            messages.info(request, "That line is no longer waiting.")
    passed = session.skipped
    while item := queue.next_for(request.user.get_username(), scope, passed):
        if card := DeskCard.of(item, 0):
            return card
        passed.append(item.pk)  # a colleague judged it this very moment
    return None
