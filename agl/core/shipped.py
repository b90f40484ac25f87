"""Reads the data files that ship with the product."""

import tomllib
from importlib.resources.abc import Traversable
from typing import Any


def read_toml(file: Traversable) -> dict[str, Any]:
    return tomllib.loads(file.read_text(encoding="utf-8"))
