"""The folder for the SQLite file and the generated secret key."""

import secrets
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured
from filelock import FileLock


def sqlite_file(folder: Path) -> Path:
    path = folder / "agl.sqlite3"
    with _using(folder):
        # SQLite writes files beside its own, and would only say "unable to open database file".
        tempfile.TemporaryFile(dir=folder).close()
        if not path.exists():
            path.touch(0o600)  # it will hold players' chat
    return path


def secret_key(folder: Path) -> str:
    """The installation's secret key, generated on first use and readable by its owner alone."""
    path = folder / "secret-key"
    with _using(folder):
        if not path.exists():
            _generate_once(path)
        return path.read_text("utf-8").strip()


def _generate_once(path: Path) -> None:
    """Processes that start together must agree, and none may read a half-written file."""
    with FileLock(path.with_suffix(".lock"), mode=0o600):
        if not path.exists():
            draft = path.with_suffix(".new")
            draft.touch(0o600)
            draft.write_text(secrets.token_urlsafe(50), "utf-8")
            draft.replace(path)


@contextmanager
def _using(folder: Path) -> Iterator[None]:
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        yield
    except OSError as error:
        raise ImproperlyConfigured(
            f"Cannot use the data folder {folder}: {error.strerror}. "
            "Set AGL_DATA_DIR to one that this user can write to."
        ) from None
