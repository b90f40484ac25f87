"""The response to a request for Online: the Lite response, with the model's reply laid over it."""

from typing import Any

from agl.core.models import Job
from rei.domain.narration.narrator import Tier
from rei.schemas.narration import NarrationResponse
from rei.services.delivery import Delivery


def online_response(delivery: Delivery, lite: NarrationResponse | None = None) -> dict[str, Any]:
    """`lite` is this request's own Lite response. A poll has none, and repeats the stored one."""
    answer, account, reply = delivery.answer, delivery.account, delivery.reply
    body: dict[str, Any] = {}
    if answer:
        status = Job.Status.DONE if reply else Job.Status.FAILED
        status = Job.Status.PENDING if delivery.pending_job_id or delivery.is_ready else status
        body |= answer.lite_response | {"refinement": {"status": status.value}}
        body["ready"] = delivery.is_ready
    if lite:
        # A throttled repeat gets the first request's answer, but is still not to be spoken.
        own_fields = {"speak", "silence_reason"} if answer else None
        body |= lite.model_dump(mode="json", by_alias=True, include=own_fields)
    if account:
        body["credits"] = {"charged": answer.charged if answer else 0, "balance": account.balance}
        body["voice"] = bool(account.plan and account.plan.voice)
    if reply:
        unused = None if reply.highlights else {"highlights"}
        body |= reply.model_dump(mode="json", by_alias=True, exclude=unused)
        body |= {"tier": Tier.ONLINE, "nameplate": "REI // ONLINE"}
    return body | {"downgradeReason": delivery.downgrade_reason}
