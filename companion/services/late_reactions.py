"""The model's line for a big moment, which takes the place of the ready-made one."""

from agl.core import players
from agl.core.models import Job
from companion import resources
from companion.domain.persona import Persona
from companion.domain.prompts import HISTORY_LINES, Prompt, build_reaction_prompt
from companion.models import Message, Reaction
from companion.services.awareness import Awareness
from companion.services.review.corrections import key_of


def prompt_for(reaction: Reaction, persona: Persona) -> Prompt:
    conversation = reaction.conversation
    recent = Message.objects.filter(
        conversation=conversation, position__gt=conversation.line_count - HISTORY_LINES
    )
    return build_reaction_prompt(
        reaction.description,
        recent.turns(),
        persona,
        conversation.stage,
        conversation.language,
        resources.wording(),
    )


def replace_line(job: Job, text: str, emotion: str) -> Reaction | None:
    """None if the reaction was deleted while it waited."""
    player = players.locking().filter(pk=job.player_id or 0).first()
    reaction = Reaction.objects.filter(job=job).first()
    if player is None or reaction is None:
        return None
    Message.objects.filter(reaction=reaction).update(
        source=Message.Source.LLM,
        text=text,
        line_key=key_of(text),
        emotion=emotion,
        action=Awareness(job.game, player.pk).action_for(emotion),
    )
    reaction.refinement = job.status
    reaction.save(update_fields=["refinement"])
    return reaction
