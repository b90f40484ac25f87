"""Reads settings from the environment. A mistake is named, and a secret is never quoted."""

import io
import os
import re
import warnings
from pathlib import Path
from typing import Annotated, Any, TypeVar
from urllib.parse import parse_qsl, urlencode

from django.core.exceptions import ImproperlyConfigured
from dotenv.parser import parse_stream
from environ import Env
from pydantic import Field, TypeAdapter, ValidationError

from agl.core.files import NotText, decode_text

Value = TypeVar("Value", str, int, float, bool)

POSTGRES_SCHEMES = ("postgres", "postgresql")
DATABASE_FLAGS = {
    "ATOMIC_REQUESTS",
    "AUTOCOMMIT",
    "CONN_HEALTH_CHECKS",
    "DISABLE_SERVER_SIDE_CURSORS",
}


def load_file(path: Path) -> None:
    """Add a `.env` file's names to the environment, where they are not set already.

    Uses python-dotenv's parser, since `load_dotenv` skips a bad line with only a warning.
    """
    if not path.is_file():
        return
    try:
        text = decode_text(path.read_bytes())
    except (NotText, OSError) as error:
        raise ImproperlyConfigured(f"Cannot read {path}: {error}") from None
    values = {}
    # Backslashes are hidden from the parser, which would find a line feed in "C:\new".
    for name, value, source, is_bad in parse_stream(io.StringIO(text.replace("\\", "\0"))):
        if is_bad or (name and value is None):
            blank_lines = source.string.removesuffix(source.string.lstrip()).count("\n")
            number = source.line + blank_lines
            raise ImproperlyConfigured(f"Line {number} of {path} is not NAME=value.")
        if name and value is not None:
            values[name] = value.replace("\0", "\\")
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


def read_secret_file(name: str) -> str:
    """The content of the file that the setting names, or nothing if it is unset."""
    if not (path := read(name, "")):
        return ""
    try:
        return decode_text(Path(path).read_bytes()).strip()
    except (NotText, OSError) as error:
        raise ImproperlyConfigured(f"Cannot read {name}: {error}") from None


def read_redis_url(name: str) -> str:
    """With TLS, the URL always says how to verify the server, since kombu's default is not to."""
    url = read_url(name, "redis", "rediss", "redis+socket")
    if not url.startswith("rediss://"):
        return url
    address, _, query = url.partition("?")
    options = dict(parse_qsl(query))
    verify = options.get("ssl_cert_reqs", "required").lower().removeprefix("cert_")
    if verify not in ("required", "optional", "none"):
        raise ImproperlyConfigured(f"In {name}, ssl_cert_reqs must be required or none.")
    options["ssl_cert_reqs"] = verify
    options.setdefault("ssl_check_hostname", "false" if verify == "none" else "true")
    return f"{address}?{urlencode(options)}"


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
    for flag in DATABASE_FLAGS & database.keys():  # django-environ leaves "false" as text
        try:
            database[flag] = TypeAdapter(bool).validate_python(database[flag])
        except ValidationError:
            raise ImproperlyConfigured(
                f"In {name}, {flag.lower()} must be true or false."
            ) from None
    return database


def read_mail_server(name: str) -> dict[str, Any]:
    """Django's `EMAIL_*` settings. With no server, mail goes to standard output."""
    try:
        return dict(Env.email_url_config(read(name, "consolemail://")))
    except (ImproperlyConfigured, ValueError):
        raise ImproperlyConfigured(
            f"{name} should be like smtp+tls://USER:PASSWORD@HOST:587"
        ) from None
