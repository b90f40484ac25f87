"""A chat with a character as a writer has her in the form, saved or not. Nothing is stored."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import Any

from django.db import transaction
from django.utils import timezone

from agl.core.jobs import waiting
from agl.core.models import Game
from agl.llm.model_tasks import fallback_of, reply_of
from agl.llm.submit import submit
from agl.text.line import Line
from companion import tasks
from companion.domain.affection import Stage
from companion.domain.care import care_needed
from companion.domain.context import ReplyContext
from companion.domain.intents import Intent
from companion.domain.languages import language_for
from companion.domain.loops import LoopReport
from companion.domain.persona import Persona
from companion.domain.reactions import LineChooser, ReactionState
from companion.domain.reading import Speaker
from companion.domain.turns import Turn
from companion.models import Conversation
from companion.services import characters, game_events, lore, reactions, replies
from companion.services.intents import find_intent, preceding_lines
from emotion.services import feelings

MODEL_WAIT_MS = 10_000


@dataclass(frozen=True)
class Trial:
    text: str
    emotion: str
    language: str
    occasion: str = ""
    lore: Sequence[str] = ()
    prompt: str = ""
    note: str = ""


def try_line(
    persona: Persona, said: list[str], stage: Stage, game: Game, asks_model: bool
) -> Trial:
    """`said` is the player's lines and hers by turns, ending with the player's."""
    context = _context(persona, said, stage)
    lore.prepare(persona.lore)
    spoken = replies.local_reply(game, context, persona)
    prompt = replies.prompt_for(game, context, persona).whole
    found = lore.lore_for(context, persona.lore)
    trial = Trial(spoken.text, spoken.emotion, context.language, spoken.occasion, found, prompt)
    care = care_needed(context)
    if not asks_model or (care and care.gives_contacts):
        return trial
    with transaction.atomic():
        ticket = submit(tasks.TRIAL, game, tasks.UnansweredTurn(None, context, persona))
    if (job := ticket.job) is None:
        return replace(trial, note=f"The model was not asked: {ticket.refusal}.")
    waiting.wait([job.pk], MODEL_WAIT_MS)
    job.refresh_from_db()
    if not job.is_done:
        cause = "it was too slow" if job.is_pending else fallback_of(job)
        return replace(trial, note=f"The model's line is not used: {cause}.")
    reply = reply_of(job)
    return replace(
        trial, text=reply["reply"], emotion=reply["emotion"], occasion="", note="By the model."
    )


def try_event(
    persona: Persona,
    event_type: str,
    data: dict[str, Any],
    said: list[str],
    stage: Stage,
    game: Game,
) -> Trial:
    """Her reaction with no cooldown in the way. Raises ValueError for unreadable data."""
    language = _context(persona, said[:-1], stage).language if said else "en"
    row = feelings.try_event(game, event_type, data)
    event = game_events.read(row, Conversation(game=game), persona.event_rules.fields)
    chooser = LineChooser(event, ReactionState(), stage, language)
    rules = reactions.rules_for(chooser, persona, has_met=bool(said))
    if not (line := chooser.choose(rules, [], Random())):
        return Trial("…", event.emotion, language, note="No reaction covers this event.")
    note = f"Reaction: {', '.join(rules[0].on or rules[0].feeling)} {rules[0].when}"
    return Trial(line.text, rules[0].emotion or event.emotion, language, note=note)


def _context(persona: Persona, said: list[str], stage: Stage) -> ReplyContext:
    turns: list[Turn] = []
    now, language = timezone.now(), "en"
    for position, text in enumerate(said, 1):
        speaker = Speaker.PLAYER if position % 2 else Speaker.CHARACTER
        reading, intent = characters.read_with(persona, text, speaker, None, None), Intent.CHAT
        if speaker is Speaker.PLAYER:
            intent = find_intent(Line.of(text), reading, preceding_lines(turns, now))
            language = language_for(text, reading, language)
        turns.append(Turn(position, now, speaker, text, reading, intent))
    topic = persona.topic_of(Line.of(said[-1]))
    return ReplyContext(turns[-1], tuple(turns[:-1]), stage, language, LoopReport(), topic)
