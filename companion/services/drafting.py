"""Has the model write a character's missing lines, once, for a writer to accept."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet

from agl.core.models import Feature, Game, Job
from agl.llm.model_tasks import Fallback, InvalidReply, ModelRequest, ModelTask, Replacement
from agl.llm.questions import Question, data_turn
from agl.llm.submit import submit_many
from companion import resources
from companion.domain.persona import Persona
from companion.domain.prompts import describe
from companion.domain.templates import ANY_STAGE, SLOTS
from companion.models import Character, LineDraft
from companion.services import occasions
from companion.services.occasions import OccasionBrief

OCCASIONS_PER_CALL = 10
MAX_TOKENS = 4000
MAX_LINES = 12
MAX_LINE_LENGTH = 300
SAMPLE_LINES = 12
SCHEMA_KEY = re.compile(r"[a-z0-9_.]{1,64}")
SLOT = re.compile(r"\{+[^{}]*\}+")
SHELVES = (ANY_STAGE, "cold", "fond")
LINE_SCHEMA = {"type": "string", "maxLength": MAX_LINE_LENGTH}
SHELVES_SCHEMA = {
    "type": "object",
    "properties": {
        name: {"type": "array", "items": LINE_SCHEMA, "maxItems": 4 if name == ANY_STAGE else 1}
        for name in SHELVES
    },
    "required": list(SHELVES),
}

Shelves = dict[str, list[str]]


class Commission(NamedTuple):
    persona: Persona
    language: str
    briefs: Sequence[OccasionBrief]


class DraftLines(ModelTask[Commission]):
    name = "companion.draft_lines"
    feature = Feature.COMPANION
    timeout_factor = 9

    def build(self, game: Game, commission: Commission) -> ModelRequest:
        persona, language, briefs = commission
        wording = resources.wording()
        own = persona.templates.get(language, {})
        # A topic's name may be anything, but a schema's keys may not.
        by_key = {
            brief.name if SCHEMA_KEY.fullmatch(brief.name) else f"topic_{number}": brief
            for number, brief in enumerate(briefs)
        }
        material = {
            "name": persona.name,
            "character": describe(persona, wording),
            "lines_so_far": [
                own[name][ANY_STAGE][0] for name in sorted(own) if own[name].get(ANY_STAGE)
            ][:SAMPLE_LINES],
            "occasions": {key: brief.when for key, brief in by_key.items()},
        }
        question = Question(
            system=wording["frame"]["draft"]
            .strip()
            .replace("{language}", wording["language"][language]),
            messages=[data_turn(material)],
            reply_schema={
                "type": "object",
                "properties": dict.fromkeys(by_key, SHELVES_SCHEMA),
                "required": list(by_key),
            },
            max_tokens=MAX_TOKENS,
            model=settings.AGL_STRONG_MODEL,
        )
        names = {key: brief.name for key, brief in by_key.items()}
        return ModelRequest(question, "draft lines", context={"occasions": names})

    def check(self, job: Job, document: Any) -> dict[str, Shelves]:
        written = document if isinstance(document, dict) else {}
        names = job.payload["context"]["occasions"]
        usable = {name: _usable(name, written.get(key)) for key, name in names.items()}
        if not any(usable.values()):
            raise InvalidReply("none of the lines could be used")
        return usable

    def apply(self, job: Job, reply: Any) -> list[Replacement]:
        for occasion, lines in reply.items():
            outcome = {"lines": lines} if lines else {"failure": Fallback.INVALID_REPLY}
            LineDraft.objects.filter(job_id=job.pk, occasion=occasion).update(**outcome)
        return []

    def fail(self, job: Job, reason: Fallback) -> None:
        LineDraft.objects.filter(job_id=job.pk).update(failure=reason)


DRAFT = DraftLines()


def missing(character: Character, language: str) -> list[OccasionBrief]:
    """The occasions with neither lines nor a draft."""
    own = character.templates.get(language, {})
    drafts = character.drafts.filter(language=language, failure="")
    drafted = set(drafts.values_list("occasion", flat=True))
    replies = [
        brief
        for brief in occasions.briefs(language, character.topics)
        if not (brief.is_care or any(own.get(brief.name, {}).values()))
    ]
    wanted = [*replies, *occasions.missing_reactions(character.reactions, language)]
    return [brief for brief in wanted if brief.name not in drafted]


def commissions(character: Character, language: str) -> list[Commission]:
    persona, briefs = character.to_persona(), missing(character, language)
    starts = range(0, len(briefs), OCCASIONS_PER_CALL)
    return [Commission(persona, language, briefs[at : at + OCCASIONS_PER_CALL]) for at in starts]


@transaction.atomic
def request_drafts(character: Character, language: str, payer: Game) -> Fallback | None:
    """Returns why some were not asked for. The lock keeps a double click from paying twice."""
    character = _locked(character)
    character.drafts.filter(language=language).exclude(failure="").delete()
    wanted = commissions(character, language)
    tickets = submit_many(DRAFT, payer, wanted) if wanted else []
    LineDraft.objects.bulk_create(
        LineDraft(character=character, language=language, occasion=brief.name, job_id=ticket.job.pk)
        for commission, ticket in zip(wanted, tickets, strict=True)
        if ticket.job
        for brief in commission.briefs
    )
    return next((ticket.refusal for ticket in tickets if ticket.refusal), None)


def ready(character: Character) -> QuerySet[LineDraft]:
    return character.drafts.filter(lines__isnull=False)


@transaction.atomic
def accept(character: Character, chosen: Mapping[int, Shelves]) -> int:
    """Adds drafts, as the writer left them, to any lines written since. Raises ValidationError."""
    character = _locked(character)
    drafts = list(ready(character).filter(pk__in=chosen))
    for draft in drafts:
        for shelf, lines in chosen[draft.pk].items():
            own = _shelves_of(character, draft)
            own[shelf] = list(dict.fromkeys([*own.get(shelf, ()), *lines]))
    character.clean()
    character.save()
    ready(character).filter(pk__in=chosen).delete()
    return len(drafts)


def _shelves_of(character: Character, draft: LineDraft) -> Any:
    """Where the draft's lines go. A reaction joins the character's own for that event, if any."""
    blank = next(
        (b.reaction for b in occasions.reaction_briefs() if b.name == draft.occasion), None
    )
    if blank is None:
        return character.templates.setdefault(draft.language, {}).setdefault(draft.occasion, {})
    trigger = ("on", "feeling", "when")
    same = (r for r in character.reactions if all(r.get(key) == blank.get(key) for key in trigger))
    if (rule := next(same, None)) is None:
        character.reactions.append(rule := {**blank, "lines": {}})
    return rule["lines"].setdefault(draft.language, {})


def _locked(character: Character) -> Character:
    return Character.objects.select_for_update(no_key=True).get(pk=character.pk)


def _usable(occasion: str, written: Any) -> Shelves:
    shelves = {}
    for shelf in SHELVES:
        lines = written.get(shelf) if isinstance(written, dict) else None
        texts = (
            [" ".join(x.split()) for x in lines if isinstance(x, str)]
            if isinstance(lines, list)
            else []
        )
        shelves[shelf] = [text for text in dict.fromkeys(texts) if _fits(text, occasion)][
            :MAX_LINES
        ]
    return {shelf: lines for shelf, lines in shelves.items() if lines}


def _fits(line: str, occasion: str) -> bool:
    slots = {SLOTS[occasion]} if occasion in SLOTS else set()
    return 0 < len(line) <= MAX_LINE_LENGTH and set(SLOT.findall(line)) == slots
