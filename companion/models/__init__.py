from companion.models.characters import Character, CrisisContacts
from companion.models.conversations import AffectionEntry, Conversation, SentimentLoop
from companion.models.messages import Message

__all__ = [
    "AffectionEntry",
    "Character",
    "Conversation",
    "CrisisContacts",
    "Message",
    "SentimentLoop",
]
