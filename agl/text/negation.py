"""Whether a phrase is negated: from the left in English, from the right in Japanese."""

from typing import Any

from agl.text.line import Line
from agl.text.phrases import Match
from agl.text.resources import word_set
from agl.text.tokens import Pos, Token

_ENGLISH_REACH = 5
_JAPANESE_REACH = 9
_JAPANESE_GLUE = (Pos.PARTICLE, Pos.AUXILIARY, Pos.AFFIX)
# After ない these ask, invite or oblige, and deny nothing: 可愛くない？ 頑張らないと.
_NOT_A_DENIAL = {"?", "か", "かしら", "ば"}


def is_negated(line: Line, match: Match[Any]) -> bool:
    """Two negations cancel out, so 嫌いじゃなくはない is not negated."""
    before, after = line.tokens[: match.first], line.tokens[match.stop :]
    english = line.tokens[match.first].surface.isascii()
    return ((_english_negations(before) if english else 0) + _japanese_negations(after)) % 2 == 1


def _english_negations(before: tuple[Token, ...]) -> int:
    count = 0
    for token in reversed(before[-_ENGLISH_REACH:]):
        if token.form in word_set("negators", "polarity/en"):
            count += 1
        elif not token.is_word or (token.pos is Pos.CONJUNCTION and token.form != "or") or token.lemma in word_set("negation_ends", "polarity/en"):
            break
    return count


def _japanese_negations(after: tuple[Token, ...]) -> int:
    count = 0
    for index, token in enumerate(after[:_JAPANESE_REACH]):
        if (
            token.lemma == "ない"
            or (token.form in ("なし", "ねえ")
            and token.pos is not Pos.FINAL_PARTICLE)
        ):
            count += _denies(token, after[index + 1 :])
        elif (token.form in word_set("negation_ends", "polarity/ja") and token.pos is Pos.PARTICLE) or (token.pos not in _JAPANESE_GLUE and token.lemma not in word_set(
            "negation_crosses", "polarity/ja"
        )):
            break
    return count


def _denies(negator: Token, after: tuple[Token, ...]) -> bool:
    if negator.form in ("なきゃ", "なくちゃ"):
        return False
    rest = [token.form for token in after[:3] if token.form not in ("の", "ん", "です")]
    return not rest or rest[0] not in _NOT_A_DENIAL or rest[:2] == ["か", "も"]
