from datetime import datetime
from typing import Any

from django.db.models import QuerySet

from agl.core import registry
from agl.core.exports import in_batches
from agl.core.models import Game, Player
from companion import design, reader
from companion.models import Conversation, Memory, Message, Reaction
from companion.services import affection, characters, intents
from companion.services.memory import keeping
from companion.services.review import maintenance

registry.add_design_sections(*design.SECTIONS)
registry.audits.register("affection")(affection.audit)
registry.seeds.register("reviewers")(maintenance.add_reviewer_group)
registry.exporters.register("review")(maintenance.export)
registry.erasers.register("review")(maintenance.erase)


@registry.seeds.register("companion")
def add_default_character() -> None:
    characters.install_default()


@registry.warm_ups.register("companion")
def warm_up() -> None:
    reader.warm_up()
    intents.warm_up()
    keeping.MemoryDraft.of("I like tea")


@registry.expired_rows.register("messages")
def old_messages(game: Game, cutoff: datetime) -> QuerySet[Message]:
    return Message.objects.filter(game=game, created_at__lt=cutoff)


@registry.expired_rows.register("reactions")
def old_reactions(game: Game, cutoff: datetime) -> QuerySet[Reaction]:
    return Reaction.objects.filter(game=game, created_at__lt=cutoff)


@registry.expired_rows.register("memories")
def old_memories(game: Game, cutoff: datetime) -> QuerySet[Memory]:
    return Memory.objects.filter(conversation__game=game, created_at__lt=cutoff)


# After the messages, whose going is what empties them.
registry.expired_rows.register("review items")(maintenance.emptied_items)


@registry.exporters.register("companion")
def export_conversations(player: Player) -> dict[str, Any]:
    return {"conversations": [_export(each) for each in player.conversations.order_by("pk")]}


def _export(conversation: Conversation) -> dict[str, Any]:
    messages = conversation.messages.values(
        *("id", "external_id", "created_at", "speaker", "source", "text", "emotion", "action"),
        *("reading", "corrected_reading", "model_labels", "is_crisis", "late_reply", "prompt"),
        *("delta", "level", "reported_at", "report_comment"),
    )
    memories = conversation.memories.values(
        *("id", "created_at", "kind", "text", "message"),
        *("subject", "attribute", "value", "replaced_by"),
    )
    loops = in_batches(conversation.loops.all())
    return {
        "character": conversation.character,
        "level": conversation.level,
        "stage": conversation.stage,
        "messages": in_batches(messages, "position"),
        "memories": memories,
        "affection": conversation.entries.values(
            "created_at", "message", "delta", "level", "reason", "note", "reference"
        ),
        "reactions": conversation.reactions.values("created_at", "event", "description", "message"),
        "loops": ({"created_at": row.created_at, **vars(row.to_loop())} for row in loops),
    }
