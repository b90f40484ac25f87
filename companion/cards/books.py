"""A card's lorebook as a character's lore, and back."""

import re
from dataclasses import MISSING, fields
from typing import Any

from companion.cards.values import flag_of, list_of, number_of, table_of, text_of
from companion.domain import lore
from companion.domain.lore import LoreEntry

SLASHED = re.compile(r"/(.+)/[a-z]*", re.DOTALL)
PATTERN_SYNTAX = re.compile(r"[\\^$*+?()\[\]{}|]")
#: What may surround a pattern that is only a list of words: `\b(?:cat|dog)\b`.
WORD_LIST_FRAME = re.compile(r"^(?:\\b)?(?:\((?:\?:)?)?|\)?(?:\\b)?$")
DECORATOR = re.compile(r"^@@.*\n?", re.MULTILINE)
DEFAULTS = {each.name: each.default for each in fields(LoreEntry) if each.default is not MISSING}


def read_book(book: Any, unused: list[str]) -> dict[str, Any]:
    """A character's lore fields. What it leaves out is added to `unused`."""
    book = table_of(book)
    patterns: list[str] = []
    entries = [_read_entry(raw, patterns) for raw in _raw_entries(book)]
    entries = [entry for entry in entries if entry["content"]]
    kept, length = [], 0
    for entry in entries[: lore.MAX_ENTRIES]:
        if length + len(entry["content"]) <= lore.MAX_TOTAL_LENGTH:
            length += len(entry["content"])
            kept.append(entry)
    if len(kept) < len(entries):
        limits = f"{lore.MAX_ENTRIES:,} entries and {lore.MAX_TOTAL_LENGTH:,} characters"
        unused.append(f"{len(entries) - len(kept)} lore entries, past the limit of {limits}")
    if patterns:
        unused.append(f"{len(patterns)} lore key(s) that are patterns, such as {patterns[0][:40]}")
    if flag_of(book.get("recursive_scanning")):
        unused.append("recursive_scanning: one lore entry does not call up another")
    budget = max(0, number_of(book.get("token_budget"))) or lore.DEFAULT_BUDGET
    depth = max(0, number_of(book.get("scan_depth"))) or lore.DEFAULT_DEPTH
    return {
        "lore": kept,
        "lore_budget": min(budget, lore.MAX_BUDGET),
        "lore_depth": min(depth, lore.MAX_DEPTH),
    }


def write_book(values: dict[str, Any], original: Any) -> dict[str, Any] | None:
    """The original book with the character's changes. None if there is nothing to say."""
    imported = read_book(original, [])
    if not isinstance(original, dict) and all(values[name] == imported[name] for name in imported):
        return None
    book = {"extensions": {}, **table_of(original)}
    for ours, theirs in [("lore_budget", "token_budget"), ("lore_depth", "scan_depth")]:
        if values[ours] != imported[ours]:
            book[theirs] = values[ours]
    raws = _raw_entries(book)
    if list(map(without_defaults, values["lore"])) != imported["lore"]:
        raws = _edited_entries(values["lore"], raws)
    return book | {"entries": [{"extensions": {}, "use_regex": False, **raw} for raw in raws]}


def without_defaults(entry: dict[str, Any]) -> dict[str, Any]:
    return {
        name: value
        for name, value in entry.items()
        if (tuple(value) if isinstance(value, list) else value) != DEFAULTS.get(name, MISSING)
    }


def _edited_entries(
    entries: list[dict[str, Any]], raws: list[dict[str, Any]]
) -> list[dict[str, Any]]:
    """Each entry over the original one with its content or keys, whose other fields it keeps."""
    originals = [(raw, _read_entry(raw, [])) for raw in raws]
    by_content = {read["content"]: (raw, read) for raw, read in originals}
    by_keys = {tuple(read["keys"]): (raw, read) for raw, read in originals if "keys" in read}
    written = []
    for entry in entries:
        match = by_content.get(entry["content"]) or by_keys.get(tuple(entry.get("keys", ())))
        raw, before = (match[0], _card_fields(match[1])) if match else ({}, {})
        changes = {key: now for key, now in _card_fields(entry).items() if before.get(key) != now}
        written.append(raw | changes)
    return written


def _card_fields(entry: dict[str, Any]) -> dict[str, Any]:
    values = DEFAULTS | entry
    values |= {name: list(values[name]) for name in ("keys", "secondary_keys")}
    values["insertion_order"] = values.pop("order")
    return values | {"selective": bool(values["secondary_keys"])}


def _raw_entries(book: dict[str, Any]) -> list[dict[str, Any]]:
    entries = book.get("entries")
    listed = list(entries.values()) if isinstance(entries, dict) else list_of(entries)
    return [entry for entry in listed if isinstance(entry, dict)]


def _read_entry(raw: dict[str, Any], patterns: list[str]) -> dict[str, Any]:
    def keys(value: Any) -> list[str]:
        found = []
        for key in filter(None, map(text_of, list_of(value))):
            words = _plain_words(key, flag_of(raw.get("use_regex")))
            found += words or []
            patterns.extend([key] if words is None else [])
        return [key for key in found if len(key) <= lore.MAX_KEY_LENGTH][: lore.MAX_KEYS]

    name = text_of(raw.get("name")) or text_of(raw.get("comment"))
    entry = {
        "name": " ".join(name.split())[: lore.MAX_KEY_LENGTH].strip(),
        "keys": keys(raw.get("keys") or raw.get("key")),
        "secondary_keys": keys(raw.get("secondary_keys")) if flag_of(raw.get("selective")) else [],
        "content": DECORATOR.sub("", text_of(raw.get("content"))).strip(),
        "constant": flag_of(raw.get("constant")),
        "case_sensitive": flag_of(raw.get("case_sensitive")),
        "enabled": flag_of(raw.get("enabled"), default=True),
        "order": number_of(raw.get("insertion_order")),
    }
    return without_defaults(entry)


def _plain_words(key: str, may_be_pattern: bool) -> list[str] | None:
    """None for a pattern, unless it is only a list of words. No pattern is ever run."""
    if slashed := SLASHED.fullmatch(key):
        key, may_be_pattern = slashed[1], True
    if may_be_pattern and PATTERN_SYNTAX.search(key):
        key = WORD_LIST_FRAME.sub("", key).replace("|", ",")
        if PATTERN_SYNTAX.search(key):
            return None
    return [" ".join(word.split()) for word in key.split(",") if word.strip()]
