"""What if one action had been another? The branch goes only as far as the caller takes it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from rei.domain.engine import play
from rei.domain.facts import betting
from rei.domain.facts.spot import Move, Spot
from rei.domain.hand import ActionType, HandAction, HandError, HandSpec, Phase
from rei.domain.money import Chips, format_net
from rei.domain.narration.moments import StatusTag
from rei.domain.narration.narrator import Briefing, Narrator, Remark
from rei.domain.narration.replay import Replay
from rei.domain.narration.signals import signals_of
from rei.domain.narration.slots import slots_of
from rei.domain.narration.wording import Slots, Vocabulary, chips, percent, tidy
from rei.domain.tape import ActionPrompt, ActionResult, Board, Showdown, Tape


class BranchStop(StrEnum):
    TO_ACT = "to_act"
    NEXT_CARD = "next_card"  # the real hand dealt it, so the branch can go on
    NO_CARD = "no_card"  # the real hand ended before it
    SHOWDOWN = "showdown"
    HAND_OVER = "hand_over"


@dataclass(frozen=True, slots=True)
class BranchChoice:
    """An action whose player and street, if left out, are whoever and wherever comes next."""

    type: ActionType
    amount_to: Chips | None = None
    chair: int | None = None
    phase: Phase | None = None


@dataclass(frozen=True, slots=True)
class ActionSummary:
    """The table just after one action."""

    action_type: ActionType
    amount_to: Chips | None
    all_in: bool
    pot: Chips
    stack: Chips | None  # of the player who acted
    price: float | None  # the pot odds that they had
    price_offered: float | None  # the pot odds that a bet or raise gives the next player
    folds_needed: float | None


@dataclass(frozen=True, slots=True)
class Branch:
    label: str
    step: int  # of the replaced action, on both tapes
    depth: int  # how many actions the caller supplied
    stop: BranchStop
    real: ActionSummary
    alternative: ActionSummary
    tape: Tape
    steps: tuple[Briefing, ...]  # from `step` to the end of that tape
    briefing: Briefing  # its facts are those of the decision, before either action


def branch_off(
    narrator: Narrator,
    spec: HandSpec,
    real: Replay,
    step: int,
    choices: Sequence[BranchChoice],
    *,
    deal: bool = False,
) -> Branch:
    """`step` is an action or the prompt before it. The first choice replaces that action."""
    step, hero, say = _action_at(real.tape, step).seq, real.tape.hero_chair, narrator.say
    tape, stop = play_branch(spec, real.tape, step, choices, deal=deal)
    other = Replay.of(tape, hero, public=real.public)

    prompt, end = narrator.assess(real.spots[step - 1]), other.spots[-1]
    was, instead = _line(real, step), _line(other, step)
    move, decision = other.spots[step].moves[-1], other.decision_at(narrator.policy, step)
    if move.chair == hero:
        label = say.term("label", "hero", action=say.action(move, "verb"))
    else:
        actor = say.who(prompt.spot, move.chair)
        label = say.term("label", "other", actor=actor, action=say.action(move, "verbs"))
    label = tidy(label or "")
    net = end.outcome.net if end.outcome else None
    signals = {
        **signals_of(prompt, decision),
        "if_move": instead.action_type,
        "real_move": was.action_type,
        "continued": len(choices) > 1,
        "ended": net is not None,
        "stop": stop,
    }
    slots = {
        **slots_of(prompt, decision, say),
        **_slots("if", instead, move, say),
        **_slots("real", was, real.spots[step].moves[-1], say),
        "label": label,
        "end_pot": chips(tape.total_pot),
        "if_net": None if net is None else format_net(net),
    }
    key_line, details = narrator.compose("branch", prompt.spot, signals, slots)
    briefing = replace(
        narrator.narrate(prompt, decision=decision),
        lite=Remark(StatusTag.WHAT_IF, key_line, details, (f"chair:{move.chair}", "pot")),
    )
    steps = tuple(other.narrate(narrator, each) for each in range(step, len(other.spots)))
    shown = tape.seen_by(None) if real.public else other.tape
    return Branch(label, step, len(choices), stop, was, instead, shown, steps, briefing)


def play_branch(
    spec: HandSpec, real: Tape, step: int, choices: Sequence[BranchChoice], *, deal: bool = False
) -> tuple[Tape, BranchStop]:
    """`real` is the hand as its viewer saw it. With `deal`, the tape runs on to the next prompt."""
    # Cards that the real hand never dealt are not the viewer's to see.
    dealt = replace(spec.known_to(real.hero_chair), board=real.events[-1].state.board)
    earlier = spec.actions[: _action_at(real, step).action_index]
    tape = _play_on(dealt, list(earlier), choices)
    last_action = max(event.seq for event in tape.events if isinstance(event, ActionResult))
    can_go_on = isinstance(tape.events[-1], ActionPrompt)
    reveals = (e.seq for e in tape.events[last_action:] if isinstance(e, Board | Showdown))
    end = None if deal and can_go_on else next(reveals, None)
    shown = replace(tape, events=tape.events[:end])
    state = shown.events[-1].state
    if can_go_on:
        return shown, BranchStop.TO_ACT if end is None else BranchStop.NEXT_CARD
    if shown.end:
        return shown, BranchStop.HAND_OVER
    with_chips = sum(not (seat.folded or seat.all_in) for seat in state.seats)
    is_betting_over = with_chips < 2 or state.phase is Phase.RIVER
    return shown, BranchStop.SHOWDOWN if is_betting_over else BranchStop.NO_CARD


def _action_at(tape: Tape, step: int) -> ActionResult:
    events = tape.events[step : step + 2]
    if events and isinstance(events[0], ActionPrompt):
        events = events[1:]
    if events and isinstance(events[0], ActionResult):
        return events[0]
    steps = ", ".join(str(event.seq) for event in tape.events if isinstance(event, ActionResult))
    detail = f"Step {step} is not an action. The actions are at steps: {steps or 'none'}."
    raise HandError("not_an_action", detail, "step")


def _play_on(spec: HandSpec, actions: list[HandAction], choices: Sequence[BranchChoice]) -> Tape:
    tape = play(spec.with_actions(actions))
    for place, choice in enumerate(choices):
        attr, prompt = f"actions.{place - 1}" if place else "action", tape.events[-1]
        if not isinstance(prompt, ActionPrompt):
            detail = "Nobody can act here: the betting is over, or the next card was never dealt."
            raise HandError("no_action_expected", detail, attr)
        chair = prompt.chair if choice.chair is None else choice.chair
        phase = choice.phase or prompt.state.phase
        actions.append(HandAction(phase, chair, choice.type, choice.amount_to))
        try:
            tape = play(spec.with_actions(actions))
        except HandError as error:
            raise HandError(error.code, error.detail, attr) from error
    return tape


def _line(replay: Replay, step: int) -> ActionSummary:
    spot = replay.spots[step]
    move = spot.moves[-1]
    return ActionSummary(
        action_type=move.type,
        amount_to=move.amount_to,
        all_in=move.all_in,
        pot=spot.pot,
        stack=spot.player(move.chair).stack,
        price=move.price,
        price_offered=_price_offered(spot, move) if move.is_aggressive else None,
        folds_needed=betting.folds_needed(spot, move),
    )


def _price_offered(spot: Spot, move: Move) -> float | None:
    rivals = [rival for rival in spot.rivals_of(move.chair) if not rival.all_in]
    clockwise = sorted(rivals, key=lambda rival: (rival.chair < move.chair, rival.chair))
    return betting.pot_odds(spot, clockwise[0]) if clockwise else None


def _slots(prefix: str, line: ActionSummary, move: Move, say: Vocabulary) -> Slots:
    slots = {
        "action": say.action(move, "noun"),
        "pot": chips(line.pot),
        "stack": chips(line.stack),
        "price": percent(line.price),
        "offered": percent(line.price_offered),
        "folds": percent(line.folds_needed),
    }
    return {f"{prefix}_{name}": value for name, value in slots.items()}
