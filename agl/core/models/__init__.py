from agl.core.models.counters import RateWindow, Usage
from agl.core.models.games import ApiKey, Feature, Game, Language, Player
from agl.core.models.jobs import Job
from agl.core.models.privacy import PrivacyRequest
from agl.core.models.submissions import FormSubmission

__all__ = [
    "ApiKey",
    "Feature",
    "FormSubmission",
    "Game",
    "Job",
    "Language",
    "Player",
    "PrivacyRequest",
    "RateWindow",
    "Usage",
]
