"""Reads memories: search, the prompt's briefing, and her answer to a question."""

from datetime import datetime, timedelta
from threading import Lock

from cachetools import TTLCache
from django.db.models import Case, When

from agl.text.encoder import get_encoder
from companion import resources
from companion.domain.memory.briefing import MemoryBriefing, Remembered
from companion.domain.memory.facts import SINGLE, Attribute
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


def brief(
    conversation: Conversation, query: SearchQuery, now: datetime, in_history: set[str]
) -> MemoryBriefing:
    """`in_history` has the lines that the prompt holds anyway."""

    def remembered(memory: Memory) -> Remembered:
        source = "game" if memory.kind in _FROM_THE_GAME else "player"
        return Remembered(memory.text, now - memory.created_at, source)

    away = now - conversation.last_spoke_at if conversation.line_count else None
    if not conversation.memory_count:
        return MemoryBriefing(away=away)
    facts = {each.text: remembered(each) for each in _core_facts(conversation)}
    found = search(conversation, query, PROMPT_RECALL)
    summary = summaries.current(conversation).values_list("text", flat=True).first()
    briefing = MemoryBriefing(list(facts.values()), (), summary or "", away)
    shown = in_history | {item["text"] for item in briefing.to_json().get("facts", ())}
    recalled = [remembered(each) for each in found if each.text not in shown]
    return MemoryBriefing(briefing.facts, recalled, briefing.summary, away)


def answer(conversation: Conversation, question: FactQuestion, query: SearchQuery) -> Recollection:
    answerer = Answerer(question, resources.memory_parser(), get_encoder())
    rows = current(conversation).filter(attribute__in=question.attributes).order_by("-number")
    facts = list(rows[:MAX_FACTS_SEARCHED])
    if len(facts) == MAX_FACTS_SEARCHED:
        facts += _core_facts(conversation)
    if found := answerer.from_facts([each.to_fact() for each in facts]):
        is_theirs = not any(it.text == found.quote and it.kind in _FROM_THE_GAME for it in facts)
        return Recollection(found.name, found.quote, is_theirs)
    memories = search(conversation, query, PROMPT_RECALL)
    quote, place = answerer.from_lines([each.text for each in memories])
    return Recollection("", quote, not quote or memories[place].kind not in _FROM_THE_GAME)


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


def _core_facts(conversation: Conversation) -> list[Memory]:
    """Who the player is, whatever the subject: their name, then names, then the rest."""
    importance = Case(
        When(attribute=Attribute.NAME, subject=PLAYER, then=0),
        When(subject=PLAYER, then=1),
        default=2,
    )
    facts = current(conversation).filter(attribute__in=sorted(SINGLE))
    return list(facts.order_by(importance, "-number")[:MAX_CORE_FACTS])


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
