"""A narration as it is put to the model: only what the viewer may know, and nobody's name.

Names are users' text, may be a player's id, and would keep alike spots from sharing an answer.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from rei.domain.cards import Cards
from rei.domain.coaching.advice import Recommendation
from rei.domain.coaching.decisions import Decision, Grade
from rei.domain.facts import betting
from rei.domain.facts.ranking import category_of
from rei.domain.facts.seating import position_of
from rei.domain.facts.spot import Move, Spot, SpotPlayer
from rei.domain.narration.branch import ActionSummary, Branch
from rei.domain.narration.moments import View
from rei.domain.narration.narrator import Briefing
from rei.domain.narration.report import HandReport
from rei.domain.narration.wording import cards, figure, percent
from rei.domain.online.billing import Item
from rei.domain.online.evidence import Figure, Measure, ReplyEvidence, SpotFacts, evidence_of
from rei.domain.plain import plain

Document = dict[str, Any]
NarrationResult = Briefing | HandReport | Branch

_SHARES = {
    *("potOdds", "betToPot", "handsBeaten", "hitNextCard", "hitByRiver", "equity"),
    *("rangeEquity", "price", "priceOffered", "foldsNeeded"),
}
_UNTOLD = {
    "keyStep",
    "villainRange",
    "villainSample",
    "sprBucket",
    "bigBlind",
    "board",
    "heroCards",
}


@dataclass(frozen=True, slots=True)
class OnlineCase:
    item: Item
    briefing: Briefing
    document: Document
    evidence: ReplyEvidence
    depth: int = 0


def case_of(told: NarrationResult) -> OnlineCase:
    match told:
        case HandReport():
            return _report(told)
        case Branch():
            return _branch(told)
    item = Item.KEY_LINE if told.view is View.KEY else Item.CHIP
    document = {"moment": told.moment, "now": _scene(told)}
    if told.decision:
        label = "decisionThatMattered" if told.spot.is_over else "decisionJustMade"
        document[label] = _decision(told.decision, told.spot)
    decisions = [told.decision] if told.decision else []
    return OnlineCase(item, told, document, _evidence([told], decisions))


def _report(report: HandReport) -> OnlineCase:
    end, decisions = report.briefing, [review.decision for review in report.reviews]
    document = {
        "end": _scene(end),
        "potAsEachStreetBegan": {each.street: plain(each.pot) for each in report.streets},
        "decisions": [
            _decision(each, end.spot) | {"matteredMost": each.step == end.facts.key_step}
            for each in decisions
        ],
    }
    pots = [(Measure.POT, street.pot) for street in report.streets]
    doubts = sum(each.grade is Grade.QUESTIONABLE for each in decisions)
    counts = [(Measure.TALLY, len(decisions)), (Measure.TALLY, doubts)]
    return OnlineCase(Item.REPORT, end, document, _evidence([end], decisions, *pots, *counts))


def _branch(branch: Branch) -> OnlineCase:
    before, after = branch.briefing, branch.steps[-1]
    document = {
        "before": _scene(before),
        "playerToAct": _who(before.spot, before.spot.to_act),
        "realLine": _figures(branch.real),
        "whatIfLine": _figures(branch.alternative),
        "whatIfEndsAt": _scene(after),
    }
    if before.decision:
        document["whatIfVerdict"] = _verdict(before.decision)
    lines = [*_line(branch.real), *_line(branch.alternative), (Measure.POT, branch.tape.total_pot)]
    decisions = [before.decision] if before.decision else []
    evidence = _evidence([before, branch.steps[0], after], decisions, *lines)
    return OnlineCase(Item.BRANCH, before, document, evidence, branch.depth)


def _evidence(briefings: list[Briefing], decisions: list[Decision], *more: Figure) -> ReplyEvidence:
    sightings = [SpotFacts(each.spot, each.facts, each.recommendation) for each in briefings]
    figures = list(more)
    for decision in decisions:
        figures += [(Measure.PRICE, decision.move.price), (Measure.POT, decision.move.pot_before)]
        if before := decision.before:
            sightings.append(SpotFacts(before.spot, before.facts, before.recommendation))
            figures.append((Measure.BIG_BLINDS, decision.cost))
            figures.append((Measure.FOLDS_NEEDED, betting.folds_needed(before.spot, decision.move)))
    mistakes = [each.move for each in decisions if each.grade is Grade.QUESTIONABLE]
    return evidence_of(sightings, figures, mistakes)


def _line(line: ActionSummary) -> Iterator[Figure]:
    yield Measure.WAGER, line.amount_to
    yield Measure.POT, line.pot
    yield Measure.STACK, line.stack
    yield Measure.PRICE, line.price
    yield Measure.PRICE, line.price_offered
    yield Measure.FOLDS_NEEDED, line.folds_needed


def _scene(briefing: Briefing) -> Document:
    spot, outcome = briefing.spot, briefing.spot.outcome
    scene = {
        "event": spot.event,
        "smallBlind": spot.table.sb,
        "bigBlind": spot.table.bb,
        "ante": spot.table.ante or None,
        "capForTheHand": spot.table.cap,
        "board": cards(spot.board),
        "seats": [_known(_seat(spot, player)) for player in spot.players],
        "toAct": _who(spot, spot.to_act),
        "minRaiseTo": spot.min_raise_to,
        "actionsSeen": [_known(_move(spot, move)) for move in spot.moves],
        "uncalledBetReturned": spot.refund and spot.refund[1],
        "winners": outcome and [_who(spot, chair) for chair in outcome.winners],
        "facts": _figures(briefing.facts),
        "recommendation": _recommendation(briefing.recommendation),
    }
    return _known(scene)


def _seat(spot: Spot, player: SpotPlayer) -> Document:
    is_shown_down = player.cards and len(spot.board) == 5 and not player.folded
    return {
        "chair": player.chair,
        "who": _who(spot, player.chair),
        "stack": player.whole_stack,
        "bet": player.bet or None,
        "folded": player.folded or None,
        "cards": _in_order(player.cards),
        "bestFive": category_of(player.cards + spot.board) if is_shown_down else None,
    }


def _in_order(hole: Cards) -> str | None:
    return cards(tuple(sorted(hole, reverse=True)))


def _who(spot: Spot, chair: int | None) -> str | None:
    if chair is None:
        return None
    if spot.hero and chair == spot.hero.chair:
        return "you"
    return position_of(spot, chair) or f"opponent in chair {chair}"


def _move(spot: Spot, move: Move) -> Document:
    return {
        "street": move.street,
        "who": _who(spot, move.chair),
        "action": move.type,
        "to": move.amount_to,
        "allIn": move.all_in or None,
    }


def _decision(decision: Decision, spot: Spot) -> Document:
    document = {**_move(spot, decision.move), "potOdds": percent(decision.move.price)}
    if before := decision.before:
        document |= {
            **_verdict(decision),
            "boardThen": cards(before.spot.board),
            "foldsNeeded": percent(betting.folds_needed(before.spot, decision.move)),
            "factsThen": _figures(before.facts),
        }
    return _known(document)


def _verdict(decision: Decision) -> Document:
    verdict = {
        "verdict": decision.verdict,
        "grade": decision.grade,
        "costInBigBlinds": figure(decision.cost),
        "recommendationThen": _recommendation(decision.recommendation),
    }
    return _known(verdict)


def _recommendation(best: Recommendation | None) -> Document | None:
    if best is None:
        return None
    document = {
        "action": best.type,
        "to": best.amount_to,
        "mix": {action.value: percent(share) for action, share in best.mix.items()},
        "settledBy": best.basis,
        "lessSureBecause": best.caveat,
    }
    return _known(document)


def _figures(value: object) -> Document:
    """Rounded as a line would quote them, so that the model has no sums to do."""
    return {
        name: percent(part) if name in _SHARES else figure(part) if name == "spr" else part
        for name, part in _known(plain(value)).items()
        if name not in _UNTOLD
    }


def _known(document: Document) -> Document:
    return {key: plain(part) for key, part in document.items() if part not in (None, [])}
