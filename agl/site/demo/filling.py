"""Plays the sample input through the services that the API uses."""

from datetime import timedelta

from django.db import transaction
from django.test.utils import override_settings
from django.utils import timezone

from agl.core.models import Game, Player
from agl.site.demo.script import Script
from companion.services import messages
from companion.services.turns import IncomingMessage
from emotion.services import feelings, recording
from emotion.services.rulebooks import rulebook_of
from rei.domain.tape import ActionPrompt
from rei.samples import samples
from rei.schemas.context import ReiContext
from rei.services import credits, hands, live, replays, subscriptions

BETWEEN_EVENTS = timedelta(seconds=75)
BETWEEN_HANDS_MS = 90_000
STARTING_STACK = 10_000


# With no key, nothing is asked of the model: there is no job that a worker could run later.
@override_settings(AGL_ANTHROPIC_API_KEY="", AGL_OPENAI_BASE_URL="")
@transaction.atomic
def add_player(game: Game, script: Script) -> bool:
    """All of a player's sample input, or none of it. False if the player is there already."""
    player, is_new = Player.objects.get_or_create(game=game, external_id=script.id)
    if is_new:
        _play(game, script)
        _chat(game, script)
        _subscribe(game, script)
        _finish_live_hands(game, script)
        _study_hands(game, player, script)
    return is_new


def _play(game: Game, script: Script) -> None:
    feelings.assign_profiles(game, script.id, personality=script.personality, region=script.region)
    book, now = rulebook_of(game), timezone.now()
    submissions = [event.to_submission(script.id).read(book) for event in script.events]
    for age, submission in enumerate(reversed(submissions)):
        submission.timestamp = now - age * BETWEEN_EVENTS
    recording.record(game, submissions)


def _chat(game: Game, script: Script) -> None:
    for text in script.lines:
        message = messages.deliver(messages.send(game, IncomingMessage(script.id, text))[0])
        if text in script.misread:
            messages.report(message, "Sample report from the demo.")


def _subscribe(game: Game, script: Script) -> None:
    if script.plan:
        subscriptions.subscribe(game, script.id, script.plan)
    if script.purchased_credits:
        credits.purchase(game, script.id, script.purchased_credits, f"{script.id}-sample-purchase")


def _finish_live_hands(game: Game, script: Script) -> None:
    stack = STARTING_STACK
    for number, net in enumerate(script.live_hands, 1):
        stack += net
        context = ReiContext.model_validate(
            {
                "table": {"sb": 50, "bb": 100},
                "hero": {"chair": 0, "stack": stack},
                "street": "RIVER",
                "pot": {"total": 2 * abs(net)},
                "last_event": {"type": "handEnd"},
                "result": {"net": net},
            }
        )
        ask = live.LiveRequest(
            context.to_spot(),
            script.locale,
            player_id=script.id,
            hand_id=f"{script.id}-{number}",
            now_ms=number * BETWEEN_HANDS_MS,
        )
        live.narrate(game, ask)


def _study_hands(game: Game, player: Player, script: Script) -> None:
    for slug in script.hands:
        [hand] = hands.store(game, script.id, hands.read_file(samples()[slug].text.encode())).hands
        chair = hand.results[0]["chair"] if hand.hero_chair is None else hand.hero_chair
        viewing = replays.Viewing(game, hand, chair, player, script.locale)
        for event in hand.to_tape().events:
            if isinstance(event, ActionPrompt) and event.chair == chair:
                replays.narrate_step(viewing, event.seq)
        replays.write_report(viewing)
