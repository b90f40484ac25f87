from companion.models.characters import Character, CrisisContacts
from companion.models.conversations import AffectionEntry, Conversation, SentimentLoop
from companion.models.drafts import LineDraft
from companion.models.memories import Memory
from companion.models.messages import Message
from companion.models.reactions import Reaction
from companion.models.review import ModelVersion, ReviewFlag, ReviewItem, Verdict

__all__ = [
    "AffectionEntry",
    "Character",
    "Conversation",
    "CrisisContacts",
    "LineDraft",
    "Memory",
    "Message",
    "ModelVersion",
    "Reaction",
    "ReviewFlag",
    "ReviewItem",
    "SentimentLoop",
    "Verdict",
]
