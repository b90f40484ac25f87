"""How worked up a voice is: an aroused speaker's is higher and brighter than their usual one."""

from collections.abc import Sequence
from math import exp, log2
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

Samples = NDArray[np.floating]

#: How many of a player's latest clips make up their usual voice.
CLIPS_REMEMBERED = 100

_RATE = 8000  # telephone quality, so that the format and the sample rate make no difference
_FRAME, _HOP, _FFT = 400, 80, 1024
_LOWEST_HZ, _HIGHEST_HZ, _BRIGHT_HZ = 65, 600, 500
_SILENCE = 1e-7  # mean square: -70 dB
_QUIETEST_SHARE = 0.003  # of the loudest frame's energy
_LEAST_PERIODICITY = 0.6
_LEAST_VOICED_FRAMES = 12
_OCTAVE_COST = 0.04  # a sound also repeats at twice its period, so the shorter one is preferred

# A rise of both at once makes the odds of arousal e² times greater.
_PITCH_STEP, _BRIGHTNESS_STEP = 5.0, 8.0
# Players are often excited, so their usual voice is taken from the calmer clips.
_USUAL_QUANTILE = 0.3


class Voice(NamedTuple):
    pitch: float  # the median, in semitones above 1 Hz
    brightness: float  # energy above 500 Hz over energy below it, in dB


#: Stands in for a player's usual voice until their own clips outweigh it.
_ADULT = Voice(12 * log2(160), -6.0)


def measure(samples: Samples, rate: int) -> Voice | None:
    """The voice in a mono clip, or None for silence, noise or a beep. Volume plays no part."""
    if len(samples) < rate * _FRAME / _RATE:
        return None
    frames = sliding_window_view(_resampled(samples, rate), _FRAME)[::_HOP]
    window = np.hanning(_FRAME)
    spectra = np.abs(np.fft.rfft(frames * window, _FFT)) ** 2
    energy = frames.var(axis=1)
    spectra = spectra[energy > max(_SILENCE, _QUIETEST_SHARE * energy.max())]

    # Autocorrelation, divided by the window's own (Boersma 1993).
    lags = np.arange(_RATE // _HIGHEST_HZ, _RATE // _LOWEST_HZ)
    repeats, taper = np.fft.irfft(spectra), np.fft.irfft(np.abs(np.fft.rfft(window, _FFT)) ** 2)
    repeats = repeats / repeats[:, :1] / (taper / taper[0]).clip(min=1e-3)
    is_peak = repeats[:, lags] > np.maximum(repeats[:, lags - 1], repeats[:, lags + 1])
    periodicity = repeats[:, lags] * is_peak
    periods = lags[(periodicity - _OCTAVE_COST * np.log2(lags)).argmax(axis=1)]
    is_voiced = periodicity.max(axis=1) > _LEAST_PERIODICITY
    if is_voiced.sum() < _LEAST_VOICED_FRAMES or _is_one_tone(spectra[is_voiced]):
        return None

    low, high = np.split(spectra[is_voiced].sum(axis=0), [_BRIGHT_HZ * _FFT // _RATE])
    pitch = 12 * np.log2(_RATE / np.median(periods[is_voiced]))
    brightness = np.clip(10 * np.log10(high.sum() / low.sum()), -30, 30)
    return Voice(round(float(pitch), 3), round(float(brightness), 3))


def arousal(voice: Voice, earlier: Sequence[Voice]) -> float:
    """From 0 to 1, where 0.5 is the speaker's usual voice."""
    usual = np.array(_ADULT)
    if earlier:
        trust = len(earlier) / (len(earlier) + 0.5)
        usual += trust * (np.quantile(earlier, _USUAL_QUANTILE, axis=0) - usual)
    rise = (np.array(voice) - usual) / (_PITCH_STEP, _BRIGHTNESS_STEP)
    return round(1 / (1 + exp(-rise.sum())), 3)


def _resampled(samples: Samples, rate: int) -> Samples:
    """At `_RATE`, without rumble or mains hum, and padded with silence to a whole second."""
    seconds = -(-len(samples) // rate)
    spectrum = np.fft.rfft(samples - samples.mean(), seconds * rate)
    spectrum[: seconds * _LOWEST_HZ] = 0
    return np.fft.irfft(spectrum, seconds * _RATE) * (_RATE / rate)


def _is_one_tone(spectra: Samples) -> bool:
    total = spectra.sum(axis=0)
    peak = int(total.argmax())
    return bool(total[max(peak - 5, 0) : peak + 6].sum() > 0.995 * total.sum())
