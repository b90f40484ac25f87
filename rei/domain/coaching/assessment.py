"""A spot's exact facts, together with what the policy makes of it."""

from dataclasses import dataclass, replace

from rei.domain.coaching.advice import Recommendation, recommend
from rei.domain.coaching.ranges import line_of, range_equity
from rei.domain.facts.sheet import SpotAnalysis, analyse
from rei.domain.facts.spot import Mode, Spot
from rei.domain.policy.line import BettingLine
from rei.domain.policy.model import Policy


@dataclass(frozen=True, slots=True)
class Assessment(SpotAnalysis):
    line: BettingLine | None = None
    recommendation: Recommendation | None = None  # at the hero's turn, and never in live play

    @property
    def is_against_ranges(self) -> bool:
        """False while `range_equity` is still against a random hand, or against cards shown."""
        hero, is_shown = self.spot.contender, self.equity and not self.equity.random_hands
        return bool(hero and self.line and self.line.rivals(hero.chair) and not is_shown)


def assess(spot: Spot, policy: Policy) -> Assessment:
    exact = analyse(spot)
    facts, equity, recommendation = exact.facts, exact.equity, None
    line = line_of(spot) if equity else None
    if line and equity:
        share = range_equity(policy, spot, line) if equity.random_hands else equity.share
        facts = replace(facts, range_equity=share)
        if spot.mode is Mode.REPLAY:
            recommendation = recommend(policy, spot, facts, line)
    return Assessment(
        spot, facts, exact.wager, exact.texture, exact.holding, equity, line, recommendation
    )
