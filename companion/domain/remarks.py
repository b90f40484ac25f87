"""When she may bring up what happened in the game."""

from companion.domain.context import News, NewsKind, ReplyContext
from companion.domain.intents import Intent
from companion.domain.loops import Intervention

_SMALL_TALK = {
    Intent.CHAT,
    Intent.UNCLEAR,
    Intent.ACKNOWLEDGEMENT,
    Intent.LAUGHTER,
    Intent.QUESTION,
    Intent.AGREEMENT,
    Intent.NEVER_MIND,
    Intent.GREETING,
    Intent.HOMECOMING,
    Intent.ATTENTION,
}
_OPEN_TO_BAD_NEWS = _SMALL_TALK | {
    Intent.HOW_ARE_YOU,
    Intent.BAD_DAY,
    Intent.ANNOYED,
    Intent.GRUMBLE,
    Intent.TIRED,
    Intent.ADVICE,
}
_OPEN_TO_GOOD_NEWS = _SMALL_TALK | {
    Intent.HOW_ARE_YOU,
    Intent.DOING_FINE,
    Intent.GOOD_NEWS,
    Intent.PLEASED,
}


def is_open_to_news(context: ReplyContext) -> bool:
    """Whether any news could be brought up now."""
    return (
        context.turn.is_players
        and context.turn.intent in _OPEN_TO_BAD_NEWS | _OPEN_TO_GOOD_NEWS
        and context.topic is None
        and context.intervention in (None, Intervention.OFFER_SUPPORT)
        and not context.follows_crisis
    )


def suits(news: News, intent: Intent) -> bool:
    is_bad = news.kind in (NewsKind.DEATH_STREAK, NewsKind.LOSS_STREAK)
    return intent in (_OPEN_TO_BAD_NEWS if is_bad else _OPEN_TO_GOOD_NEWS)
