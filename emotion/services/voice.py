"""Hears a clip against the player's usual voice. Two numbers are kept of it, and no audio."""

from typing import IO

import numpy as np
from django.db import transaction

from agl.core import players
from agl.core.api.errors import TooLarge, invalid
from agl.core.models import Game
from emotion.domain.voice import CLIPS_REMEMBERED, Samples, Voice, arousal, measure
from emotion.models import VoiceProfile

MAX_CLIP_BYTES = 4 * 1024 * 1024
MAX_CLIP_SECONDS = 15
MAX_CHANNELS = 2
LOWEST_RATE, HIGHEST_RATE = 8000, 96_000


def hear(game: Game, player_id: str | None, clip: IO[bytes]) -> float | None:
    """The clip's arousal, or None if it has no speech."""
    if (voice := measure(*decode(clip))) is None:
        return None
    if player_id is None:
        return arousal(voice, [])
    with transaction.atomic():
        profile, _ = VoiceProfile.objects.get_or_create(player=players.lock(game, player_id))
        # Without this clip, so that sending it again gives the same answer and counts once.
        earlier = [Voice(*it) for it in profile.clips if Voice(*it) != voice]
        earlier = earlier[1 - CLIPS_REMEMBERED :]
        profile.clips = [*earlier, voice]
        profile.save()
    return arousal(voice, earlier)


def decode(clip: IO[bytes]) -> tuple[Samples, int]:
    """Mono samples and their rate."""
    import soundfile  # noqa: PLC0415 (a game without voice never loads libsndfile)

    try:
        with soundfile.SoundFile(clip) as sound:
            rate = sound.samplerate
            if sound.channels > MAX_CHANNELS or not LOWEST_RATE <= rate <= HIGHEST_RATE:
                detail = (
                    f"Send mono or stereo at {LOWEST_RATE:,} to {HIGHEST_RATE:,} Hz. "
                    f"This clip has {sound.channels} channels at {rate:,} Hz."
                )
                raise invalid("file", detail, "unsupported_audio")
            # Read only just past the limit, since a small file can unpack to hours.
            samples = sound.read((MAX_CLIP_SECONDS + 1) * rate, "float32", always_2d=True)
    except soundfile.SoundFileError:
        detail = "This is not a WAV, FLAC, Ogg or MP3 clip, or it is damaged."
        raise invalid("file", detail, "unreadable_audio") from None
    if len(samples) > (MAX_CLIP_SECONDS + 0.5) * rate:  # an MP3 encoder adds a little silence
        raise TooLarge(f"A clip can be up to {MAX_CLIP_SECONDS} seconds long.")
    return np.nan_to_num(samples, posinf=0, neginf=0).mean(axis=1, dtype=float), rate
