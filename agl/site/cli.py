"""The `agl` command: Django's `manage.py`, with our own help, and no traceback for a mistake."""

import gc
import io
import os
import sys
from importlib import import_module
from importlib.metadata import version

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line, get_commands, load_command_class
from django.db import OperationalError

from agl.core import disk

OUR_PACKAGES = ("agl", "companion", "emotion", "rei")
FROM_DJANGO = ("migrate", "createsuperuser", "changepassword", "check")
#: Importing and migrating keep most of what they make, so frequent collections only slow them.
GC_THRESHOLD = 100_000


def main() -> None:
    # Not setdefault: a value left in the shell by another Django project must not win.
    os.environ["DJANGO_SETTINGS_MODULE"] = "agl.site.settings"
    # The matrices are small, so threads for numpy would only compete with requests.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(GC_THRESHOLD)
    _write_utf8_when_redirected()
    try:
        _run(sys.argv[1:])
    except (ImproperlyConfigured, OperationalError, OSError) as error:
        if "--traceback" in sys.argv:
            raise
        if isinstance(error, OperationalError):
            sys.exit(" ".join([f"Cannot use the database: {error}.", *disk.problems()]))
        sys.exit(str(error))


def _write_utf8_when_redirected() -> None:
    """Windows gives a file or pipe its legacy code page, which cannot hold players' text."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper) and not stream.isatty():
            stream.reconfigure(encoding="utf-8", errors=stream.errors)


def _run(arguments: list[str]) -> None:
    match arguments:
        case ["--version" | "version"]:
            print(version("agl"))
        case [] | ["--help" | "-h" | "help"]:
            django.setup()
            print(_overview())
        case _:
            import_module("agl.site.settings")  # Django would put off a mistake in them
            execute_from_command_line(["agl", *arguments])


def _overview() -> str:
    apps = get_commands()
    ours = sorted(name for name, app in apps.items() if app.partition(".")[0] in OUR_PACKAGES)
    lines = [f"  {name:<11}{load_command_class(apps[name], name).help}" for name in ours]
    return "\n".join(
        [
            "usage: agl COMMAND [--help]\n",
            *lines,
            f"\nDjango's commands work too, such as {', '.join(FROM_DJANGO)}.",
            "`agl help --commands` lists them all.",
        ]
    )
