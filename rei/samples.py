"""The sample hands that ship with the product."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from agl.core.shipped import read_toml


@dataclass(frozen=True, slots=True)
class Sample:
    slug: str
    title: dict[str, str]  # by locale
    text: str  # the file, as a player would upload it


@cache
def samples() -> dict[str, Sample]:
    folder = files("rei") / "data" / "samples"
    index = read_toml(folder / "index.toml")
    return {
        slug: Sample(slug, entry["title"], (folder / entry["file"]).read_text("utf-8"))
        for slug, entry in index.items()
    }
