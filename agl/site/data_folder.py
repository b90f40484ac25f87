"""The folder for the SQLite file and the generated secret key."""

import secrets
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured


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
            with tempfile.NamedTemporaryFile("w", dir=folder) as draft:
                draft.write(secrets.token_urlsafe(50))
                draft.flush()
                # A link appears whole or not at all, so processes that start together agree.
                with suppress(FileExistsError):
                    path.hardlink_to(draft.name)
        return path.read_text().strip()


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
