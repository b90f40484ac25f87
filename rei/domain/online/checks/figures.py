"""Numbers in any form: each must be a true figure for the thing that it is said to measure."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from rei.domain.online.checks.lexicon import MASK, CheckLexicon, Label, Mention, masked
from rei.domain.online.checks.numerals import value_of
from rei.domain.online.evidence import CHIPS, Measure, ReplyEvidence
from rei.domain.online.faults import Fault, FaultReason

CHANCES = (Measure.EQUITY, Measure.RANGE_EQUITY, Measure.CHANCE)
SHARES = (
    *CHANCES,
    *(Measure.PRICE, Measure.FREQUENCY),
    *(Measure.FOLDS_NEEDED, Measure.POT_SHARE, Measure.STACK_SHARE),
)
AMOUNTS = (*CHIPS, Measure.SPR, Measure.OUTS, Measure.OPPONENTS)
ROUNDED = (Measure.BIG_BLINDS, Measure.SPR, Measure.MULTIPLE, Measure.POT_SHARE)
# How far off a figure may be. Shares are in points; the rest in proportion to the figure.
PERCENT_SLACK, ROUGH_PERCENT_SLACK, FRACTION_SLACK, TENTH_SLACK = 0.0099, 0.03, 0.04, 0.05
ROUGH_SLACK = 0.1
#: "Under 40%" is taken to be about a figure that is at most this far below it.
BOUND_REACH = 1.5
#: Counting words up to here, with no unit, are prose: "two ways to win".
PROSE_COUNT = 10


@dataclass(frozen=True, slots=True)
class Number:
    mention: Mention
    values: tuple[float, ...]  # its readings: odds of 3 to 1 are 25%, or 75%
    is_share: bool
    slack: float


def check_figures(text: str, evidence: ReplyEvidence, lexicon: CheckLexicon) -> list[Fault]:
    text = lexicon["not_a_figure"].sub(lambda found: MASK * len(found[0]), text)
    return [
        Fault(FaultReason.NUMBER, number.mention.words)
        for number in _numbers(text, lexicon)
        if not _is_true(number, evidence)
    ]


def _numbers(text: str, lexicon: CheckLexicon) -> Iterator[Number]:
    unread = text
    for form in ("percentage", "blinds", "fraction", "named_fraction", "odds", "tenths", "number"):
        for found in lexicon[form].finditer(unread):
            yield from _read(form, found, lexicon.around(text, found))
            unread = masked(unread, found)


def _read(form: str, found: re.Match[str], mention: Mention) -> Iterator[Number]:
    parts = {
        name.rstrip("0123456789"): value_of(part, mention.lexicon.numerals)
        for name, part in found.groupdict().items()
        if part
    }
    top, bottom = parts.get("top", 1), parts.get("bottom", 1) or 1
    match form:
        case "percentage":
            rough = mention.follows("roughly") or mention.precedes("roughly_after")
            slack = ROUGH_PERCENT_SLACK if rough else PERCENT_SLACK
            yield Number(mention, (top / 100,), True, slack)
        case "blinds":
            yield from (Number(mention, (blind,), False, 0) for blind in (top, bottom))
        case "fraction" | "named_fraction":
            yield Number(mention, (top / bottom,), True, FRACTION_SLACK)
        case "odds":
            shares = (bottom / (top + bottom), top / (top + bottom))
            yield Number(mention, shares, True, ROUGH_PERCENT_SLACK)
        case "tenths":
            yield Number(mention, (top / 10 + parts.get("rest", 0) / 100,), True, TENTH_SLACK)
        case _:
            decimals = len(found[0].partition(".")[2])
            yield Number(mention, (top,), False, 0.51 / 10**decimals)


def _is_true(number: Number, evidence: ReplyEvidence) -> bool:
    mention, label = number.mention, _label(number)
    measures = label.measures if label else SHARES if number.is_share else AMOUNTS
    if label is None and not number.is_share and _is_prose(number, evidence):
        return True
    if label and Measure.POT_SHARE in measures and _is_a_suggested_size(mention):
        return True
    for measure in measures:
        truths = list(evidence.figures.get(measure, ()))
        if measure in CHANCES and mention.lexicon["losing"].search(mention.before + mention.after):
            truths += [1 - truth for truth in truths]
        if any(_fits(number, measure, truth, label is not None) for truth in truths):
            return True
    # A share may be given as a decimal: "pot odds of 0.25".
    is_decimal = not number.is_share and number.values[0] < 1
    return is_decimal and _is_true(Number(mention, number.values, True, PERCENT_SLACK), evidence)


def _label(number: Number) -> Label | None:
    before, after = number.mention.lead, number.mention.after
    labels = [each for each in number.mention.lexicon.labels if each.is_share == number.is_share]
    fitting = (
        label
        for label in labels
        if (label.after and label.after.match(after))
        or (label.before and label.before.search(before))
    )
    return next(fitting, None)


def _is_prose(number: Number, evidence: ReplyEvidence) -> bool:
    [value], words = number.values, number.mention.words
    if any(char.isdecimal() for char in words):
        return words.isdecimal() and any(card.rank == value <= 10 for card in evidence.cards)
    return value <= PROSE_COUNT and value.is_integer()


def _is_a_suggested_size(mention: Mention) -> bool:
    clause = mention.before + mention.words + mention.after
    return mention.is_supposed or bool(mention.lexicon["stock_advice"].search(clause))


def _fits(number: Number, measure: Measure, truth: float, is_labelled: bool) -> bool:
    mention = number.mention
    reach = float("inf") if is_labelled else BOUND_REACH
    slack = number.slack if number.is_share or measure in ROUNDED else 0.001
    if measure in (Measure.POT_SHARE, Measure.MULTIPLE) and not number.is_share:
        slack = min(slack, ROUGH_SLACK * 1.5 * truth)
    is_rough = mention.follows("roughly") or mention.precedes("roughly_after")
    if not number.is_share and (is_rough or mention.lexicon["rounded"].search(mention.words)):
        slack = max(slack, ROUGH_SLACK * truth * (1 if is_rough else 0.5))
    for value in number.values:
        if mention.follows("below") or mention.precedes("below_after"):
            fits = truth <= value + 1e-9 and (value <= truth * reach or value <= 0.1)
        elif mention.follows("above") or mention.precedes("above_after"):
            fits = value - 1e-9 <= truth <= value * reach
        else:
            fits = False
        if fits or abs(truth - value) <= slack:
            return True
    return False
