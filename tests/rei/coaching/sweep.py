"""Words that are wrong for the spot, by kind."""

import re

from rei.domain.coaching.decisions import Grade
from rei.domain.narration.moments import View
from rei.domain.narration.report import report_on
from tests.rei.narration.builders import EN, text_of


def wrong_words(replay):
    """Each fault's kind, with the text that has it."""
    for step in range(len(replay.spots)):
        for view in View:
            told = replay.narrate(EN, step, view)
            yield from _found(told, text_of(told.lite))
    report = report_on(EN, replay).briefing
    yield from _found(report, text_of(report.lite))


def _found(told, text):
    spot, facts, decision = told.spot, told.facts, told.decision
    then = decision.before.facts if decision and decision.before else facts
    move = spot.last_move
    can_bet = [each.chair for each in spot.players if not (each.folded or each.all_in)]
    checks = {each.chair for each in spot.street_moves if each.type == "CHECK"}
    is_last_call = then.to_call and then.to_call == then.effective_stack
    gap = abs((then.range_equity or 0) - (then.pot_odds or 0))
    own_bet = decision and decision.move.is_aggressive
    at_risk = facts.to_call if facts.facing_bet else facts.effective_stack
    kinds = {
        "a later payoff when all in": (
            r"win more|wins? later|more to win|bets later",
            is_last_call,
        ),
        "close when it is not": (r"\b[Cc]lose\b(?! it)(?<!Suited and close)", gap > 0.051),
        "a value bet as a bluff": (
            r"betting on a fold|you want folds|pure bluff|[Oo]n folds alone",
            own_bet and not spot.is_over and then.hand_strength in ("strong", "monster"),
        ),
        "high risk for little": (r"Risk: (high|max)", at_risk and at_risk < facts.stack / 4),
        "bluffs with no bet": (r"count the bluffs", not then.facing_bet),
        "a lead after the last check": (
            r"there to be taken|lead stays",
            move and move.type == "CHECK" and checks >= set(can_bet),
        ),
        "advice to fold the nuts": (r"would fold", facts.is_nuts and told.recommendation),
        "a mistake that is praised": (
            r"reasonable|[Pp]layable,|no clear leak|standard way",
            decision and decision.grade is Grade.QUESTIONABLE,
        ),
        "a showdown with no winner": (
            r"^(Showdown|Cards face up|The betting is over)\.",
            told.view is View.KEY and spot.reruns and spot.event == "showdown",
        ),
    }
    for kind, (words, is_wrong) in kinds.items():
        if is_wrong and re.search(words, text):
            yield kind, text
