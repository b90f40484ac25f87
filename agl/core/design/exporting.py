"""Writes a game's design, the same bytes each time."""

import textwrap
from collections.abc import Iterable, Iterator
from typing import Any

import tomli_w

from agl.core.design.documents import all_sections
from agl.core.design.sections import SETTINGS, Section
from agl.core.models import Game


def export_game(game: Game) -> dict[str, bytes]:
    return dict(file for section in all_sections() for file in _files(section, game))


def as_toml(values: dict[str, Any]) -> str:
    return tomli_w.dumps(values, multiline_strings=True, indent=2)


def rows_as_toml(section: Section[Any], rows: Iterable[Any]) -> str:
    # One by one, since the library would put short rows in a list that cannot be added to.
    tables = [as_toml({section.name: section.dump(row)}) for row in rows]
    if section is not SETTINGS:
        tables = [table.replace(f"[{section.name}]", f"[[{section.name}]]", 1) for table in tables]
    return "".join(f"\n{table}" for table in tables)


def _files(section: Section[Any], game: Game) -> Iterator[tuple[str, bytes]]:
    rows = section.rows(game)
    own = set(map(section.key_of, rows))
    shared = [row for row in section.shared_rows() if section.key_of(row) not in own]
    if edited := [row for row in shared if not section.is_as_shipped(row)]:
        rows = sorted([*rows, *edited], key=section.key_of)
    heading = textwrap.fill(section.help, 100, initial_indent="# ", subsequent_indent="# ") + "\n"
    if not section.has_folder:
        yield f"{section.name}.toml", (heading + rows_as_toml(section, rows)).encode()
        return
    for row in rows:
        values = section.dump(row)
        stem = f"{section.name}/{values.pop(section.key[0])}"
        for name, ending in section.attachments.items():
            if name in values:
                yield stem + ending, values.pop(name)
        yield f"{stem}.toml", f"{heading}\n{as_toml(values)}".encode()
