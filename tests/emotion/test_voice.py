from io import BytesIO

import numpy as np
import pytest
import soundfile
from django.core.files.uploadedfile import SimpleUploadedFile

from benchmarks.voice import auc, in_turn, measure_clips
from emotion.models import VoiceProfile
from tests.support.corpora import corpus

VOICE, ANALYZE = "/api/v1/emotion/voice", "/api/v1/emotion/analyze"


def vowel(pitch, slope=1.5, rate=16_000, seconds=1):
    """A wavering buzz. A gentler slope makes it brighter."""
    times = np.arange(rate * seconds) / rate
    phase = 2 * np.pi * np.cumsum(pitch * (1 + 0.05 * np.sin(9 * times))) / rate
    return sum(np.sin(n * phase) / n**slope for n in range(1, 3500 // pitch)) / 8


def encoded(samples, rate=16_000, format="WAV", subtype=None):
    file = BytesIO()
    soundfile.write(file, samples, rate, subtype, format=format)
    return file.getvalue()


def send(api, clip, player="ana", status=200):
    path = f"{VOICE}?player_id={player}" if player else VOICE
    response = api.client.post(path, {"file": SimpleUploadedFile("clip", clip)})
    assert response.status_code == status, response.text
    return response.json()["arousal"] if status == 200 else response.json()["errors"][0]["detail"]


def test_a_clip_is_heard_against_that_players_usual_voice(api):
    for step in range(5):
        send(api, encoded(vowel(110 + step)), "bo")
        send(api, encoded(vowel(218 + step)), "ana")
    clip = encoded(vowel(210))
    assert send(api, clip, "bo") > 0.8
    assert send(api, clip, "ana") == pytest.approx(0.5, abs=0.1)
    assert send(api, encoded(vowel(210, slope=0.5)), "ana") > 0.7


@pytest.mark.parametrize(
    ("rate", "format", "subtype"),
    [
        (8000, "WAV", "ULAW"),
        (44_100, "WAV", "FLOAT"),
        (96_000, "FLAC", "PCM_24"),
        (22_050, "OGG", "VORBIS"),
        (48_000, "OGG", "OPUS"),
        (44_100, "MP3", None),
    ],
)
def test_format_rate_channels_and_volume_make_no_difference(api, rate, format, subtype):
    quiet_and_stereo = np.outer(vowel(180, rate=rate), [0.3, 0.1])
    heard = send(api, encoded(quiet_and_stereo, rate, format, subtype), None)
    assert heard == pytest.approx(send(api, encoded(vowel(180)), None), abs=0.03)


@pytest.mark.parametrize(
    "samples",
    [
        np.zeros(0),
        np.zeros(16_000),
        np.full(16_000, np.nan),
        np.random.default_rng(0).normal(0, 0.1, 32_000),
        np.sin(np.arange(16_000) / 6) / 2,
        np.sin(np.arange(16_000) * 2 * np.pi * 50 / 16_000) / 2,
    ],
    ids=["empty", "silence", "not numbers", "noise", "beep", "hum"],
)
def test_no_speech_is_null_and_teaches_nothing(api, samples):
    assert send(api, encoded(samples, subtype="FLOAT")) is None
    assert not VoiceProfile.objects.exists()


def test_a_resent_clip_counts_once_and_goes_with_its_player(api):
    send(api, encoded(vowel(120)))
    assert send(api, encoded(vowel(200))) == send(api, encoded(vowel(200)))
    kept = api.get("/api/v1/players/ana/export")["emotion"]["voice"]
    assert [set(clip) for clip in kept] == [{"pitch", "brightness"}] * 2
    api.delete("/api/v1/players/ana")
    assert not VoiceProfile.objects.exists()


def test_a_token_speaks_only_for_its_player(api):
    send(api.as_player("ana"), encoded(vowel(120)), "bo", status=403)
    send(api.as_player("ana"), encoded(vowel(120)), None)
    assert VoiceProfile.objects.get().player.external_id == "ana"


def test_bad_clips_are_refused_with_the_reason(api):
    assert "WAV, FLAC, Ogg or MP3" in send(api, b"\x1aE\xdf\xa3webm" * 50, status=400)
    assert "WAV, FLAC, Ogg or MP3" in send(api, b"", status=400)
    assert "6 channels" in send(api, encoded(np.zeros((100, 6))), status=400)
    assert "4 MB" in send(api, bytes(5 * 2**20), status=413)
    assert "15 seconds" in send(api, encoded(np.zeros(16_000 * 120), format="FLAC"), status=413)
    assert api.post(VOICE, {"file": "clip.wav"}, status=400)["errors"][0]["attr"] == "file"


def test_arousal_scales_an_events_intensity(api):
    def intensity(**voice):
        return api.post(ANALYZE, {"type": "no.rule", **voice})["intensity"]

    assert [intensity(voice_arousal=it) for it in (0, 0.5, 1, None)] == [0.35, 0.5, 0.65, 0.5]
    api.post(ANALYZE, {"type": "no.rule", "voice_arousal": 1.5}, status=400)


def test_arousal_scales_the_models_answer(api, claude, run_jobs):
    claude.queue({"emotion": "happy", "intensity": 0.6, "confidence": 0.9, "explanation": "Fun"})
    asked = api.post(ANALYZE, {"type": "no.rule", "voice_arousal": 1})
    run_jobs()
    assert api.get(f"/api/v1/emotion/events/{asked['id']}")["intensity"] == 0.78
    assert api.post(ANALYZE, {"type": "no.rule"})["intensity"] == 0.6


def test_arousal_scales_a_messages_intensity(api):
    def intensity(arousal):
        body = {"player_id": "ana", "text": "That was fun", "voice_arousal": arousal}
        return api.post("/api/v1/companion/messages", body)["analysis"]["intensity"]

    assert intensity(0) < intensity(None) < intensity(1)


def test_acted_aroused_speech_is_told_from_calm():
    assert auc(in_turn(measure_clips(corpus("voice")))) >= 0.95
