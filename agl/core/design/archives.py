"""Gets a game's files from a folder or a zip, and puts them there."""

import io
import zipfile
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from agl.core import registry
from agl.core.design.documents import Files, is_design_file
from agl.core.files import BadZip, open_zip, read_member

MAX_TOML_BYTES = 2 * 1024 * 1024
MAX_TOTAL_BYTES = 100 * 1024 * 1024
MAX_FILES = 2000


class BadGameFiles(ValueError):
    pass


def files_in(folder: Path) -> dict[str, Path]:
    paths = [path for place in ("", *_folders()) for path in (folder / place).glob("*")]
    named = {path.relative_to(folder).as_posix(): path for path in paths if path.is_file()}
    return {name: path for name, path in sorted(named.items()) if is_design_file(name)}


def read_folder(folder: Path) -> Files:
    paths = files_in(folder).items()
    return _read([(name, path.stat().st_size, path.read_bytes) for name, path in paths])


def write_folder(folder: Path, files: Files) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def read_upload(filename: str, size: int, file: IO[bytes]) -> Files:
    """One TOML file, or a zip, whose files may be inside folders as when a folder is zipped."""
    if filename.lower().endswith(".toml"):
        return _read([(filename, size, file.read)])
    try:
        with open_zip(file) as archive:
            members = []
            for info in archive.infolist():
                path = PurePosixPath(info.filename.replace("\\", "/"))
                name = "/".join(path.parts[-2 if path.parent.name in _folders() else -1 :])
                if is_design_file(name):
                    members.append((name, info.file_size, partial(read_member, archive, info)))
            return _read(members)
    except BadZip as error:
        raise BadGameFiles(str(error)) from None


def as_zip(files: Files) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in files.items():  # a ZipInfo has a fixed date, so the bytes never vary
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return content.getvalue()


def _folders() -> list[str]:
    return [name for name, section in registry.design_sections.items() if section.has_folder]


def _read(members: Iterable[tuple[str, int, Callable[[], bytes]]]) -> Files:
    files: dict[str, bytes] = {}
    total = 0
    for name, size, read in members:
        total += size
        if name.lower().endswith(".toml") and size > MAX_TOML_BYTES:
            raise BadGameFiles(f"{name} is larger than {MAX_TOML_BYTES >> 20} MB.")
        if total > MAX_TOTAL_BYTES or len(files) == MAX_FILES:
            raise BadGameFiles(f"A game has at most {MAX_FILES} files, {MAX_TOTAL_BYTES >> 20} MB.")
        if name in files:
            raise BadGameFiles(f"{name} is there twice. Zip one game's folder alone.")
        files[name] = read()
    if not any(name.lower().endswith(".toml") for name in files):
        raise BadGameFiles("There are no .toml files in it.")
    return files
