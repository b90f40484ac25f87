"""Writes memories: a player's lines and their facts, game moments, and the game's notes."""

import hashlib
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from agl.core import players
from agl.core.api.errors import invalid
from agl.core.models import Game
from agl.text.encoder import get_encoder
from agl.text.line import Line
from companion import resources
from companion.domain.intents import Intent, clear_polarity
from companion.domain.memory.facts import SINGLE, Attribute, Denial, Fact, Findings, find_facts
from companion.domain.memory.follow_ups import follow_up_time
from companion.domain.memory.grammar import fold
from companion.domain.memory.loose_facts import loose_facts
from companion.domain.memory.model_facts import ModelFact, grounded_facts
from companion.domain.memory.questions import question_in
from companion.domain.memory.search import SearchKeys
from companion.domain.reading import Polarity, Speaker
from companion.models import Conversation, Memory, Message
from companion.models.memories import MAX_KEY_LENGTH
from companion.reader.intents import classify
from companion.services import characters

MIN_LINE_WORDS = 3
# A joke's admission takes back the line before it only if it says little else.
MAX_ADMISSION_WORDS = 7

_NEVER_KEPT = {Intent.CRISIS, Intent.THREAT, Intent.INSULT, Intent.LEWD}
_THE_PLAYER = re.compile(r"^(?:(?:the )?player('s)?\b|(プレイヤー))", re.IGNORECASE)


@dataclass(frozen=True)
class MemoryDraft:
    """What a line would add to memory. Making one runs the encoder, so do that before locking."""

    facts: Sequence[tuple[Fact, SearchKeys]] = ()
    denials: Sequence[Denial] = ()
    line_keys: SearchKeys | None = None  # None if the line says nothing beyond its facts
    admits_a_joke: bool = False

    @classmethod
    def of(cls, text: str, previous: str = "") -> Self:
        parser, encoder = resources.memory_parser(), get_encoder()
        length = len(Line.of(text).words)
        if parser.is_joke(text) and length <= MAX_ADMISSION_WORDS:
            return cls(admits_a_joke=True)
        found = find_facts(text, parser, encoder, previous)
        found.facts += list(loose_facts(text, found, parser, encoder, classify))
        facts = [(fact, SearchKeys.of(fact.text, encoder)) for fact in found.facts]
        says_more = length >= MIN_LINE_WORDS and _says_more(text, found)
        return cls(facts, found.denials, SearchKeys.of(text, encoder) if says_more else None)


def keep(message: Message, draft: MemoryDraft, *, follows_crisis: bool) -> None:
    """Remember a stored line of the player's. The caller saves its conversation."""
    if not may_be_kept(message):
        return
    conversation, about_message = message.conversation, _from(message)
    if draft.admits_a_joke:
        _take_back_line_before(message)
    refuted = _refuted(message, draft.denials)
    _retire(refuted, message.position)
    scrub_lines(refuted)
    for fact, keys in draft.facts:
        _add_fact(conversation, fact, keys, message.position, Memory.Kind.FACT, **about_message)
    # What follows a crisis line is often more of the same, in words that no reader flags.
    is_doubtful = follows_crisis and clear_polarity(message.current_reading) != Polarity.POSITIVE
    if draft.line_keys and not is_doubtful:
        _add(conversation, Memory.Kind.LINE, message.text, draft.line_keys, **about_message)


def may_be_kept(message: Message) -> bool:
    is_forgotten = message.memory == Message.MemoryState.FORGOTTEN
    is_unfit = message.is_crisis or is_forgotten or message.intent in _NEVER_KEPT
    return message.speaker == Speaker.PLAYER and not is_unfit


def keep_model_facts(message: Message, found: Iterable[ModelFact]) -> None:
    """Add what the model found in a line and the local rules missed."""
    facts = grounded_facts(found, message.text, resources.memory_parser())
    if not (facts and may_be_kept(message)):
        return
    conversation = message.conversation
    known = {value.casefold() for value in message.memories.values_list("value", flat=True)}
    next_line = conversation.messages.filter(position__gt=message.position, speaker=Speaker.PLAYER)
    if any(MemoryDraft.of(line.text).admits_a_joke for line in next_line.order_by("position")[:1]):
        return
    for fact in facts:
        if fact.value.casefold() not in known:
            # Keywords only, so that workers need no encoder. The line's own memory has vectors.
            keys = SearchKeys.of(fact.text, None)
            _add_fact(
                conversation, fact, keys, message.position, Memory.Kind.FACT, **_from(message)
            )
    conversation.save(update_fields=["memory_count"])


def remember_moment(conversation: Conversation, text: str) -> None:
    """Keep something notable from the game, given as a short sentence: "Got a triple kill"."""
    _add(conversation, Memory.Kind.MOMENT, text, SearchKeys.of(text, get_encoder()))
    conversation.save(update_fields=["memory_count"])


def add_note(game: Game, player_id: str, character: str, text: str) -> Memory:
    """Keep what the game says of a player. Adding the same text again keeps one memory."""
    if characters.read_line(game, character, text, Speaker.PLAYER).is_crisis:
        detail = "This reads as a mention of self-harm, which is never kept as a memory."
        raise invalid("text", detail, "crisis_text")
    encoder, in_first_person = get_encoder(), _THE_PLAYER.sub(_as_speaker, text)
    facts = find_facts(in_first_person, resources.memory_parser(), encoder).facts
    keys = SearchKeys.of(text, encoder)
    with transaction.atomic():
        conversation, _ = Conversation.objects.get_or_create(
            player=players.lock(game, player_id), character=character, defaults={"game": game}
        )
        notes = conversation.memories.current().filter(kind=Memory.Kind.NOTE, text=text)
        if not notes.exists():
            if len(facts) == 1:
                fact = replace(facts[0], text=text)
                _add_fact(conversation, fact, keys, 0, Memory.Kind.NOTE)
            else:
                _add(conversation, Memory.Kind.NOTE, text, keys)
            conversation.save(update_fields=["memory_count"])
        return notes.latest("number")


def next_number(conversation: Conversation) -> int:
    conversation.memory_count += 1
    return conversation.memory_count


def scrub_lines(facts: Iterable[Memory]) -> None:
    """Cut these facts' clauses out of what is remembered of the lines that told them."""
    for fact in facts:
        lines = Memory.objects.filter(message=fact.message_id, kind=Memory.Kind.LINE)
        for line in lines.without_keys() if fact.message_id else ():
            line.text = fold(line.text).replace(fact.text, "…")
            line.save(update_fields=["text"])


def _says_more(text: str, found: Findings) -> bool:
    parser = resources.memory_parser()
    clauses, told = parser.clauses(text), {fact.text for fact in found.facts}
    if len(clauses) == 1 and question_in(text, parser):  # it would crowd out its own answer
        return False
    rest = fold(text)
    for clause in told:
        rest = rest.replace(clause, " ")
    return len(parser.content_words(rest)) > bool(told)


def _as_speaker(player: re.Match[str]) -> str:
    return "私" if player[2] else "my" if player[1] else "I"


def _from(message: Message) -> dict[str, Any]:
    return {"message": message, "created_at": message.created_at}


def _add(
    conversation: Conversation, kind: Memory.Kind, text: str, keys: SearchKeys, **fields: Any
) -> None:
    """Saying the same thing again only makes its memory recent."""
    key = f"{kind}/{hashlib.sha256(text.casefold().encode()).hexdigest()[:32]}"
    fields = {"created_at": timezone.now(), "text": text} | fields
    if not conversation.memories.filter(key=key).update(**fields):
        number = next_number(conversation)
        conversation.memories.create(number=number, kind=kind, key=key, **vars(keys), **fields)


def _add_fact(
    conversation: Conversation,
    fact: Fact,
    keys: SearchKeys,
    position: int,
    kind: Memory.Kind,
    **fields: Any,
) -> None:
    memory = Memory(
        conversation=conversation,
        kind=kind,
        text=fact.text,
        key=fact.key[:MAX_KEY_LENGTH],
        subject=fact.subject,
        attribute=fact.attribute,
        value=fact.value,
        category=fact.category,
        **vars(keys),
        **fields,
    )
    rivals = Q(key=memory.key)
    alike = Q(subject=fact.subject, attribute=fact.attribute)
    if fact.attribute in SINGLE and not fact.is_additional:
        rivals = alike
    elif fact.attribute is Attribute.NAME and fact.value:
        rivals = alike & Q(value__iexact=fact.value)
    older = list(conversation.memories.current().without_keys().filter(rivals))
    if any(each.created_at > memory.created_at for each in older):  # this one arrived late
        scrub_lines([memory])
        return
    # Retired facts wait for one line only, so each key holds at most one generation of them.
    conversation.memories.filter(key=memory.key, replaced_by__lt=position).delete()
    _retire(older, position)
    scrub_lines(it for it in older if not fact.agrees_with(it.to_fact()))
    told_at = memory.created_at.astimezone(conversation.game.zone)
    memory.follow_up_at = follow_up_time(fact, told_at, resources.memory_parser())
    memory.number = next_number(conversation)
    memory.save(force_insert=True)


def _refuted(message: Message, denials: Sequence[Denial]) -> list[Memory]:
    if not denials:
        return []
    attributes = {denial.attribute for denial in denials}
    facts = message.conversation.memories.current().without_keys()
    facts = facts.filter(
        attribute__in=list(Attribute) if Attribute.EXISTS in attributes else attributes,
        subject__in={denial.subject for denial in denials},
        created_at__lte=message.created_at,
    )
    return [fact for fact in facts if any(denial.refutes(fact.to_fact()) for denial in denials)]


def _retire(facts: Sequence[Memory], position: int) -> None:
    if facts:
        Memory.objects.filter(pk__in=[each.pk for each in facts]).update(replaced_by=position)


def _take_back_line_before(message: Message) -> None:
    conversation = message.conversation
    earlier = conversation.messages.filter(position__lt=message.position, speaker=Speaker.PLAYER)
    joke = earlier.order_by("-position").first()
    if joke is None:
        return
    joke.memories.all().delete()
    retired = conversation.memories.filter(attribute__in=list(Attribute), replaced_by=joke.position)
    for fact in retired.without_keys():
        fact.replaced_by, fact.number = None, next_number(conversation)
        fact.save(update_fields=["replaced_by", "number"])
