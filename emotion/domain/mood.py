"""A player's lasting mood: events push it, and time fades it to neutral."""

from typing import NamedTuple

from emotion.domain.rulebook import NEUTRAL, Rulebook

#: Below this intensity a mood is neutral.
FAINT = 0.1
#: An event this intense takes the mood over, whatever it was.
STRONG = 0.8
#: A weaker one must outdo the mood by this much, so that small events cannot make it flicker.
MARGIN = 0.15
#: The share of an event's intensity that feeds a mood on its side, or wears down an opposite one.
FEED, WEAR = 0.1, 0.3
#: A loss may look this late only because its clock is slow, and must still turn a happy mood.
CLOCK_SLACK_SECONDS = 2


class Mood(NamedTuple):
    emotion: str = NEUTRAL
    intensity: float = 0
    #: What it was before its last event.
    previous_emotion: str = NEUTRAL
    #: Unix times: when the intensity was so, and when a strong event last set the mood.
    felt_at: float = 0
    anchored_at: float = 0


class Push(NamedTuple):
    emotion: str
    intensity: float
    at: float
    #: A win or a loss, which turns an opposite mood however mild it is.
    is_outcome: bool = False


def faded(mood: Mood, now: float, half_life: float) -> Mood:
    if now <= mood.felt_at:
        return mood
    intensity = mood.intensity * 0.5 ** ((now - mood.felt_at) / half_life)
    if intensity < FAINT:
        return Mood(NEUTRAL, 0, mood.emotion, now, mood.anchored_at)
    return Mood(mood.emotion, intensity, mood.previous_emotion, now, mood.anchored_at)


def pushed(book: Rulebook, mood: Mood, push: Push, half_life: float) -> Mood:
    """The mood after an event. A late one counts for what is left of it by now."""
    mood = faded(mood, push.at, half_life)
    force = push.intensity * 0.5 ** ((mood.felt_at - push.at) / half_life)
    if push.emotion == NEUTRAL or force < FAINT:
        return mood._replace(previous_emotion=mood.emotion)

    opposes = book.emotion(push.emotion).valence * book.emotion(mood.emotion).valence < 0
    is_loss = push.is_outcome and book.emotion(push.emotion).valence < 0
    # Or else something bigger has happened since.
    is_current = push.at + CLOCK_SLACK_SECONDS * is_loss >= mood.anchored_at
    anchors = is_current and (force >= STRONG or push.is_outcome)
    takes_over = mood.emotion == NEUTRAL or (
        is_current and (force >= min(STRONG, mood.intensity + MARGIN) or (anchors and opposes))
    )
    if opposes:
        intensity = force if takes_over else mood.intensity - WEAR * force
    else:
        intensity = min(max(mood.intensity, force) + FEED * min(mood.intensity, force), 1)
    emotion = push.emotion if takes_over else mood.emotion
    if intensity < FAINT:
        emotion, intensity = NEUTRAL, 0
    return Mood(
        emotion, intensity, mood.emotion, mood.felt_at, push.at if anchors else mood.anchored_at
    )
