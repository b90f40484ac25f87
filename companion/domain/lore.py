"""What a character knows of her world, and which of it a turn calls for."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from pydantic import ConfigDict, StringConstraints

MAX_ENTRIES = 2000
MAX_KEYS = 50
MAX_KEY_LENGTH = 100
MAX_TOTAL_LENGTH = 500_000
DEFAULT_BUDGET, MAX_BUDGET = 1000, 4000
DEFAULT_DEPTH, MAX_DEPTH = 4, 12
SCANNED_LINE_LENGTH = 2000
MIN_SIMILARITY = 0.42
MAX_BY_MEANING = 2
#: Scripts from here on, such as Thai, Japanese and Korean, do not end words with a space.
UNSPACED_SCRIPTS = "\u0e00"

Key = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_KEY_LENGTH)
]


@dataclass(frozen=True)
class LoreEntry:
    __pydantic_config__ = ConfigDict(extra="forbid")

    content: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
    name: Annotated[str, StringConstraints(max_length=MAX_KEY_LENGTH)] = ""
    keys: tuple[Key, ...] = ()
    #: If there are any, one of these must be said as well.
    secondary_keys: tuple[Key, ...] = ()
    constant: bool = False
    case_sensitive: bool = False
    enabled: bool = True
    #: Lower comes first in the prompt.
    order: int = 0


@dataclass(frozen=True, eq=False)
class Lorebook:
    #: The enabled ones.
    entries: tuple[LoreEntry, ...] = ()
    #: In tokens.
    budget: int = DEFAULT_BUDGET
    #: How many of the latest lines are searched for keys.
    depth: int = DEFAULT_DEPTH

    def select(self, lines: Sequence[str], similarities: Sequence[float] = ()) -> list[str]:
        """The contents for a prompt, given the chat and each entry's likeness to its last line.

        The budget goes to constant entries, then to those whose keys were said, the latest first,
        and then to the closest in meaning.
        """
        scanned = [line[:SCANNED_LINE_LENGTH] for line in reversed(lines[-self.depth :])]
        text = "\n".join(scanned)
        said = {True: text, False: text.casefold()}
        ranks = {}
        for at, entry in enumerate(self.entries):
            if entry.constant:
                ranks[at] = -1
            elif (place := _first_mention(entry.keys, entry, said)) is not None:
                ranks[at] = place
        close = sorted(
            (at for at, likeness in enumerate(similarities) if likeness >= MIN_SIMILARITY),
            key=lambda at: -similarities[at],
        )
        # A writer who asks for exact letters does not want a near match.
        close = [at for at in close if at not in ranks and not self.entries[at].case_sensitive]
        wanted = [*sorted(ranks, key=ranks.__getitem__), *close[:MAX_BY_MEANING]]
        return self._within_budget([at for at in wanted if _is_allowed(self.entries[at], said)])

    def _within_budget(self, wanted: list[int]) -> list[str]:
        left, chosen = self.budget, []
        for at in wanted:
            if (size := tokens_in(self.entries[at].content)) <= left:
                left -= size
                chosen.append(at)
        if wanted and not chosen:  # the start of a long entry is better than none
            content = self.entries[wanted[0]].content[: 4 * self.budget]
            while tokens_in(content) > self.budget:
                content = content[: len(content) * 9 // 10]
            return [content]
        chosen.sort(key=lambda at: (self.entries[at].order, at))
        return [self.entries[at].content for at in chosen]


def tokens_in(text: str) -> int:
    """About four ASCII characters make a token, and any other character makes one.

    >>> tokens_in("the old mill"), tokens_in("灯台")
    (3, 2)
    """
    plain = len(text.encode("ascii", "ignore"))
    return math.ceil(plain / 4) + len(text) - plain


def _is_allowed(entry: LoreEntry, said: dict[bool, str]) -> bool:
    if entry.constant or not entry.secondary_keys:
        return True
    return _first_mention(entry.secondary_keys, entry, said) is not None


def _first_mention(keys: Sequence[str], entry: LoreEntry, said: dict[bool, str]) -> int | None:
    text = said[entry.case_sensitive]
    places = (_find_word(key if entry.case_sensitive else key.casefold(), text) for key in keys)
    return min((place for place in places if place >= 0), default=None)


def _find_word(key: str, text: str) -> int:
    """Keys are plain text, never patterns. A plural counts, but `cat` is not in `catch`."""
    start = text.find(key)
    while start >= 0:
        rest = text[start + len(key) : start + len(key) + 3]
        starts = not (_is_letter(key[0]) and _is_letter(text[start - 1 : start]))
        endings = (rest.removeprefix(ending)[:1] for ending in ("", "s", "es"))
        if starts and not (_is_letter(key[-1]) and all(map(_is_letter, endings))):
            break
        start = text.find(key, start + 1)
    return start


def _is_letter(character: str) -> bool:
    return character.isalnum() and character < UNSPACED_SCRIPTS
