"""What follows when a stored line turns out to be about self-harm, and the mail to staff."""

import logging
from collections import Counter

from django.conf import settings
from django.core.mail import send_mail
from django.template.defaultfilters import pluralize
from django.urls import reverse

from companion.models import Message, ReviewFlag
from companion.services import affection, memory

logger = logging.getLogger(__name__)


def flagged(message: Message) -> None:
    """The model or a reviewer has seen a crisis. The caller holds the player's lock."""
    affection.refund_crisis(message)
    memory.forget_crisis(message)


def send_due_mail() -> None:
    """One mail for all new crises. It names games and counts, and no player or word of chat."""
    flags = ReviewFlag.objects.filter(needs_mail=True)
    due = dict(flags.values_list("pk", "item__game__slug"))
    # Each is claimed before it is sent, so that two workers do not both send it.
    claimed = [pk for pk in due if flags.filter(pk=pk).update(needs_mail=False)]
    if not (claimed and settings.AGL_CRISIS_EMAILS):
        return
    count = len(claimed)
    subject = f"{count} new crisis line{pluralize(count)} to review"
    body = [
        "A player may be at risk of self-harm.\n",
        *(f"{game}: {n}" for game, n in sorted(Counter(due[pk] for pk in claimed).items())),
        f"\nOpen {reverse('review')}?reason=crisis on your AGL server.",
    ]
    try:
        send_mail(
            settings.EMAIL_SUBJECT_PREFIX + subject,
            "\n".join(body),
            settings.SERVER_EMAIL,
            settings.AGL_CRISIS_EMAILS,
        )
    except OSError as error:
        ReviewFlag.objects.filter(pk__in=claimed).update(needs_mail=True)
        logger.warning("Could not mail a crisis notice: %s", error)
