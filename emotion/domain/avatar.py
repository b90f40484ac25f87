"""A mood as an avatar needs it."""

from functools import lru_cache

from typing_extensions import TypedDict

from emotion.domain.mood import Mood
from emotion.domain.rulebook import EmotionProfile, Rulebook

VRM_PRESETS = ("happy", "angry", "sad", "relaxed", "surprised")
# A face settles slowly into calm and snaps into shock.
CALM_BLEND_MS, AGITATED_BLEND_MS = 1200, 250

Transition = TypedDict("Transition", {"from": str, "to": str, "blend_ms": int})


class MoodView(TypedDict):
    emotion: str
    intensity: float
    valence: float
    arousal: float
    action: str
    transition: Transition
    #: VRM 1.0 preset weights, which add up to 1.
    expression: dict[str, float]


def show(book: Rulebook, mood: Mood, profiles: tuple[EmotionProfile, ...] = ()) -> MoodView:
    intensity = round(float(mood.intensity), 2)
    return _view(book, mood.emotion, intensity, mood.previous_emotion, profiles)


@lru_cache(maxsize=2048)
def _view(
    book: Rulebook, name: str, intensity: float, previous: str, profiles: tuple[EmotionProfile, ...]
) -> MoodView:
    emotion = book.emotion(name)
    weights = dict.fromkeys(VRM_PRESETS, 0.0)
    for preset, weight in emotion.expression.items():
        weights[preset] = round(weight * intensity, 3)
    weights["neutral"] = round(max(1 - sum(weights.values()), 0), 3)
    blend = CALM_BLEND_MS + (AGITATED_BLEND_MS - CALM_BLEND_MS) * emotion.arousal
    return {
        "emotion": emotion.name,
        "intensity": intensity,
        "valence": round(emotion.valence * intensity, 3),
        "arousal": round(emotion.arousal * intensity, 3),
        "action": book.action(emotion.name, profiles),
        "transition": {"from": previous, "to": emotion.name, "blend_ms": round(blend)},
        "expression": weights,
    }
