"""One line's effect on a relationship: affection and loops, worked out together."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from companion.domain import affection, loops
from companion.domain.affection import AffectionDelta, Circumstances, Reason, clamp
from companion.domain.loops import Loop, LoopOutcome, LoopReport
from companion.domain.reading import Speaker
from companion.domain.turns import Turn, current_session, said_by


@dataclass(frozen=True)
class Repair:
    """What a corrected reading changes. Each part is a difference, so it can be taken back."""

    level: int = 0
    gained: int = 0
    loop_cost: int = 0
    loop_recovered: int = 0

    @property
    def reversed(self) -> "Repair":
        return Repair(-self.level, -self.gained, -self.loop_cost, -self.loop_recovered)


@dataclass(frozen=True)
class Relationship:
    level: int = affection.START
    gained_today: int = 0
    loop: Loop | None = None  # the latest, which may have ended

    def with_repair(self, repair: Repair) -> "Relationship":
        loop = self.loop and replace(
            self.loop,
            cost=max(0, self.loop.cost + repair.loop_cost),
            recovered=max(0, self.loop.recovered + repair.loop_recovered),
        )
        level = clamp(self.level + repair.level)
        return Relationship(level, max(0, self.gained_today + repair.gained), loop)


@dataclass(frozen=True)
class Step:
    after: Relationship
    turn: Turn  # with what it earned
    changes: tuple[AffectionDelta, ...]
    circumstances: Circumstances
    began_loop: bool
    report: LoopReport


def advance(before: Relationship, earlier: Sequence[Turn], turn: Turn, times_said: int = 0) -> Step:
    """Take one more line. `times_said` counts its earlier uses, beyond those in `earlier` too."""
    session = current_session([*earlier, turn])[:-1]
    loop = before.loop
    was_looping = loop is not None and loop.is_ongoing
    if loop and loop.is_ongoing and not session:
        loop = replace(loop, outcome=LoopOutcome.PLAYER_LEFT)

    alike = sum(turn.is_like(line) for line in said_by(Speaker.PLAYER, earlier))
    circumstances = Circumstances(
        level=before.level,
        momentum=affection.momentum_of(session),
        repeats=max(times_said, alike),
        damping=loop.damping if loop else 0.0,
        allowance=affection.MOST_IN_A_DAY - before.gained_today,
    )
    changes = [change] if (change := affection.change_for(turn, circumstances)) else []
    turn = replace(turn, earned=change.amount if change else 0)

    began_loop = False
    if loop and loop.is_ongoing:
        loop = loops.follow(loop, [*session, turn])
    elif found := loops.detect([*_since(loop, session), turn]):
        loop, began_loop = found, True

    if loop:
        due = loops.recovery_for(loop, [*session, turn], repeats=circumstances.repeats)
        if recovery := min(due, circumstances.room_to_gain - max(0, turn.earned)):
            changes.append(AffectionDelta(recovery, Reason.LOOP_RECOVERY))
            loop = replace(loop, recovered=loop.recovered + recovery)

    delta = sum(change.amount for change in changes)
    after = Relationship(before.level + delta, before.gained_today + max(0, delta), loop)
    report = LoopReport.of(loop, just_ended=was_looping)
    return Step(after, turn, tuple(changes), circumstances, began_loop, report)


def repair_for(corrected: Turn, circumstances: Circumstances, now: Relationship) -> Repair:
    """The repair that leaves things as if the line had been read right at the time.

    `now` holds today's level, the gains of the line's own day, and the loop that it was part of.
    """
    earned = corrected.earned
    allowance = affection.MOST_IN_A_DAY - now.gained_today + max(0, earned)
    circumstances = replace(circumstances, allowance=min(circumstances.allowance, allowance))
    change = affection.change_for(corrected, circumstances)
    deserved = change.amount if change else 0

    loop_cost = already_returned = 0
    if now.loop:
        # Recovery may have returned some of this loss, and it must not come back twice.
        loop_cost = min(0, earned) - min(0, deserved)
        already_returned = max(0, -replace(now.loop, cost=now.loop.cost + loop_cost).owed)
    level = clamp(now.level + deserved - earned - already_returned) - now.level
    return Repair(level, max(0, deserved) - max(0, earned), loop_cost, -already_returned)


def _since(loop: Loop | None, turns: Sequence[Turn]) -> list[Turn]:
    return [turn for turn in turns if loop is None or turn.position > loop.last_position]
