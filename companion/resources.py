"""Loads the shipped tables, wording and characters."""

from functools import cache
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from agl.core.shipped import read_toml
from companion.domain.care import CareBook
from companion.domain.languages import LANGUAGES
from companion.domain.memory.grammar import Grammar, Parser
from companion.domain.memory.lexicon import MemoryLexicon
from companion.domain.prompts import Wording
from companion.domain.templates import OccasionTable
from companion.reader import default_profile

DATA = Path(__file__).parent / "data"
DEFAULT_CHARACTER = "mari"


@cache
def script() -> OccasionTable:
    return TypeAdapter(OccasionTable).validate_python(_read("script.toml"))


def wording() -> Wording:
    return _read("prompt.toml")


def occasion_notes() -> dict[str, str]:
    return _read("occasions.toml")


@cache
def care_book() -> CareBook:
    return TypeAdapter(CareBook).validate_python(_read("care/lines.toml"))


@cache
def memory_parser() -> Parser:
    lexicon = MemoryLexicon(_read("memory/words.toml"))
    english, japanese = (Grammar(_read(f"memory/{code}.toml"), lexicon) for code in ("en", "ja"))
    return Parser(lexicon, english, japanese)


def plain_recap(language: str) -> str:
    return str(_read("script.toml")["plain_recap"][language])


def default_character() -> dict[str, Any]:
    """Mari, as the fields of a character."""
    folder = f"characters/{DEFAULT_CHARACTER}"
    templates = {language: _read(f"{folder}/{language}.toml") for language in LANGUAGES}
    written = _read(f"{folder}/character.toml") | _read(f"{folder}/reactions.toml")
    return written | default_profile().to_dict() | {"templates": templates}


@cache
def _read(name: str) -> dict[str, Any]:
    return read_toml(DATA / name)
