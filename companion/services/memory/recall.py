"""Reads memories: search, the prompt's briefing, and her answer to a question."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import cached_property
from threading import Lock

from cachetools import TTLCache
from django.db.models import Case, When

from agl.text.encoder import get_encoder
from companion import resources
from companion.domain.memory.briefing import MemoryBriefing, Remembered
from companion.domain.memory.facts import SINGLE, Attribute, Fact
from companion.domain.memory.follow_ups import STALE_AFTER
from companion.domain.memory.lexicon import PLAYER
from companion.domain.memory.questions import Answerer, FactQuestion, Recollection
from companion.domain.memory.search import MemoryIndex, SearchQuery
from companion.models import Conversation, Memory
from companion.models.memories import MemoryQuerySet
from companion.services.memory import summaries

PROMPT_RECALL = 10
SPARE_CANDIDATES = 30
MAX_CORE_FACTS = 30
MAX_FACTS_SEARCHED = 300
CACHE_BYTES, CACHE_SECONDS = 32 * 2**20, 15 * 60

# An index holds no text, and what it finds is read from the database. So a deletion in another
# process needs no signal.
_indexes: TTLCache[tuple[int, datetime], MemoryIndex] = TTLCache(
    CACHE_BYTES, CACHE_SECONDS, getsizeof=lambda index: min(index.size, CACHE_BYTES)
)
_indexes_lock = Lock()

_FROM_THE_GAME = (Memory.Kind.MOMENT, Memory.Kind.NOTE)
_FACT = ("subject", "attribute", "value", "text", "category", "kind")


def query_for(text: str) -> SearchQuery:
    return SearchQuery.of(text, get_encoder())


def search(conversation: Conversation, query: SearchQuery, limit: int) -> list[Memory]:
    """The most relevant memories, best first. Call it before writing any in this transaction."""
    for is_retry in (False, True):
        index = _index(conversation, reload=is_retry)
        shortlist = index.shortlist(query, limit + SPARE_CANDIDATES)
        rows = conversation.memories.current().filter(number__in=list(shortlist.keyword_scores))
        vectors = dict(rows.values_list("number", "vectors"))
        if len(shortlist.keyword_scores) - len(vectors) <= SPARE_CANDIDATES // 2:
            break  # else too many of the index's memories have gone since it was loaded
    ranked = shortlist.rank(query, vectors)[: 2 * limit]
    found = {each.number: each for each in current(conversation).filter(number__in=ranked)}
    return _one_per_line([found[number] for number in ranked if number in found])[:limit]


@dataclass
class TurnRecall:
    """What one line brings to mind. Her answer and the prompt share its queries."""

    conversation: Conversation
    query: SearchQuery

    def brief(self, now: datetime, in_history: set[str]) -> MemoryBriefing:
        """`in_history` has the lines that the prompt holds anyway."""

        def remembered(text: str, kind: str, created_at: datetime) -> Remembered:
            return Remembered(
                text, now - created_at, "game" if kind in _FROM_THE_GAME else "player"
            )

        conversation = self.conversation
        away = now - conversation.last_spoke_at if conversation.line_count else None
        if not conversation.memory_count:
            return MemoryBriefing(away=away)
        core = _core_facts(conversation).values_list("text", "kind", "created_at")
        facts = {row[0]: remembered(*row) for row in core}
        summary = summaries.current(conversation).values_list("text", flat=True).first()
        briefing = MemoryBriefing(list(facts.values()), (), summary or "", away)
        shown = in_history | {item["text"] for item in briefing.to_json().get("facts", ())}
        unshown = (each for each in self._relevant if each.text not in shown)
        recalled = [remembered(each.text, each.kind, each.created_at) for each in unshown]
        return replace(briefing, recalled=recalled)

    def answer(self, question: FactQuestion) -> Recollection:
        answerer = Answerer(question, resources.memory_parser(), get_encoder())
        rows = current(self.conversation).filter(subject__in=answerer.subjects)
        newest = rows.order_by("-number").values_list("number", *_FACT)
        searched = [
            row
            for attributes in _in_groups(question.attributes)
            for row in newest.filter(attribute__in=attributes)[:MAX_FACTS_SEARCHED]
        ]
        facts = {
            Fact(subject, Attribute(attribute), *rest): kind
            for _, subject, attribute, *rest, kind in sorted(searched, reverse=True)
        }
        if found := answerer.from_facts(list(facts)):
            sources = {kind for fact, kind in facts.items() if fact.text == found.quote}
            return replace(found, is_quote_theirs=sources.isdisjoint(_FROM_THE_GAME))
        quote, place = answerer.from_lines([each.text for each in self._relevant])
        return Recollection(
            "", quote, not quote or self._relevant[place].kind not in _FROM_THE_GAME
        )

    @cached_property
    def _relevant(self) -> list[Memory]:
        return search(self.conversation, self.query, PROMPT_RECALL)


def _in_groups(attributes: Sequence[Attribute]) -> Iterable[set[Attribute]]:
    """Apart, so that hundreds of likes cannot crowd out a name or a job."""
    return filter(None, (set(attributes) - SINGLE, set(attributes) & SINGLE))


def take_follow_up(conversation: Conversation, language: str, now: datetime) -> str:
    """The event that she should now ask about, or "". She asks once."""
    plans = current(conversation).filter(
        attribute=Attribute.PLAN, follow_up_at__range=(now - STALE_AFTER, now)
    )
    for plan in plans.order_by("-number"):
        if plan.value.isascii() == (language == "en"):  # the event's name goes into her line
            Memory.objects.filter(pk=plan.pk).update(follow_up_at=None)
            return plan.value
    return ""


def drop_follow_up(conversation: Conversation, event: str, now: datetime) -> None:
    """The player has brought up the event themselves, so she need not ask."""
    due = now + timedelta(hours=8)
    plans = conversation.memories.filter(attribute=Attribute.PLAN, follow_up_at__lte=due)
    plans.filter(value__contains=event).update(follow_up_at=None)


def current(conversation: Conversation) -> MemoryQuerySet:
    return Memory.objects.filter(conversation=conversation).current().without_keys()


def _core_facts(conversation: Conversation) -> MemoryQuerySet:
    """Who the player is, whatever the subject: their name, then names, then the rest."""
    importance = Case(
        When(attribute=Attribute.NAME, subject=PLAYER, then=0),
        When(subject=PLAYER, then=1),
        default=2,
    )
    facts = current(conversation).filter(attribute__in=sorted(SINGLE))
    return facts.order_by(importance, "-number")[:MAX_CORE_FACTS]


def _one_per_line(memories: list[Memory]) -> list[Memory]:
    """A line's memory holds its facts' words, so it stands for all of them, in the best place."""
    lines = {each.message_id: each for each in memories if each.kind == Memory.Kind.LINE}
    kept: dict[object, Memory] = {}
    for memory in memories:
        has_line = memory.message_id in lines
        place = memory.message_id if has_line else (memory.message_id, memory.text)
        kept.setdefault(place, lines[memory.message_id] if has_line else memory)
    return list(kept.values())


def _index(conversation: Conversation, *, reload: bool) -> MemoryIndex:
    key = (conversation.pk, conversation.created_at)
    with _indexes_lock:
        index = MemoryIndex() if reload else _indexes.get(key) or MemoryIndex()
    if index.last_number < conversation.memory_count:
        unseen = conversation.memories.current().filter(number__gt=index.last_number)
        index = index.extended(
            list(unseen.order_by("number").values_list("number", "terms", "signs"))
        )
    with _indexes_lock:
        _indexes[key] = index
    return index
