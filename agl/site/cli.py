"""The `agl` command."""

import os
import sys

from django.core.management import execute_from_command_line


def main() -> None:
    # Not setdefault: a value left in the shell by another Django project must not win.
    os.environ["DJANGO_SETTINGS_MODULE"] = "agl.site.settings"
    execute_from_command_line(["agl", *sys.argv[1:]])
