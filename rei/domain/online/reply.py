"""The model's reply: its shape, its caps, and the check that it passes before anyone sees it."""

from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError
from pydantic.alias_generators import to_camel

from rei.domain.narration.bank import Locale
from rei.domain.narration.moments import StatusTag
from rei.domain.narration.wording import printable
from rei.domain.online.checks import faults_in, is_written_in
from rei.domain.online.checks.lexicon import CheckLexicon
from rei.domain.online.evidence import ReplyEvidence
from rei.domain.online.faults import Fault, FaultReason

MAX_LINE = 120
MAX_DETAILS = 3
MAX_HIGHLIGHTS = 3
MAX_PARAGRAPH = 500
MAX_PARAGRAPHS = 6

# The state of the connection or the player, and whether a hand is real, are not the model's to say.
_RESERVED_TAGS = (StatusTag.OFFLINE, StatusTag.COOL_DOWN, StatusTag.WHAT_IF)
TAGS = [tag.value for tag in StatusTag if tag not in _RESERVED_TAGS]


def _tag(value: Any) -> Any:
    tag = value.strip().upper() if isinstance(value, str) else value
    return StatusTag.WAITING_OPPONENT if tag == "WAIT" else tag


def _share_or_none(value: Any) -> Any:
    """Local servers do not enforce a number's bounds, and a line can do without its confidence."""
    return None if isinstance(value, int | float) and not 0 <= value <= 1 else value


_Text = Annotated[str, AfterValidator(printable)]


class LineReply(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, validate_by_name=True)

    status_tag: Annotated[StatusTag, BeforeValidator(_tag)]
    key_line: _Text
    details: list[_Text] = []
    highlights: list[str] = []
    confidence: Annotated[float | None, Field(strict=True), BeforeValidator(_share_or_none)] = None


class DeepReply(LineReply):
    analysis: list[_Text] = []


@dataclass(frozen=True, slots=True)
class Terms:
    """What one reply is held to."""

    evidence: ReplyEvidence
    highlights: tuple[str, ...]
    is_deep: bool
    locale: Locale


class Rejected(ValueError):
    def __init__(self, fault: Fault) -> None:
        super().__init__(fault.reason.value)
        self.fault = fault


def reply_schema(terms: Terms) -> dict[str, Any]:
    """Every field is asked for, though a reply can do without some.

    A local server enforces the bounds, without which a small model writes until it is cut off.
    """
    line = {"type": "string", "maxLength": MAX_LINE}
    highlight = {"type": "string", "enum": [*terms.highlights]}
    properties = {
        "statusTag": {"type": "string", "enum": TAGS},
        "keyLine": line | {"minLength": 1},
        "details": {"type": "array", "items": line, "maxItems": MAX_DETAILS},
        "highlights": {"type": "array", "items": highlight, "maxItems": MAX_HIGHLIGHTS},
        "confidence": {"type": "number", "minimum": 0, "maximum": 1},
    }
    if terms.is_deep:
        paragraph = {"type": "string", "maxLength": MAX_PARAGRAPH}
        properties["analysis"] = {"type": "array", "items": paragraph, "maxItems": MAX_PARAGRAPHS}
    return {"type": "object", "properties": properties, "required": list(properties)}


def checked(document: Any, terms: Terms, lexicon: CheckLexicon) -> DeepReply:
    """The reply as it will be shown. Raises `Rejected`."""
    try:
        reply = DeepReply.model_validate(document)
    except ValidationError as error:
        field = ".".join(map(str, error.errors()[0]["loc"]))
        raise Rejected(Fault(FaultReason.MALFORMED, field)) from None
    targets = (target.strip().lower() for target in reply.highlights)
    reply.highlights = [each for each in dict.fromkeys(targets) if each in terms.highlights]
    del reply.highlights[MAX_HIGHLIGHTS:]
    reply.details = list(filter(None, reply.details))
    reply.analysis = list(filter(None, reply.analysis)) if terms.is_deep else []
    if fault := _fault(reply, terms, lexicon):
        raise Rejected(fault)
    return reply


def _fault(reply: DeepReply, terms: Terms, lexicon: CheckLexicon) -> Fault | None:
    if not reply.key_line or reply.status_tag not in TAGS:
        return Fault(FaultReason.MALFORMED, "statusTag" if reply.key_line else "keyLine")
    lines = [reply.key_line, *reply.details]
    # Length comes first, so that the patterns never run over more than a few lines.
    for texts, most, longest in (
        (lines, 1 + MAX_DETAILS, MAX_LINE),
        (reply.analysis, MAX_PARAGRAPHS, MAX_PARAGRAPH),
    ):
        for place, text in enumerate(texts):
            if place >= most or len(text) > longest:
                return Fault(FaultReason.TOO_LONG, text)
    lines += reply.analysis
    for line in lines:
        for fault in faults_in(line, terms.evidence, lexicon):
            return fault
    foreign = (line for line in lines if not is_written_in(terms.locale, line, lexicon))
    return next((Fault(FaultReason.LANGUAGE, line) for line in foreign), None)


def labelled(reply: DeepReply, label: str) -> DeepReply:
    """A what-if must never be mistaken for what happened."""
    verdict, details = reply.key_line, reply.details
    line = verdict if verdict.startswith("IF:") else f"{label} — {verdict}"
    if len(line) > MAX_LINE:
        line, details = label, [verdict, *details][:MAX_DETAILS]
    changes = {"status_tag": StatusTag.WHAT_IF, "key_line": line, "details": details}
    return reply.model_copy(update=changes)
