from rei.models.credits import Account, CreditEntry, Plan
from rei.models.hands import Hand
from rei.models.narrations import LiveSession, Narration
from rei.models.online import OnlineAnswer, RejectedReply
from rei.models.preferences import Mistake, Preferences
from rei.models.reviews import HandAnalysis, HandSeat

__all__ = [
    "Account",
    "CreditEntry",
    "Hand",
    "HandAnalysis",
    "HandSeat",
    "LiveSession",
    "Mistake",
    "Narration",
    "OnlineAnswer",
    "Plan",
    "Preferences",
    "RejectedReply",
]
