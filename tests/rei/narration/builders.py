"""Short ways to write contexts and spots, and the rules that every line keeps."""

import re

from rei.domain.narration.bank import Locale
from rei.domain.narration.replay import Replay
from rei.resources import narrator_for
from tests.rei.hands.builders import played

EN, ZH = narrator_for(Locale.EN), narrator_for(Locale.ZH)

NARRATE = "/api/v1/rei/narrate"

FORBIDDEN = re.compile(
    r"guarantee|can(not|'t) lose|sure (win|thing)|risk-free|\bcash\b|money|deposit|[$€¥]"
    r"|必胜|稳赢|稳赚|包赢|一定赢|真钱|现金|充值",
    re.IGNORECASE,
)
ADVICE = re.compile(
    r"\b(should|must|ought|recommend|suggest you|i would)\b"
    r"|(^|[.:;] )(call|fold|raise|check|bet|shove)( (it|now|here)\b|[.!])"
    r"|建议|应该|推荐|我更?倾向|我会(?!在)|就该|必须",
    re.IGNORECASE,
)


def context(*, stack=1000, bet=0, pot=300, call=100, street="FLOP", event="actionPrompt", **more):
    """The hero's turn, heads-up. `call=None` makes it someone else's."""
    body = {
        "mode": "live",
        "tier": "lite",
        "nowMs": 0,
        "table": {"maxPlayers": 6, "sb": 1, "bb": 2, "ante": 0},
        "hero": {"chair": 0, "stack": stack, "bet": bet, "hasCards": True},
        "street": street,
        "pot": {"total": pot},
        "action": {"actionChair": 1, "isHeroTurn": False},
        "lastEvent": {"type": event} if isinstance(event, str) else event,
        "derived": {"playersActive": 2},
        "flags": {"onlineAvailable": False, "creditsAvailable": False},
    }
    if call is not None:
        legal = {"check": not call, "call": call, "minRaiseTo": 2 * call, "allIn": True}
        body["action"] = {"actionChair": 0, "isHeroTurn": True, "legal": legal}
    if "cards" in more:
        body["hero"]["cards"] = more.pop("cards").split()
    return body | more


def acted(chair, action, amount=None):
    return {"type": "actionResult", "actorChair": chair, "actionType": action, "amountTo": amount}


def replay_of(*args, hero=0, **kwargs):
    return Replay.of(played(*args, **kwargs), hero)


def text_of(lite):
    return " ".join([lite.key_line, *lite.details])


def assert_well_formed(lite):
    assert 0 < len(lite.key_line) <= 80, lite
    assert len(lite.details) <= 3, lite
    assert all(0 < len(detail) <= 100 for detail in lite.details), lite
    assert len(lite.highlights) <= 3
    assert not re.search(r"[{}]|None|\bnan\b|  ", text_of(lite)), lite
