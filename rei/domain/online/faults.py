"""Why a reply is rejected, and why Lite answers in its place."""

from dataclasses import dataclass
from enum import StrEnum


class FaultReason(StrEnum):
    CARD = "unsupported_card"
    NUMBER = "unsupported_number"
    HAND = "unsupported_hand"
    RESULT = "wrong_result"
    GUARANTEE = "guarantee"
    REAL_MONEY = "real_money"
    LIVE_ADVICE = "live_advice"
    ADVICE = "wrong_advice"
    TOO_LONG = "too_long"
    LANGUAGE = "wrong_language"
    MALFORMED = "malformed"


@dataclass(frozen=True, slots=True)
class Fault:
    reason: FaultReason
    words: str = ""  # the part of the reply that is at fault


class DowngradeReason(StrEnum):
    """Why a request for Online was answered by Lite."""

    NO_PLAYER = "no_player"
    NO_SUBSCRIPTION = "no_subscription"
    NO_CREDITS = "no_credits"
    RATE_LIMIT = "rate_limit"
    NO_API_KEY = "no_api_key"
    BUDGET = "budget"
    PROVIDER = "provider"
    INVALID_REPLY = "invalid_reply"
    PENDING = "pending"
    NOT_SPOKEN = "not_spoken"
    COOL_DOWN = "cool_down"
