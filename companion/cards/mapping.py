"""A card's fields as a character's, and back.

The card is kept as it came. An export starts from it and writes only what has changed since, so
fields that nothing here knows survive.
"""

from copy import deepcopy
from dataclasses import dataclass
from typing import Any

from companion.cards.books import read_book, write_book
from companion.cards.files import OWN_IMAGE, BadCard
from companion.cards.values import list_of, table_of, text_of
from companion.domain import macros
from companion.domain.persona import MAX_NAME_LENGTH, MAX_TEXT_LENGTH, USED_LENGTHS

#: Under `extensions`: a character's fields that cards have no place for.
EXTENSION = "agl"
#: A character's field, and its names in cards. The second is from before version 1.
TEXTS = {
    "persona": ("description", "char_persona"),
    "personality": ("personality",),
    "scenario": ("scenario", "world_scenario"),
    "greeting": ("first_mes", "char_greeting"),
    "example_dialogue": ("mes_example", "example_dialogue"),
}
MAPPED = {"name", "lore", "lore_budget", "lore_depth", *TEXTS}
OWN_PROMPT = "replies have their own rules, which a card cannot replace"
NOT_USED = {
    "system_prompt": OWN_PROMPT,
    "post_history_instructions": OWN_PROMPT,
    "alternate_greetings": "only the first greeting is said",
    "group_only_greetings": "there are no group chats",
}
REQUIRED: dict[str, Any] = {
    **{names[0]: "" for names in TEXTS.values()},
    **dict.fromkeys(("creator", "creator_notes", "character_version"), ""),
    **dict.fromkeys(("system_prompt", "post_history_instructions"), ""),
    **{name: [] for name in ("tags", "alternate_greetings", "group_only_greetings")},
    "extensions": {},
}
KNOWN = {*REQUIRED, *(n for names in TEXTS.values() for n in names), "name", "char_name"}
KNOWN |= {"nickname", "character_book", "assets", "spec", "spec_version"}
NAMES_LISTED = 12


@dataclass(frozen=True)
class ImportedCard:
    values: dict[str, Any]
    #: The fields under our own extension, unchecked.
    extension: dict[str, Any]
    unused: list[str]


def read_fields(document: dict[str, Any]) -> ImportedCard:
    data, unused = _data(document), list[str]()
    values: dict[str, Any] = {}
    for ours, theirs in TEXTS.items():
        text = next(filter(None, (text_of(data.get(name)) for name in theirs)), "")
        values[ours] = text[:MAX_TEXT_LENGTH].strip()
        if len(text) > USED_LENGTHS[ours]:
            unused.append(f"{theirs[0]}, after its first {USED_LENGTHS[ours]:,} characters")
    skipped = {name: why for name, why in NOT_USED.items() if text_of(data.get(name))}
    if not (values["persona"] or values["personality"]) and "system_prompt" in skipped:
        del skipped["system_prompt"]
        values["persona"] = text_of(data["system_prompt"])[:MAX_TEXT_LENGTH].strip()
    unused += [f"{name}: {why}" for name, why in skipped.items()]

    name, nickname = (_name(data.get(key)) for key in ("name", "nickname"))
    values["name"] = name or _name(data.get("char_name")) or nickname
    values["nicknames"] = [nickname] if nickname else []
    values |= read_book(data.get("character_book"), unused)
    extensions = table_of(data.get("extensions"))
    unused += _other_unused(data, extensions, values)
    return ImportedCard(values, table_of(extensions.get(EXTENSION)), unused)


def check_is_card(document: dict[str, Any]) -> None:
    data = _data(document)
    has_text = any(name in data for names in TEXTS.values() for name in names)
    if "entries" in data and "first_mes" not in data:
        raise BadCard("This is a lorebook on its own, not a character card.")
    if not (has_text or str(document.get("spec")).startswith("chara_card")):
        raise BadCard("This JSON is not a character card: it has no description or first_mes.")


def write_card(
    values: dict[str, Any], extension: dict[str, Any], original: dict[str, Any]
) -> dict[str, Any]:
    """A version 3 card."""
    imported, data = read_fields(original).values, deepcopy(REQUIRED | _data(original))
    data |= {name: deepcopy(empty) for name, empty in REQUIRED.items() if data[name] is None}
    top = {name: value for name, value in original.items() if name != "data"}
    for ours, (theirs, *older) in {"name": ("name", "char_name"), **TEXTS}.items():
        if values[ours] != imported[ours] or any(data.get(name) for name in older):
            data[theirs] = values[ours]
            top |= {theirs: values[ours]} if theirs in top else {}  # the copy for version 1
    if (book := write_book(values, data.get("character_book"))) is not None:
        data["character_book"] = book
    data["extensions"] = table_of(data["extensions"]) | (
        {EXTENSION: extension} if extension else {}
    )
    return top | {"spec": "chara_card_v3", "spec_version": "3.0", "data": data}


def _data(document: dict[str, Any]) -> dict[str, Any]:
    data = document.get("data")
    return data if isinstance(data, dict) else document


def _name(value: Any) -> str:
    return " ".join(text_of(value).split())[:MAX_NAME_LENGTH].strip()


def _other_unused(
    data: dict[str, Any], extensions: dict[str, Any], values: dict[str, Any]
) -> list[str]:
    texts = [*(values[name] for name in TEXTS), *(entry["content"] for entry in values["lore"])]
    assets = [each for each in list_of(data.get("assets")) if isinstance(each, dict)]
    groups = {
        "placeholders": {f"{{{{{name}}}}}" for text in texts for name in macros.unfilled(text)},
        "assets, which are never fetched": {
            text_of(asset.get("name")) for asset in assets if asset.get("uri") != OWN_IMAGE
        },
        "extensions": {name for name, value in extensions.items() if value and name != EXTENSION},
        "other fields": {name for name, value in data.items() if value and name not in KNOWN},
    }
    unused = [
        f"{title}: {', '.join(text_of(name)[:40] for name in sorted(names)[:NAMES_LISTED])}"
        for title, names in groups.items()
        if names
    ]
    if any(map(macros.EMBEDDED.search, texts)):
        unused.append("pictures and media in the text, which are never fetched")
    return unused
