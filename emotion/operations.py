"""`emotion.analyze`: events in, answers out, for the routes and the socket alike."""

from collections.abc import Sequence
from functools import partial

from rest_framework.exceptions import APIException

from agl.core import players
from agl.core.api.errors import Conflict, invalid
from agl.core.api.operations import Operation, PendingJob, Result
from agl.core.keys import Caller
from agl.core.models import Job
from emotion.domain.facts import Unreadable
from emotion.domain.rulebook import Rulebook
from emotion.models import Event
from emotion.schemas import EventRequest
from emotion.services import recording
from emotion.services.answers import Answer, Row, answer_of, history_of
from emotion.services.rulebooks import rulebook_of
from emotion.services.submissions import Submission


def analyze(caller: Caller, event: EventRequest) -> Result:
    [result] = analyze_many(caller, [event])
    if isinstance(result, APIException):
        raise result
    return result


def analyze_many(
    caller: Caller, events: Sequence[EventRequest], wait_ms: int = 0
) -> list[Result | APIException]:
    """`wait_ms` replaces each event's own."""
    book = rulebook_of(caller.game)
    results: dict[int, Result | APIException] = {}
    accepted: dict[int, Submission] = {}
    for index, event in enumerate(events):
        try:
            accepted[index] = accept(caller, event, book)
        except APIException as error:
            results[index] = error
    rows = recording.record_in_group(caller.game, list(accepted.values()))
    own = players.find(caller.game, caller.player_id) if caller.player_id else None
    for index, row in zip(accepted, rows, strict=True):
        # A repeated id finds the first event, which a token may see only if it is its own.
        if caller.player_id and not (own and own.pk == row["player_id"]):
            results[index] = Conflict("This event_id is already in use.", "event_id_taken")
        else:
            results[index] = _result(row, wait_ms or events[index].wait_ms or 0)
    return [results[index] for index in range(len(events))]


ANALYZE = Operation("emotion.analyze", EventRequest, analyze, analyze_many)


def accept(caller: Caller, event: EventRequest, book: Rulebook) -> Submission:
    """Check the caller's rights and read the event's facts."""
    if event.force_ml:
        caller.require_server("force a model call")
    sent = event.to_submission(caller.player_or_own(event.player_id))
    sent.is_from_token = caller.player_id is not None
    try:
        return sent.read(book)
    except Unreadable as error:
        raise invalid(error.attr, str(error)) from None


def _result(row: Row, wait_ms: int = 0) -> Result:
    answer = answer_of(row)
    if row["refinement"] != Job.Status.PENDING:
        return Result(answer)
    poll = _answer_again if wait_ms else _stored_event
    return Result(answer, PendingJob(row["job_id"], partial(poll, answer), wait_ms))


def _answer_again(earlier: Answer) -> Result:
    row = Event.objects.filter(pk=earlier["id"]).values().first()
    return _result(dict(row)) if row else Result(earlier)  # erased meanwhile


def _stored_event(earlier: Answer) -> Result:
    stored = history_of(Event.objects.filter(pk=earlier["id"]).select_related("player"))
    return Result(stored[0] if stored else earlier)
