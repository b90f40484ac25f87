"""Tells "I made a curry" from "I'll make a curry", which the encoder hears as nearly the same."""

from agl.text.line import Line
from agl.text.tokens import Pos

_FUTURE = {
    *("will", "going", "gonna", "tomorrow", "tonight", "next", "later", "soon"),
    *("明日", "明後日", "今夜", "今度", "来週", "来月", "来年", "週末"),
}
# Their lemmas differ from them, as a past tense's does.
_NOT_PAST = {"an", "am", "are", "got", "gotta", "could", "would", "should", "better", "best"}
_ENDINGS = {Pos.AUXILIARY, Pos.PARTICLE, Pos.FINAL_PARTICLE}


def is_about_the_past(line: Line) -> bool:
    if any(word.form in _FUTURE for word in line.words):
        return False
    if line.language == "en":
        changed = {word.form for word in line.words if word.lemma != word.form} - _NOT_PAST
        return any(form == "was" or not form.endswith(("s", "ing")) for form in changed)
    for word in reversed(line.words):
        if word.lemma == "た" or word.pos not in _ENDINGS:
            return word.lemma == "た"
    return False
