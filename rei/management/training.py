"""`agl rei train` and `agl rei evaluate`."""

from pathlib import Path

from django.core.management.base import CommandError
from rich.console import Console
from rich.table import Table

from rei import resources
from rei.training import corpus, measure
from rei.training.train import train


def rebuild(corpora: Path | None, console: Console) -> None:
    corpora = _holding(corpora, corpus.SOLVER, corpus.TRAINING_HANDS)
    hands = corpus.played_hands(corpora / corpus.TRAINING_HANDS)
    content = train(corpus.solver_rows(corpora), hands, console.print).to_bytes()
    path = Path(str(resources.POLICY_FILE))
    try:
        path.write_bytes(content)
    except OSError as error:
        raise CommandError(f"Cannot write {path}: {error.strerror}.") from error
    console.print(f"Wrote {path}", soft_wrap=True)


def evaluate(corpora: Path | None, console: Console) -> None:
    """The shipped policy has seen every solver row, so a copy is trained without some."""
    corpora = _holding(corpora, corpus.SOLVER, corpus.TRAINING_HANDS, corpus.KEPT_BACK_HANDS)
    shipped, rows = resources.policy(), list(corpus.solver_rows(corpora))
    hands = corpus.played_hands(corpora / corpus.TRAINING_HANDS)
    taught = (row for row in rows if not row.is_kept_back)
    copy = train(taught, hands, console.print, shipped.matchups)
    scores = [
        *measure.against_solver(copy, (row for row in rows if row.is_kept_back)),
        *measure.against_play(shipped, corpus.played_hands(corpora / corpus.KEPT_BACK_HANDS)),
    ]
    table = Table("On kept-back data", "Cases", "%")
    for score in scores:
        table.add_row(score.name, f"{len(score.values):,}", f"{100 * score.mean:.1f}")
    console.print(table)


def _holding(corpora: Path | None, *parts: str) -> Path:
    if corpora is None:
        raise CommandError("This needs the public corpora: pass --corpora or set AGL_CORPORA.")
    for part in parts:
        if not (corpora / part).exists():
            raise CommandError(f"{corpora} has no {part}.")
    return corpora
