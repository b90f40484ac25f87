"""Everything noticed about a line before anything is decided."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, pairwise

from agl.text.clauses import SENTENCE_ENDS
from agl.text.features import Features, ngrams
from agl.text.line import Line
from agl.text.polarity import find_feelings
from companion.domain.reading.cues import TSUNDERE_CUES, WARNING_CUES, Cue, Cues, Lexicon
from companion.domain.reading.results import TsundereKind

Recipe = Sequence[frozenset[str]]

STAMMER, PAUSE, FAREWELL = WHOLE_LINE_SIGNS = ("stammer", "pause", "farewell")

_TSUNDERE_SIGNS = {STAMMER, *TSUNDERE_CUES}

# Shown these, the crisis model would learn nothing else, and its job is the lines that lack them.
_LEFT_TO_RULES = {Cue.SELF_HARM, Cue.DESPAIR, Cue.MEDICATION}
_NEGATIONS = {"not", "never", "ない"}

# Signs are scaled down so that the models also learn from wording, which is all that they have
# for a line that no cue foresaw.
_SIGN_VALUE = 0.45
_PAIR_VALUE = 0.12


@dataclass(frozen=True)
class Patterns:
    kinds: Mapping[TsundereKind, Sequence[Recipe]]
    unmistakable: Sequence[Recipe]


@dataclass(frozen=True)
class Evidence:
    line: Line
    cues: Cues
    signs: frozenset[str]  # the names of the cues, and of what holds for the whole line
    kinds: Mapping[TsundereKind, frozenset[str]]  # each with the signs that make it up
    is_unmistakable: bool

    @staticmethod
    def gather(line: Line, lexicon: Lexicon, patterns: Patterns) -> "Evidence":
        cues = lexicon.find(line)
        whole_line = {
            STAMMER: bool(line.normalised.stammers),
            PAUSE: ".." in line.text.strip(". "),
            FAREWELL: Cue.GOODBYE in cues or Cue.LEAVING in cues,
        }
        signs = frozenset([*cues, *(sign for sign, holds in whole_line.items() if holds)])
        kinds = {
            kind: used
            for kind, recipes in patterns.kinds.items()
            if (used := _ingredients(recipes, signs))
        }
        return Evidence(line, cues, signs, kinds, bool(_ingredients(patterns.unmistakable, signs)))

    @property
    def tsundere_signs(self) -> int:
        return len(self.signs & _TSUNDERE_SIGNS)

    @property
    def warning_signs(self) -> int:
        return len(self.signs & WARNING_CUES)

    def has(self, *cues: Cue) -> bool:
        """Whether any of these cues is in the line."""
        return not self.signs.isdisjoint(cues)

    @cached_property
    def wording(self) -> Features:
        return ngrams(self.line)

    @cached_property
    def features(self) -> Features:
        signs = sorted(self.signs - _LEFT_TO_RULES)
        pairs = (f"signs:{one}+{other}" for one, other in combinations(signs, 2))
        return {
            **self.wording,
            **dict.fromkeys((f"sign:{sign}" for sign in signs), _SIGN_VALUE),
            **dict.fromkeys(pairs, _PAIR_VALUE),
            **dict.fromkeys((f"kind:{kind}" for kind in self.kinds), _SIGN_VALUE),
            **dict.fromkeys(self._shape(), _SIGN_VALUE),
            "any kind": float(bool(self.kinds)),
            "tsundere signs": min(self.tsundere_signs, 5) / 2,
            "warning signs": min(self.warning_signs, 4) / 2,
        }

    def _shape(self) -> Iterator[str]:
        """How the line runs, whatever its words: cold then warm is not warm then cold."""
        tokens = self.line.tokens
        felt = sorted(find_feelings(self.line), key=lambda it: it.stop)
        feelings = [f"{'not ' * it.negated}{'warm' if it.strength > 0 else 'cold'}" for it in felt]
        yield from (f"feeling:{feeling}" for feeling in feelings)
        yield from (f"turn:{a}>{b}" for a, b in pairwise(["start", *feelings, "end"]))
        yield f"harsh:{any(it.value <= -2 for it in felt)}"
        yield f"negated:{any(token.lemma in _NEGATIONS for token in tokens)}"
        yield f"sentences:{min(sum(token.form in SENTENCE_ENDS for token in tokens[:-1]), 2)}"
        yield f"length:{min(len(tokens) // 5, 6)}"


def _ingredients(recipes: Sequence[Recipe], signs: frozenset[str]) -> frozenset[str]:
    complete = (recipe for recipe in recipes if all(part & signs for part in recipe))
    return frozenset(sign for recipe in complete for part in recipe for sign in part & signs)
