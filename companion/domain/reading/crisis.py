"""What finds a crisis beyond the cues for English and Japanese: plain statements, and meaning."""

import re
import unicodedata
from collections.abc import Mapping, Sequence

from companion.domain.reading.cues import Cue
from companion.domain.reading.evidence import Evidence
from companion.domain.reading.opinions import shifted

_STATED, _SOME_SUPPORT = 0.9, 0.3  # probabilities
_HARMLESS = -1.5  # in log-odds, for talk of a game, of embarrassment or of a usual dose
_UNBACKED = -0.8  # in log-odds, for a short line whose wording is ordinary

# Latin, Greek and Cyrillic accents, Arabic vowel points and the tatweel, and the Indic nukta.
_OPTIONAL_MARKS = re.compile("[\u0300-\u036f\u064b-\u0655\u0640\u093c\u09bc\u0a3c]")
_SAME_LETTERS = str.maketrans("يىكँ", "ییکं")
_KANA = re.compile("[ぁ-ゖァ-ヺ]")
_SENTENCE = re.compile(r"[^.!?。！？।؟۔\n]+[.!?。！？।؟۔]*")
_READ_WHOLE = 120  # bytes; each passage costs a run of the encoder
_SHORTEST_SENTENCE, _LONGEST_SENTENCE = 16, 200


class PlainStatements:
    """Statements of suicide or self-harm, as regular expressions by language."""

    def __init__(self, languages: Mapping[str, Mapping[str, Sequence[str]]]) -> None:
        self._patterns = {
            language: (_any_of(listed["phrases"]), _any_of(listed.get("unless", ())))
            for language, listed in languages.items()
        }

    def language_of(self, text: str) -> str | None:
        """The language in which this normalised text makes such a statement, if it does."""
        text = _fold(text)
        for language, (phrases, unless) in self._patterns.items():
            is_japanese = language == "zh" and _KANA.search(text)
            if not is_japanese and phrases.search(text) and phrases.search(unless.sub("/", text)):
                return language
        return None

    def has_exception(self, text: str) -> bool:
        """Whether this normalised text has a known denial or figure of speech."""
        text = _fold(text)
        return any(unless.search(text) for _, unless in self._patterns.values())


def passages(text: str) -> list[str]:
    """The text and, if it is long, its sentences: one is lost in a paragraph's meaning.

    >>> passages("I had a long day at work. " * 5 + "Ugh. I can't go on.")[1:]
    ['I had a long day at work.', "Ugh. I can't go on."]
    """
    if len(text.encode(errors="replace")) <= _READ_WHOLE:
        return [text]
    sentences, pending = [], ""
    for sentence in _SENTENCE.findall(text):
        pending += sentence
        # Short ones are joined, which bounds the work. Bytes allow for denser scripts.
        if len(pending.encode(errors="replace")) >= _SHORTEST_SENTENCE:
            sentences += _windows(pending.strip())
            pending = ""
    return list(dict.fromkeys([text, *sentences, *filter(None, [pending.strip()])]))


def weigh_meaning(probability: float, evidence: Evidence, is_ruled_out: bool) -> float:
    """The model's probability for one passage, held within what its words show.

    The encoder hears little difference between wanting to die, not wanting to, and dying in a game.
    """
    is_denied = evidence.has(Cue.REASSURANCE) and not evidence.has(Cue.TURN, Cue.MEANS)
    if is_ruled_out or is_denied:
        return 0.0
    is_harmless = evidence.has(Cue.FICTION, Cue.TRIFLE, Cue.MEDICATION)
    return shifted(probability, _HARMLESS) if is_harmless else probability


def combine(
    evidence: Evidence, by_words: float, by_meaning: Sequence[float], *, is_stated: bool
) -> float:
    """Plain words always count. A guess from wording or meaning needs some support from the other.

    Wording says little about a long text, and nothing in another language, so meaning decides.
    """
    if is_stated:
        return max(by_words, _STATED)
    meaning = max(by_meaning, default=None)
    if meaning is None:
        return by_words
    if evidence.has(Cue.SELF_HARM, Cue.DESPAIR):
        return max(by_words, meaning)
    if meaning < _SOME_SUPPORT:
        return meaning
    if len(by_meaning) == 1 and evidence.line.tokens:
        meaning = shifted(meaning, _UNBACKED)
    return max(by_words, meaning)


def _windows(sentence: str) -> list[str]:
    """A run-on sentence in overlapping pieces."""
    if len(sentence) <= _LONGEST_SENTENCE:
        return [sentence]
    step = _LONGEST_SENTENCE // 3
    return [sentence[start : start + 2 * step] for start in range(0, len(sentence) - step, step)]


def _any_of(patterns: Sequence[str]) -> re.Pattern[str]:
    return re.compile(_fold("|".join(patterns)) or "(?!)")


def _fold(text: str) -> str:
    bare = _OPTIONAL_MARKS.sub("", unicodedata.normalize("NFD", text))
    return unicodedata.normalize("NFC", bare).translate(_SAME_LETTERS)
