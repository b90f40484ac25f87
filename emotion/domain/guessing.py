"""Guesses how an event feels from its name alone.

A name is read as an outcome and what it befalls: `destroyed` is good news after `enemy` and bad
news after `base`. The words are in `data/event_words.toml`.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from emotion.domain.event_names import words_of
from emotion.domain.rulebook import NEUTRAL

# What an outcome can befall.
NOTHING, OTHER, GOOD, BAD = "nothing", "other", "good", "bad"
SELF, OURS, FOE, CONTEST = "self", "ours", "foe", "contest"
SUBJECTS = (NOTHING, OTHER, CONTEST, SELF, OURS, FOE, GOOD, BAD)
SIGNS = {"+": 1, "-": -1, "0": 0, "?": None}
MAX_PHRASE_WORDS = 3
CAUSES = {"by", "to", "from", "in", "into", "on", "at", "with"}
PARTICLES = {"up", "down", "over"}
#: An unknown verb is read as one of these, so that it too depends on whom it befalls.
KNOWN_VERBS = {1: "improved", -1: "ruined"}

#: Whether some words are pleasant (1), unpleasant (-1) or neither (0).
Judge = Callable[[str], int]


class Guess(NamedTuple):
    emotion: str
    intensity: float
    counts_as: str | None = None


UNSURE = Guess(NEUTRAL, 0.5)
MILD = {1: Guess("satisfied", 0.6), -1: Guess("disappointed", 0.6), 0: UNSURE}


@dataclass(frozen=True)
class EventOutcome:
    #: By subject. None leaves it to the judge.
    signs: Mapping[str, int | None]
    #: By sign.
    feelings: Mapping[int, Guess]
    #: It decides the name wherever it stands, as `failed` does in `failed_to_save`.
    is_final: bool


@dataclass(frozen=True)
class ShippedLikeness:
    """When a name counts as a shipped type."""

    guess: Guess
    sign: int
    outcomes: frozenset[str]
    #: Kinds of subject, or words, of which the name must have one.
    about: frozenset[str]


@dataclass(frozen=True)
class EventLexicon:
    outcomes: Mapping[str, EventOutcome]
    subjects: Mapping[str, str]
    negations: frozenset[str]
    fillers: frozenset[str]
    likenesses: tuple[ShippedLikeness, ...]
    words: frozenset[str]

    @classmethod
    def of(cls, table: Mapping[str, Any], shipped: Mapping[str, Guess]) -> "EventLexicon":
        """`shipped` is what each shipped type plainly gives."""
        outcomes = _by_form([(row["words"], _outcome(row)) for row in table["outcomes"]])
        subjects = _by_form([(words, kind) for kind, words in table["subjects"].items()])
        negations, fillers = (frozenset(table[key].split()) for key in ("negations", "fillers"))
        likenesses = tuple(
            ShippedLikeness(
                shipped[row["type"]]._replace(counts_as=row["type"]),
                -1 if row.get("unpleasant") else 1,
                frozenset(_by_form([(row["outcomes"], None)])),
                frozenset(_by_form([(row.get("about", ""), None)])),
            )
            for row in table["counts_as"]
        )
        words = frozenset({*outcomes, *subjects, *negations, *fillers})
        return cls(outcomes, subjects, negations, fillers, likenesses, words)


def guess(lexicon: EventLexicon, event_type: str, judge: Judge = lambda words: 0) -> Guess:
    """`judge` is asked about what the lexicon does not know."""
    words = _words(lexicon, event_type)
    if words and words[-1].endswith("ed") and words[-1] not in lexicon.words:
        words[-1] = KNOWN_VERBS.get(judge(words[-1]), words[-1])
    if (at := _place_of_outcome(lexicon, words)) is None:
        return MILD[_sign_without_outcome(lexicon, words, judge)]
    outcome = lexicon.outcomes[words[at]]
    subject, noun = _subject(lexicon, words[:at], words[at + 1 :])
    sign = outcome.signs[subject]
    if sign is None:  # as good or as bad as the thing itself
        sign = outcome.signs[{1: GOOD, -1: BAD, 0: NOTHING}[judge(noun)]] or 0
    if not outcome.is_final and lexicon.negations.intersection(words[:at]):
        return MILD[-sign]
    for likeness in lexicon.likenesses:
        is_about = not likeness.about or not likeness.about.isdisjoint({subject, noun})
        if likeness.sign == sign and words[at] in likeness.outcomes and is_about:
            return likeness.guess
    return outcome.feelings.get(sign, MILD[sign])


def _words(lexicon: EventLexicon, event_type: str) -> list[str]:
    """Without a first part that only says where the event comes from, as in `zoo.cub_born`."""
    prefix, _, name = event_type.rpartition(".")
    before, words = words_of(prefix, lexicon.words), words_of(name, lexicon.words)
    if len(words) < 2 or not lexicon.subjects.keys().isdisjoint(before):
        words = before + words
    return list(_with_phrases(words, lexicon))


def _place_of_outcome(lexicon: EventLexicon, words: list[str]) -> int | None:
    """The last outcome, unless an earlier one is final or is followed by its cause."""
    places = [at for at, word in enumerate(words) if word in lexicon.outcomes]
    for at in places:
        following = words[at + 1] if at + 1 < len(words) else ""
        if lexicon.outcomes[words[at]].is_final or following in CAUSES or following in PARTICLES:
            return at
    return places[-1] if places else None


def _sign_without_outcome(lexicon: EventLexicon, words: list[str], judge: Judge) -> int:
    content = [word for word in words if word not in lexicon.fillers | lexicon.negations]
    kinds = [lexicon.subjects.get(word) for word in content]
    if lexicon.negations.intersection(words) and (GOOD in kinds or BAD in kinds):
        return 1 if BAD in kinds else -1
    if kinds and (kinds[-1] == BAD or kinds[-2:] == [FOE, GOOD]):
        return -1
    if None not in kinds:
        return 0
    sign = judge(" ".join(word for word in content if lexicon.subjects.get(word) != FOE))
    is_theirs = FOE in kinds and CONTEST not in kinds
    return -sign if is_theirs != bool(lexicon.negations.intersection(words)) else sign


def _subject(lexicon: EventLexicon, before: list[str], after: list[str]) -> tuple[str, str]:
    """What the outcome between these words befalls: its kind, and the word."""
    if after and after[0] in CAUSES:  # `killed_by_boss`
        after, before = [], before or ["player"]
    ahead, behind = _nouns(lexicon, before), _nouns(lexicon, after)
    kinds = [kind for kind, _ in ahead]
    if FOE in kinds and kinds[-1] not in (BAD, FOE) and CONTEST not in kinds[kinds.index(FOE) :]:
        return FOE, ahead[-1][1]  # `enemy_base_destroyed`
    # In `player.killed_boss`, the first word only says whose event it is.
    if behind and (not ahead or kinds[-1] in (SELF, CONTEST)):
        known = [noun for noun in behind if noun[0] != OTHER]
        if known or not ahead:
            return (known or behind)[0]
    return ahead[-1] if ahead else (NOTHING, "")


def _nouns(lexicon: EventLexicon, words: list[str]) -> list[tuple[str, str]]:
    nouns = []
    for word in words:
        if word in lexicon.subjects:
            nouns.append((lexicon.subjects[word], word))
        elif outcome := lexicon.outcomes.get(word):  # `win` in `win_streak_ended`
            if sign := outcome.signs[NOTHING]:
                nouns.append((GOOD if sign > 0 else BAD, word))
        elif word not in lexicon.fillers and word not in lexicon.negations:
            nouns.append((OTHER, word))
    return nouns


def _with_phrases(words: Sequence[str], lexicon: EventLexicon) -> Iterator[str]:
    """Joins the neighbours that the lexicon lists as one word: `game`, `over`."""
    at = 0
    while at < len(words):
        sizes = range(min(MAX_PHRASE_WORDS, len(words) - at), 1, -1)
        size = next((n for n in sizes if "".join(words[at : at + n]) in lexicon.words), 1)
        yield "".join(words[at : at + size])
        at += size


def _outcome(row: Mapping[str, Any]) -> EventOutcome:
    signs = dict(zip(SUBJECTS, map(SIGNS.__getitem__, row["signs"].split()), strict=True))
    sides = {1: row.get("pleasant"), -1: row.get("unpleasant")}
    feelings = {sign: Guess(*feeling) for sign, feeling in sides.items() if feeling}
    return EventOutcome(signs, feelings, row.get("is_final", False))


def _by_form(groups: Sequence[tuple[str, Any]]) -> dict[str, Any]:
    """Each word's value. One that ends in ~ also has its regular forms, unless they are listed."""
    entries = [(word, value) for words, value in groups for word in words.split()]
    forms = {form: value for word, value in entries if "~" in word for form in _forms(word[:-1])}
    return forms | {word.rstrip("~"): value for word, value in entries}


def _forms(word: str) -> list[str]:
    if word.endswith("e"):
        return [f"{word}s", f"{word}d", f"{word[:-1]}ing"]
    if word.endswith("y") and word[-2] not in "aeiou":
        return [f"{word[:-1]}ies", f"{word[:-1]}ied", f"{word}ing"]
    plural = f"{word}es" if word.endswith(("s", "x", "sh", "ch", "o")) else f"{word}s"
    is_short = word[-2] in "aeiou" and word[-3:-2] not in "aeiou" and word[-1] not in "aeiouwxy"
    stems = [word, word + word[-1]] if is_short else [word]
    return [plural, *(stem + ending for stem in stems for ending in ("ed", "ing"))]
