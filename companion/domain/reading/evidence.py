"""Everything noticed about a line before anything is decided."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

from agl.text.features import Features, ngrams
from agl.text.line import Line
from companion.domain.reading.cues import Cue, Cues, Lexicon
from companion.domain.reading.results import TsundereKind

Recipe = Sequence[frozenset[str]]
Recipes = Mapping[TsundereKind, Sequence[Recipe]]

STAMMER, PAUSE, FAREWELL = WHOLE_LINE_SIGNS = ("stammer", "pause", "farewell")

# A pair of signs counts for less than one sign, as there are so many more pairs.
_PAIR_VALUE = 0.35


@dataclass(frozen=True)
class Evidence:
    line: Line
    cues: Cues
    signs: frozenset[str]  # the names of the cues, and of what holds for the whole line
    kinds: Mapping[TsundereKind, frozenset[str]]  # each with the signs that make it up

    @staticmethod
    def gather(line: Line, lexicon: Lexicon, recipes: Recipes) -> "Evidence":
        cues = lexicon.find(line)
        whole_line = {
            STAMMER: bool(line.normalised.stammers),
            PAUSE: ".." in line.text.strip(". "),
            FAREWELL: Cue.GOODBYE in cues or Cue.LEAVING in cues,
        }
        signs = frozenset([*cues, *(sign for sign, holds in whole_line.items() if holds)])
        kinds = {kind: used for kind in recipes if (used := _ingredients(recipes[kind], signs))}
        return Evidence(line, cues, signs, kinds)

    def has(self, *cues: Cue) -> bool:
        """Whether any of these cues is in the line."""
        return not self.signs.isdisjoint(cues)

    @cached_property
    def wording(self) -> Features:
        return ngrams(self.line)

    @cached_property
    def features(self) -> Features:
        signs = sorted(self.signs)
        return {
            **self.wording,
            **{f"sign:{sign}": 1.0 for sign in signs},
            **{f"signs:{one}+{other}": _PAIR_VALUE for one, other in combinations(signs, 2)},
            **{f"kind:{kind}": 0.5 for kind in self.kinds},
            "any-kind": float(bool(self.kinds)),
        }


def _ingredients(recipes: Sequence[Recipe], signs: frozenset[str]) -> frozenset[str]:
    complete = (recipe for recipe in recipes if all(part & signs for part in recipe))
    return frozenset(sign for recipe in complete for part in recipe for sign in part & signs)
