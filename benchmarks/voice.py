"""How well arousal tells aroused speech from calm, and how quickly.

AGL_CORPORA=/path/to/corpora python -m benchmarks.voice
"""

import os
import time
from collections import defaultdict
from pathlib import Path
from statistics import fmean

import soundfile

from emotion.domain.voice import arousal, measure

AROUSED = "WFA"  # a file's sixth character is its emotion, and its first two are its speaker


def measure_clips(folder):
    paths = sorted(folder.glob("*.wav"))
    return [(path.name[:2], path.name[5], measure(*soundfile.read(path))) for path in paths]


def in_turn(clips):
    heard, scores = defaultdict(list), []
    for speaker, emotion, voice in clips:
        scores.append((emotion, arousal(voice, [it for it in heard[speaker] if it != voice])))
        heard[speaker].append(voice)
    return scores


def auc(scores):
    high = [score for emotion, score in scores if emotion in AROUSED]
    low = [score for emotion, score in scores if emotion not in AROUSED]
    return fmean((one > other) + (one == other) / 2 for one in high for other in low)


def main():
    started = time.process_time()
    clips = measure_clips(Path(os.environ["AGL_CORPORA"]) / "voice")
    print(f"{(time.process_time() - started) * 1000 / len(clips):.1f} ms of CPU a clip")
    neutral = [clip for clip in clips if clip[1] == "N"]
    for name, scores in {
        "after neutral clips": in_turn(neutral + clips)[len(neutral) :],
        "in the files' order": in_turn(clips),
        "with no usual voice": [(emotion, arousal(voice, [])) for _, emotion, voice in clips],
        "aroused clips first": in_turn(sorted(clips, key=lambda clip: clip[1] not in AROUSED)),
    }.items():
        print(f"AUC {auc(scores):.3f} {name}")


if __name__ == "__main__":
    main()
