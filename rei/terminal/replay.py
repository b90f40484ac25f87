"""A narrated hand, laid out for a terminal."""

from rich.console import Console
from rich.table import Table
from rich.text import Text

from rei.domain.cards import RANKS
from rei.domain.coaching.ranges import range_grid
from rei.domain.facts.reads import villain_of
from rei.domain.facts.spot import Spot
from rei.domain.narration.moments import MomentKind
from rei.domain.narration.narrator import Narrator
from rei.domain.narration.replay import Replay
from rei.domain.narration.wording import chips, printable

#: In a range, lighter hands than this are left out, and heavier ones stand out.
UNLIKELY, LIKELY = 0.1, 0.5
_STYLES = {
    MomentKind.DECISION: "bold yellow",
    MomentKind.THREAT: "red",
    MomentKind.OWN_MOVE: "green",
    MomentKind.STREET: "bold cyan",
    MomentKind.END: "bold magenta",
    MomentKind.WAITING: "dim",
}


def print_replay(
    console: Console,
    narrator: Narrator,
    replay: Replay,
    source_id: str,
    *,
    brief: bool = False,
    ranges: bool = False,
) -> None:
    first = replay.spots[0]
    title = ["REI", source_id and f"#{source_id}", first.hero and first.hero.name]
    title.append(f"{chips(first.table.sb)}/{chips(first.table.bb)}")
    console.rule(Text(printable(" // ".join(part for part in title if part))))

    steps = Table.grid(padding=(0, 2))
    steps.add_column(justify="right", style="dim")
    steps.add_column(overflow="fold")
    for step in range(len(replay.spots)):
        briefing = replay.narrate(narrator, step)
        steps.add_row(str(step), Text(briefing.lite.key_line, _STYLES.get(briefing.moment, "")))
        for detail in () if brief else briefing.lite.details:
            steps.add_row("", Text(f"· {detail}", "dim"))
        if ranges and replay.spots[step].is_hero_turn:
            steps.add_row("", _villain_range(narrator, replay.spots[step]))
    # A pipe or a file has no edge, and a line that is kept whole can be searched for.
    console.width = console.width if console.is_terminal else 240
    with console.capture() as captured:
        console.print(steps)
    console.file.write("".join(f"{line.rstrip()}\n" for line in captured.get().splitlines()))


def _villain_range(narrator: Narrator, spot: Spot) -> Text:
    chair = villain_of(spot)
    grid = None if chair is None else range_grid(narrator.policy, spot, chair)
    if grid is None:
        return Text()
    text = Text(narrator.say.term("range", "title", name=narrator.say.who(spot, chair)) or "")
    ranks = RANKS[::-1]
    for row, weights in enumerate(grid):
        text.append("\n")
        for column, weight in enumerate(weights):
            suffix = " " if row == column else "s" if row < column else "o"
            name = ranks[min(row, column)] + ranks[max(row, column)] + suffix
            style = "bold magenta" if weight >= LIKELY else "dim"
            text.append(f"{name if weight >= UNLIKELY else ' · '} ", style)
    return text
