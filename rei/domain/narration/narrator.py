"""From a spot to what REI says about it."""

import zlib
from collections.abc import Collection
from dataclasses import dataclass, replace
from enum import StrEnum

from rei.domain.coaching.advice import Recommendation
from rei.domain.coaching.assessment import Assessment, assess
from rei.domain.coaching.decisions import Decision
from rei.domain.coaching.ranges import range_grid
from rei.domain.facts.reads import Read, read_from, villain_of
from rei.domain.facts.sheet import Facts
from rei.domain.facts.spot import Spot
from rei.domain.narration.bank import LineBank, Locale, Signals
from rei.domain.narration.composer import Composer
from rei.domain.narration.moments import (
    MomentKind,
    StatusTag,
    View,
    highlights,
    moment_of,
    status_tag,
)
from rei.domain.narration.signals import signals_of
from rei.domain.narration.slots import slots_of
from rei.domain.narration.wording import Slots, Vocabulary, tidy
from rei.domain.policy.model import Policy


class Tier(StrEnum):
    LITE = "lite"
    ONLINE = "online"


class Silence(StrEnum):
    TOO_SOON = "too_soon"
    HAND_LIMIT = "hand_limit"


class Temper(StrEnum):
    """How far a player's frustration after losses should show in the line."""

    CALM = "calm"
    FRUSTRATED = "frustrated"  # a pause was suggested lately, so a detail is enough
    NEEDS_PAUSE = "needs_pause"


@dataclass(frozen=True, slots=True)
class Remark:
    status_tag: StatusTag
    key_line: str
    details: tuple[str, ...]
    highlights: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Briefing:
    """The Lite narration and all that it was written from. The viewer may know every part."""

    spot: Spot
    moment: MomentKind
    view: View
    locale: Locale
    facts: Facts
    decision: Decision | None
    lite: Remark
    silence: Silence | None = None
    recommendation: Recommendation | None = None
    reason: str = ""  # for the recommendation


@dataclass(frozen=True, slots=True)
class Narrator:
    bank: LineBank
    locale: Locale
    policy: Policy

    @property
    def say(self) -> Vocabulary:
        return Vocabulary(self.bank.words[self.locale])

    def assess(self, spot: Spot) -> Assessment:
        return assess(spot, self.policy)

    def narrate(
        self,
        analysis: Assessment,
        view: View = View.KEY,
        *,
        decision: Decision | None = None,
        read: Read | None = None,
        temper: Temper = Temper.CALM,
        recent: Collection[str] = (),
        salt: str = "",
    ) -> Briefing:
        """`read` replaces what this hand alone shows of the villain; `salt` varies the words."""
        spot, moment = analysis.spot, moment_of(analysis)
        facts = analysis.facts
        if view is View.VILLAIN and (villain := villain_of(spot)) is not None:
            read = read or read_from(spot.moves, villain)
            facts = replace(
                facts,
                villain_chair=villain,
                villain_read=read,
                villain_sample=read.actions,
                villain_range=range_grid(self.policy, spot, villain),
            )
        if decision and moment is MomentKind.END:
            facts = replace(facts, key_step=decision.step)
        analysis = replace(analysis, facts=facts)

        scene = moment if view is View.KEY else view
        pausing = temper is Temper.NEEDS_PAUSE
        signals = {**signals_of(analysis, decision), "moment": moment, "temper": temper}
        slots = slots_of(analysis, decision, self.say)
        topic = "advice" if view is View.NEXT and analysis.recommendation else scene
        key_line, details = self.compose(
            "pause" if pausing else topic, spot, signals, slots, recent=recent, salt=salt
        )
        tag = StatusTag.COOL_DOWN if pausing else status_tag(analysis, scene)
        lite = Remark(tag, key_line, details, highlights(analysis, scene))
        briefing = Briefing(spot, moment, view, self.locale, facts, decision, lite)
        if analysis.recommendation is None:
            return briefing
        reason = self.reason_for(analysis)
        return replace(briefing, recommendation=analysis.recommendation, reason=reason)

    def reason_for(self, analysis: Assessment) -> str:
        """The recommendation in words, with any doubt about it."""
        signals, slots = signals_of(analysis, None), slots_of(analysis, None, self.say)
        advice, doubts = self.compose("advice_reason", analysis.spot, signals, slots)
        return tidy(" ".join((advice, *doubts)))

    def compose(
        self,
        scene: str,
        spot: Spot,
        signals: Signals,
        slots: Slots,
        *,
        recent: Collection[str] = (),
        salt: str = "",
    ) -> tuple[str, tuple[str, ...]]:
        # Only what the viewer sees picks the wording, and each action moves on to the next one.
        table = [(player.name, *map(str, player.cards)) for player in spot.players]
        turn = zlib.crc32(ascii((table, spot.dealer_chair, salt)).encode())
        turn += len(spot.moves) + len(spot.board)
        return Composer(self.bank, self.locale, signals, slots, turn, recent).compose(scene)
