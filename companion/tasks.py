"""Imported by every process, so that each can run the reply job."""

from companion.services.replies import REPLY

__all__ = ["REPLY"]
