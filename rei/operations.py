"""`rei.narrate`, for its route and the socket alike, and Online on top of any narration."""

from agl.core.api.errors import invalid
from agl.core.api.operations import Operation, PendingJob, Result
from agl.core.keys import Caller
from rei.domain.hand import HandError
from rei.domain.narration.narrator import Tier
from rei.domain.online.case import NarrationResult
from rei.domain.online.digests import step_of
from rei.models import Hand
from rei.schemas.context import ReiContext
from rei.schemas.narration import NarrationOptions, NarrationResponse, PollQuery
from rei.schemas.online import online_response
from rei.services import delivery, live, online


def narrate(caller: Caller, context: ReiContext) -> Result:
    try:
        request = live.LiveRequest(
            spot=context.to_spot(),
            locale=context.locale,
            view=context.view,
            player_id=caller.player_or_own(context.player_id),
            hand_id=context.hand_id,
            now_ms=None if context.now_ms is None else int(context.now_ms),
        )
        result = live.narrate(caller.game, request)
    except HandError as error:
        raise invalid(error.attr, error.detail, error.code) from None
    lite = NarrationResponse.of(result.value, id=result.id)
    return in_tier(caller, context, result.value, lite, context.hand_id, step_of(request.spot))


NARRATE = Operation("rei.narrate", ReiContext, narrate)


def in_tier(
    caller: Caller,
    options: NarrationOptions,
    result: NarrationResult,
    lite: NarrationResponse,
    *place: object,
    hand: Hand | None = None,
) -> Result:
    """Lite, or the Online answer on top of it. `place` names what is paid for once."""
    if options.tier is Tier.LITE:
        return Result(lite)
    player_id = caller.player_or_own(options.player_id)
    body = lite.model_dump(mode="json", by_alias=True)
    request = online.OnlineRequest(
        caller.game, player_id, result, lite.id, body, place, hand, options.collect
    )
    return online_result(online.start(request), lite, options)


def online_result(
    current: delivery.Delivery, lite: NarrationResponse | None, options: PollQuery
) -> Result:
    body, answer, job_id = online_response(current, lite), current.answer, current.pending_job_id
    if not (answer and job_id):
        return Result(body)

    def poll() -> Result:
        at_once = PollQuery(collect=options.collect)
        return online_result(delivery.poll(answer, collect=options.collect), lite, at_once)

    return Result(body, PendingJob(job_id, poll, options.wait_ms))
