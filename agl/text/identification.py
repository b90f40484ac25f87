"""Names the language of a line that is neither Japanese nor English."""

import re
from functools import cache
from threading import Lock
from typing import TYPE_CHECKING

from agl.text.language import LineLanguage, unaccented
from agl.text.line import Line, once_per_line
from agl.text.resources import table

if TYPE_CHECKING:
    from py3langid.langid import LanguageIdentifier

_HAN = re.compile("[㐀-䶿一-鿿]")
_WORD = re.compile(r"[^\W\d_]+")
# In the identifier's log-likelihoods, which say little about a line of two or three words.
_LISTED_WORD, _WIDELY_SPOKEN, _LEAST_LEAD = 8.0, 6.0, 1.0
_MOST_CHARACTERS = 300

_loading = Lock()


@once_per_line
def language_code(line: Line) -> str | None:
    """An ISO 639-1 code, or None for a line with no letters or too few to tell by."""
    text = line.text[:_MOST_CHARACTERS]
    if not (words := _WORD.findall(text)):
        return None
    if line.language is not LineLanguage.UNSUPPORTED:
        return line.language.value
    if len(_HAN.findall(text)) >= len(words):
        return "zh"
    with _loading:
        identifier = _identifier()
    # It gives every language the same lowest score when it knows no part of the text.
    scores = {code: max(score, -1e6) for code, score in identifier.rank(f" {text} ")}
    for code in table("languages")["widely_spoken"].split():
        scores[code] += _WIDELY_SPOKEN
    for codes, listed in _listed_words():
        for code in codes:
            scores[code] += _LISTED_WORD * sum(unaccented(word) in listed for word in words)
    first, second, *_ = sorted(scores, key=scores.__getitem__, reverse=True)
    return first if scores[first] - scores[second] >= _LEAST_LEAD else None


@cache
def _identifier() -> "LanguageIdentifier":
    # Loaded late: it takes 60 MB, and many games never need it.
    from py3langid.langid import MODEL_FILE, LanguageIdentifier  # noqa: PLC0415

    whole = LanguageIdentifier.from_model_file(MODEL_FILE)
    languages = table("languages")
    whole.set_languages(f"{languages['widely_spoken']} {languages['also_named']}".split())
    # A new one, since the first keeps the other languages' weights too.
    weights = (whole.nb_ptc, whole.nb_pc, whole.nb_classes)
    return LanguageIdentifier(*weights, whole.tk_nextmove, whole.tk_output, tk_row=whole.tk_row)


@cache
def _listed_words() -> list[tuple[list[str], frozenset[str]]]:
    words, codes = table("languages")["foreign"], table("languages")["codes"]
    return [(codes[group].split(), frozenset(words[group].split())) for group in codes]
