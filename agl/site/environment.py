"""Reads settings from the environment. A mistake is named, and a secret is never quoted."""

import os
import re
import warnings
from pathlib import Path
from typing import Annotated, Any, TypeVar

from django.core.exceptions import ImproperlyConfigured
from environ import Env
from pydantic import Field, TypeAdapter, ValidationError

from agl.core.files import NotText, decode_text

Value = TypeVar("Value", str, int, float, bool)

# NAME=value, perhaps with `export`, spaces, quotes or a closing comment.
ASSIGNMENT = re.compile(
    r"""(?:export\s+)?(?P<name>\w+)\s*=(?:\s*(["'])(?P<quoted>.*?)\2|(?P<bare>.*?))(?:\s+#.*)?"""
)
POSTGRES_SCHEMES = ("postgres", "postgresql")


def load_file(path: Path) -> None:
    """Add a `.env` file's names to the environment, where they are not set already.

    Not django-environ's reader, which skips a line after a BOM, with spaces or with an indent,
    and logs it, secret and all.
    """
    if not path.is_file():
        return
    try:
        lines = [line.strip() for line in decode_text(path.read_bytes()).split("\n")]
    except (NotText, OSError) as error:
        raise ImproperlyConfigured(f"Cannot read {path}: {error}") from None
    values = {}
    for number, line in enumerate(lines, 1):
        if found := ASSIGNMENT.fullmatch(line):
            values[found["name"]] = found["quoted"] or found["bare"] or ""
        elif line and not line.startswith("#"):
            raise ImproperlyConfigured(f"Line {number} of {path} is not NAME=value.")
    for name, value in values.items():
        os.environ.setdefault(name, value)


def read(name: str, default: Value, **bounds: Any) -> Value:
    """A value of the default's type, within pydantic's `bounds`. A blank one is unset."""
    if not (text := os.environ.get(name, "").strip()):
        return default
    kind: Any = Annotated[type(default), Field(**bounds)]
    try:
        return TypeAdapter[Value](kind).validate_python(text)
    except ValidationError as error:
        raise ImproperlyConfigured(f"{name}={text}: {error.errors()[0]['msg']}.") from None


def read_list(name: str) -> list[str]:
    return read(name, "").replace(",", " ").split()


def read_hosts(name: str) -> list[str]:
    """People paste whole addresses, and Django matches the host name alone."""
    return [re.sub(r"^\w+://|(:\d+)?(/.*)?$", "", host) for host in read_list(name)]


def read_url(name: str, *schemes: str) -> str:
    url = read(name, "")
    if url and url.partition("://")[0] not in schemes:
        starts = " or ".join(f"{scheme}://" for scheme in schemes)
        raise ImproperlyConfigured(f"{name} must start with {starts}")
    return url


def read_database(name: str) -> dict[str, Any]:
    """Django's settings for the database, or none if it is unset."""
    if not (url := read_url(name, *POSTGRES_SCHEMES, "sqlite")):
        return {}
    try:
        with warnings.catch_warnings(action="error"):  # such as for sqlite://relative/path
            database: dict[str, Any] = Env.db_url_config(url)
    except (ValueError, UserWarning):
        database = {}
    if database.get("NAME") in (None, "", ":memory:"):
        raise ImproperlyConfigured(
            f"{name} should be like postgres://USER:PASSWORD@HOST:5432/NAME, with any "
            "/ ? # or @ in the password percent-encoded, or like sqlite:////path/to/file"
        )
    return database


def read_mail_server(name: str) -> dict[str, Any]:
    """Django's `EMAIL_*` settings. With no server, mail goes to standard output."""
    try:
        return dict(Env.email_url_config(read(name, "consolemail://")))
    except (ImproperlyConfigured, ValueError):
        raise ImproperlyConfigured(
            f"{name} should be like smtp+tls://USER:PASSWORD@HOST:587"
        ) from None
