"""From a spot to what REI says about it."""

import zlib
from collections.abc import Collection
from dataclasses import dataclass, replace
from enum import StrEnum

from rei.domain.facts.decisions import Decision
from rei.domain.facts.reads import Read, read_from, villain_of
from rei.domain.facts.sheet import Facts, SpotAnalysis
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
from rei.domain.narration.wording import Slots, Vocabulary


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


@dataclass(frozen=True, slots=True)
class Narrator:
    bank: LineBank
    locale: Locale

    @property
    def say(self) -> Vocabulary:
        return Vocabulary(self.bank.words[self.locale])

    def narrate(
        self,
        analysis: SpotAnalysis,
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
                facts, villain_chair=villain, villain_read=read, villain_sample=read.actions
            )
        if decision and moment is MomentKind.END:
            facts = replace(facts, key_step=decision.step)
        analysis = replace(analysis, facts=facts)

        scene = moment if view is View.KEY else view
        pausing = temper is Temper.NEEDS_PAUSE
        signals = {**signals_of(analysis, decision), "moment": moment, "temper": temper}
        slots = slots_of(analysis, decision, self.say)
        key_line, details = self.compose(
            "pause" if pausing else scene, spot, signals, slots, recent=recent, salt=salt
        )
        tag = StatusTag.COOL_DOWN if pausing else status_tag(analysis, scene)
        lite = Remark(tag, key_line, details, highlights(analysis, scene))
        return Briefing(spot, moment, view, self.locale, facts, decision, lite)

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
