"""A narrated hand, laid out for a terminal."""

from rich.console import Console
from rich.table import Table
from rich.text import Text

from rei.domain.narration.moments import MomentKind
from rei.domain.narration.narrator import Narrator
from rei.domain.narration.replay import Replay
from rei.domain.narration.wording import chips, printable

_STYLES = {
    MomentKind.DECISION: "bold yellow",
    MomentKind.THREAT: "red",
    MomentKind.OWN_MOVE: "green",
    MomentKind.STREET: "bold cyan",
    MomentKind.END: "bold magenta",
    MomentKind.WAITING: "dim",
}


def print_replay(
    console: Console, narrator: Narrator, replay: Replay, source_id: str, *, brief: bool = False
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
    # A pipe or a file has no edge, and a line that is kept whole can be searched for.
    console.width = console.width if console.is_terminal else 240
    with console.capture() as captured:
        console.print(steps)
    console.file.write("".join(f"{line.rstrip()}\n" for line in captured.get().splitlines()))
