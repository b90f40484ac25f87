"""Memory's part in a turn."""

from dataclasses import replace

from agl.core.models import Game
from companion import resources
from companion.domain.context import ReplyContext
from companion.domain.intents import Intent
from companion.domain.memory.facts import Attribute, refers_back
from companion.domain.memory.lexicon import PLAYER
from companion.domain.memory.questions import Recollection, question_in
from companion.domain.prompts import HISTORY_LINES
from companion.domain.reading import Speaker
from companion.models import Conversation, Message
from companion.services.memory import keeping, recall

# These are answered as what they are, even when they are put as a question about the past.
_MORE_PRESSING = {
    *(Intent.CRISIS, Intent.THREAT, Intent.INSULT, Intent.LEWD, Intent.UNSUPPORTED),
    *(Intent.GOODBYE, Intent.GOODNIGHT, Intent.GRIEF),
}
# "Do you forgive me?" is close in meaning to a remembered apology, but does not ask for it.
_ASKING_SOMETHING_ELSE = {
    *(Intent.MAKING_UP, Intent.HER_FEELINGS, Intent.FLIRTING, Intent.TEASING, Intent.ADVICE),
    *(Intent.REASSURANCE, Intent.SELF_DOUBT, Intent.INVITATION, Intent.OFFER, Intent.HUG),
}


class TurnMemory:
    """Made before the player is locked, since that runs the encoder."""

    def __init__(self, game: Game, player_id: str, character: str, speaker: Speaker, text: str):
        parser, is_players = resources.memory_parser(), speaker is Speaker.PLAYER
        self._query = recall.query_for(text)
        self._question = question_in(text, parser) if is_players else None
        self._event = parser.grammar_of(text).event.search(text) if is_players else None
        self._recollection: Recollection | None = None
        self._recall: recall.TurnRecall | None = None
        previous = None
        if is_players and refers_back(text, parser):
            theirs = Message.objects.filter(
                conversation__player__game=game,
                conversation__player__external_id=player_id,
                conversation__character=character,
                speaker=speaker,
            )
            previous = theirs.order_by("-position").values_list("text", flat=True).first()
        self._draft = (
            keeping.MemoryDraft.of(text, previous or "") if is_players else keeping.MemoryDraft()
        )

    def settle_intent(self, intent: Intent, conversation: Conversation) -> Intent:
        """The intent, given whether the line tells a fact or asks for one."""
        question = self._question
        is_vague = question and not (question.is_certain or question.attribute)
        intent_stands = intent in _MORE_PRESSING or (is_vague and intent in _ASKING_SOMETHING_ELSE)
        if question and not intent_stands:
            found = self._recall_in(conversation).answer(question)
            if found.name or found.quote or question.is_certain:
                self._recollection = found
                return Intent.MEMORY
        own = {fact.attribute for fact, _ in self._draft.facts if fact.subject == PLAYER}
        if own - {Attribute.PLAN} and intent in (Intent.CHAT, Intent.ANSWER):
            return Intent.ABOUT_SELF
        return intent

    def inform(
        self, context: ReplyContext, conversation: Conversation, *, for_prompt: bool
    ) -> ReplyContext:
        """Call this before `keep`, and before the conversation's `last_spoke_at` moves."""
        now, told = context.turn.at, [fact for fact, _ in self._draft.facts]
        names = (it.value for it in told if (it.subject, it.attribute) == (PLAYER, Attribute.NAME))
        context = replace(
            context,
            recollection=self._recollection,
            new_name="" if context.turn.reading.is_abusive else next(filter(None, names), ""),
        )
        if self._event:
            recall.drop_follow_up(conversation, self._event[0].lower(), now)
        elif conversation.memory_count and context.is_open_to_follow_up:
            event = recall.take_follow_up(conversation, context.language, now)
            context = replace(context, past_event=event)
        if for_prompt:
            in_history = {turn.text for turn in context.earlier[-HISTORY_LINES:]}
            briefing = self._recall_in(conversation).brief(now, in_history)
            context = replace(context, briefing=briefing)
        return context

    def keep(self, message: Message, context: ReplyContext) -> None:
        keeping.keep(message, self._draft, follows_crisis=context.follows_crisis)

    def _recall_in(self, conversation: Conversation) -> recall.TurnRecall:
        self._recall = self._recall or recall.TurnRecall(conversation, self._query)
        return self._recall
