"""Narrates a stored hand: one step, a what-if branch, or the whole of it."""

from collections.abc import Sequence
from dataclasses import dataclass

from rest_framework.exceptions import NotFound

from agl.core.models import Game, Player
from rei.domain.coaching.decisions import Decision
from rei.domain.facts.spot import Spot
from rei.domain.narration.bank import Locale
from rei.domain.narration.branch import Branch, BranchChoice, branch_off, play_branch
from rei.domain.narration.moments import View
from rei.domain.narration.narrator import Briefing
from rei.domain.narration.replay import Replay
from rei.domain.narration.report import HandReport, report_on
from rei.domain.online.digests import deal_of
from rei.models import Hand, NarrationKind
from rei.resources import narrator_for
from rei.services import preferences, seats
from rei.services.narrations import LogEntry, Logged


@dataclass(frozen=True)
class Viewing:
    """Who is watching which hand, from a chair that `hands.viewing_chair` has allowed."""

    game: Game
    hand: Hand
    chair: int | None
    player: Player | None = None
    locale: Locale = Locale.EN
    public: bool = False

    def replay(self) -> Replay:
        return Replay.of(self.hand.to_tape(), self.chair, public=self.public)


def narrate_step(viewing: Viewing, step: int, view: View = View.KEY) -> Logged[Briefing]:
    entry = LogEntry(viewing.game, NarrationKind.REPLAY, viewing.hand)
    briefing = _narrate(viewing, viewing.replay(), step, view)
    _note_mistakes(viewing, [briefing.decision] if briefing.decision else [])
    return Logged(briefing, entry.log(briefing, viewing.player, step=step))


def explore_branch(
    viewing: Viewing, step: int, choices: Sequence[BranchChoice], *, deal: bool = False
) -> Logged[Branch]:
    """Raises `HandError` at the first choice that is not legal."""
    entry = LogEntry(viewing.game, NarrationKind.BRANCH, viewing.hand)
    narrator, spec = narrator_for(viewing.locale), viewing.hand.to_spec()
    branch = branch_off(narrator, spec, viewing.replay(), step, choices, deal=deal)
    return Logged(branch, entry.log(branch.briefing, viewing.player, step=branch.step))


def replay_branch(
    viewing: Viewing, step: int, choices: Sequence[BranchChoice], *, deal: bool = False
) -> Replay:
    tape, _ = play_branch(viewing.hand.to_spec(), viewing.replay().tape, step, choices, deal=deal)
    return Replay.of(tape, viewing.chair, public=viewing.public)


def narrate_branch_step(
    viewing: Viewing, branch: Replay, step: int, view: View
) -> Logged[Briefing]:
    entry = LogEntry(viewing.game, NarrationKind.BRANCH, viewing.hand)
    briefing = _narrate(viewing, branch, step, view)
    return Logged(briefing, entry.log(briefing, viewing.player, step=step))


def write_report(viewing: Viewing) -> Logged[HandReport]:
    entry = LogEntry(viewing.game, NarrationKind.REPORT, viewing.hand)
    report = report_on(narrator_for(viewing.locale), viewing.replay())
    _note_mistakes(viewing, [review.decision for review in report.reviews])
    return Logged(report, entry.log(report.briefing, viewing.player))


def spot_at(replay: Replay, step: int) -> Spot:
    if step >= len(replay.spots):
        raise NotFound(f"This hand's steps are 0 to {len(replay.spots) - 1}.", "no_such_step")
    return replay.spots[step]


def _narrate(viewing: Viewing, replay: Replay, step: int, view: View) -> Briefing:
    spot, hand, read = spot_at(replay, step), viewing.hand, None
    owner = hand.player_id or (viewing.player.pk if viewing.player else None)
    if view is View.VILLAIN and owner:
        read = seats.villain_read(owner, spot, before=hand)
    return replay.narrate(narrator_for(viewing.locale), step, view, read=read)


def _note_mistakes(viewing: Viewing, decisions: list[Decision]) -> None:
    """Only from the hand's own hero: watching another seat says nothing about the player."""
    if viewing.player and decisions and viewing.chair == viewing.hand.hero_chair:
        preferences.note_mistakes(viewing.player, deal_of(viewing.hand.to_spec()), decisions)
