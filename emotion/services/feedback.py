from django.utils import timezone

from emotion.models import Event, Feedback


def give(event: Event, correct: bool | None, emotion: str, comment: str) -> None:
    word = {
        "correct": emotion == event.emotion if correct is None else correct,
        "emotion": emotion,
        "comment": comment,
        "created_at": timezone.now(),
    }
    Feedback.objects.update_or_create(event=event, defaults=word)
