"""Imported by every process, so that each can run the app's jobs."""

from companion.services.replies import REPLY
from companion.services.review import repairs, retraining

__all__ = ["REPLY", "repairs", "retraining"]
