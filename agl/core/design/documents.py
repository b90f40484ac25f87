"""Reads a game's files into entries that know where they stand."""

import re
import tomllib
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from pathlib import PurePosixPath
from typing import Any

from agl.core import registry
from agl.core.design.sections import SETTINGS, Section
from agl.core.files import NotText, decode_text

#: By path from the game's folder, with forward slashes.
Files = Mapping[str, bytes]
KeyPath = tuple[str | int, ...]

TOML_POSITION = re.compile(r" \(at (?:line (\d+), column \d+|end of document)\)")
#: What may close a file that was cut inside a value.
CLOSERS = ("", "]", '"""', "'''", "]}]", '"""]')
MAX_LINES_SKIPPED = 20


def all_sections() -> list[Section[Any]]:
    """In the order in which they depend on each other, which is that of the apps."""
    return [SETTINGS, *registry.design_sections.values()]


@dataclass(frozen=True)
class Document:
    name: str
    text: str

    def line_of(self, path: KeyPath) -> int:
        """tomllib keeps no positions, so find the shortest start of the file that has the path."""
        while path and not self._has(path, len(self._lines)):
            path = path[:-1]
        counts = range(1, len(self._lines) + 1)
        return bisect_left(counts, True, key=lambda count: self._has(path, count)) + 1

    @cached_property
    def _lines(self) -> list[str]:
        return self.text.split("\n")

    def _has(self, path: KeyPath, count: int) -> bool:
        value: Any = self._start(count)
        try:
            for key in path:
                value = value[key]
        except (LookupError, TypeError):
            return False
        return True

    def _start(self, count: int) -> dict[str, Any]:
        for end in range(count, count + MAX_LINES_SKIPPED):
            for closer in CLOSERS:
                try:
                    return tomllib.loads("\n".join([*self._lines[:end], closer]))
                except tomllib.TOMLDecodeError:
                    continue
        return tomllib.loads(self.text)


@dataclass(frozen=True)
class Note:
    """An error or a warning. Its line is looked for only when it is shown."""

    message: str
    document: Document
    place: KeyPath | int = ()

    @property
    def position(self) -> str:
        line = self.place if isinstance(self.place, int) else self.document.line_of(self.place)
        return f"{self.document.name}:{line}"

    def __str__(self) -> str:
        return f"{self.position}: {self.message}"


@dataclass(frozen=True)
class FileEntry:
    """One row, as a file gives it."""

    section: Section[Any]
    values: dict[str, Any]
    document: Document
    path: KeyPath

    def note(self, message: str, *path: str | int) -> Note:
        return Note(message, self.document, (*self.path, *path))


def is_design_file(name: str) -> bool:
    """Others, such as a README or an editor's hidden files, are left alone."""
    path = PurePosixPath(name)
    if any(part.startswith(".") for part in path.parts):
        return False
    folder = registry.design_sections.get(str(path.parent))
    endings = (".toml", *(folder.attachments.values() if folder else ()))
    return name.lower().endswith(endings)


def read_entries(files: Files) -> Iterator[FileEntry | Note]:
    for name in sorted(name for name in files if name.lower().endswith(".toml")):
        document = Document(name, "")
        try:
            document = Document(name, decode_text(files[name]) if files[name] else "")
            tables = tomllib.loads(document.text)
        except NotText as error:
            yield Note(str(error), document, 1)
        except tomllib.TOMLDecodeError as error:
            yield _syntax_error(document, str(error))
        except (RecursionError, ValueError):
            yield Note("A value is nested too deeply, or has too many digits.", document, 1)
        else:
            yield from _entries(document, tables, files)


def unknown_name(name: str, known: Sequence[str]) -> str:
    close = get_close_matches(name.lower(), known, 1)
    hint = f"Did you mean {close[0]}?" if close else f"Use one of: {', '.join(known)}."
    return f"“{name}” is not known here. {hint}"


def _syntax_error(document: Document, message: str) -> Note:
    found = TOML_POSITION.search(message)
    lines = document.text.rstrip("\n").split("\n")
    number = min(int(found[1]), len(lines)) if found and found[1] else len(lines)
    cause, line = TOML_POSITION.sub("", message), lines[number - 1].strip()[:80]
    if re.search("=\\s*[“‘„]", line):
        cause += ". Use straight quotes"
    elif re.search("[\u00a0\u3000]", line):
        cause += ". It has a no-break or full-width space; type a plain one"
    elif cause == "Cannot overwrite a value":
        cause = "A key is given twice"
    return Note(f"This is not valid TOML. {cause}: {line}", document, number)


def _entries(
    document: Document, tables: dict[str, Any], files: Files
) -> Iterator[FileEntry | Note]:
    path = PurePosixPath(document.name)
    folder = registry.design_sections.get(str(path.parent))
    if folder and folder.has_folder:
        beside = {key: f"{path.with_suffix('')}{end}" for key, end in folder.attachments.items()}
        attached = {key: files[name] for key, name in beside.items() if name in files}
        yield FileEntry(folder, {**tables, **attached, folder.key[0]: path.stem}, document, ())
        return
    sections = {section.name: section for section in all_sections() if not section.has_folder}
    for name, rows in tables.items():
        if (section := sections.get(name)) is None:
            yield Note(unknown_name(name, list(sections)), document, (name,))
        elif isinstance(rows, dict):
            yield FileEntry(section, rows, document, (name,))
        elif isinstance(rows, list) and all(isinstance(row, dict) for row in rows):
            yield from (
                FileEntry(section, row, document, (name, at)) for at, row in enumerate(rows)
            )
        else:
            yield Note(f"Start each of the {name} with a line [[{name}]].", document, (name,))
