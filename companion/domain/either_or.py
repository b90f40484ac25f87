"""Picks one side of a question such as "Cats or dogs?"."""

import re
from zlib import crc32

from companion.domain.memory.grammar import sentences

_WORD = r"(?!(?:i|me|my|you|your|not|what|which|or)\b)[a-z-]+"
_ENGLISH = rf"({_WORD}(?: {_WORD}){{0,3}})"
_OPENING = r"(?:^|[,:] |\byou (?:prefer|like|rather|drink|eat|want) |\bare you (?:more (?:of )?)?)"
_JAPANESE = r"([^、,:?はと ]{1,10}?)"
_PATTERNS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"{_OPENING}{_ENGLISH},? or {_ENGLISH}(?:, .*)?\W*$",
        rf"(?:^.+なら(?=.+(?:と|か(?!ら)))|^|[、は]){_JAPANESE}(?:と|か(?!ら)){_JAPANESE}"
        r"(?:なら|だったら|では|だと|は|って)?(?:[、,](?:[^、,]{1,12}なら)?)?(?:どっち|どちら)",
        rf"(?:^|[、は]){_JAPANESE}派[?、 ]*(?:それとも)?{_JAPANESE}派",
    )
]
_COMPARISON = re.compile(" (?:better|more|best|person|this time|today|tonight)$")


def her_choice(text: str) -> str:
    """The same one in whichever order they are offered, or "" if they cannot be told apart.

    >>> her_choice("Cats or dogs?") == her_choice("Hm. Do you like dogs or cats better?") != ""
    True
    """
    said = sentences(text)[-2:]
    for part in (*reversed(said), "".join(said)):
        for pattern in _PATTERNS:
            if offered := pattern.search(part):
                options = [_COMPARISON.sub("", option) for option in offered.groups()]
                chosen = min(options, key=lambda option: crc32(option.lower().encode()))
                return chosen[0].upper() + chosen[1:]
    return ""
