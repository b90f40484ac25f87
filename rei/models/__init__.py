from rei.models.credits import Account, CreditEntry, CreditReason, Plan
from rei.models.hands import Hand
from rei.models.narrations import LiveSession, Narration, NarrationKind
from rei.models.online import OnlineAnswer, RejectedReply
from rei.models.preferences import Mistake, Preferences
from rei.models.reviews import HandAnalysis, HandSeat

__all__ = [
    "Account",
    "CreditEntry",
    "CreditReason",
    "Hand",
    "HandAnalysis",
    "HandSeat",
    "LiveSession",
    "Mistake",
    "Narration",
    "NarrationKind",
    "OnlineAnswer",
    "Plan",
    "Preferences",
    "RejectedReply",
]
