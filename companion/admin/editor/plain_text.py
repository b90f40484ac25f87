r"""A character's lists and tables as text that a writer can type, and back.

Reading never drops what was typed: a repeated heading adds to the first, and a repeated key is an
error. In an item of a list, `\n` is a line break.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from companion.cards.books import without_defaults

HEADING = re.compile(r"[\[［]([^\[\]]+)[\]］]")
BLOCK_MARK = "==="
LORE_KEYS = {"keys": "keys", "also needs": "secondary_keys"}
LORE_HEADER = re.compile(r"(keys?|also needs|options?)\s*[:：]\s*(.*)", re.IGNORECASE)
LORE_OPTIONS = {
    "always": ("constant", True),
    "off": ("enabled", False),
    "exact case": ("case_sensitive", True),
}
COMMA = re.compile("[,、，]")


class BadText(ValueError):
    def __init__(self, line: int, message: str) -> None:
        super().__init__(f"Line {line}: {message}")


def write_list(items: Sequence[str]) -> str:
    return "\n".join(map(_escape, items))


def read_list(text: str) -> list[str]:
    return [_unescape(line) for _, line in numbered_lines(text)]


def write_groups(groups: Mapping[str, Sequence[str]], first: str = "") -> str:
    """The group `first` needs no heading."""
    parts = [write_list(groups.get(first, ()))]
    parts += [f"[{name}]\n{write_list(items)}" for name, items in groups.items() if name != first]
    return "\n\n".join(filter(None, parts))


def read_groups(text: str, first: str = "", names: Sequence[str] = ()) -> dict[str, list[str]]:
    r"""Items under `[headings]`, which must be among `names` if there are any.

    >>> read_groups("Hi.\n[Warm]\nHello!\n[any]\nYo.", "any", ["any", "warm"])
    {'any': ['Hi.', 'Yo.'], 'warm': ['Hello!']}
    """
    groups: dict[str, list[str]] = {}
    name = first
    for number, line in numbered_lines(text):
        if heading := HEADING.fullmatch(line):
            name = heading[1].strip().lower() if names else heading[1].strip()
            if names and name not in names:
                raise BadText(
                    number,
                    f"{line} is not a heading here. Use one of {', '.join(names)}. "
                    "If it is a line to be said, put \\ before it.",
                )
            groups.setdefault(name, [])
        elif name:
            groups.setdefault(name, []).append(_unescape(line))
        else:
            raise BadText(number, "Put a name in brackets above it, such as [ramen].")
    return groups


def write_pairs(pairs: Mapping[str, Any], write_value: Callable[[Any], str] = str) -> str:
    return "\n".join(f"{key} = {write_value(value)}" for key, value in pairs.items())


def read_pairs(text: str, read_value: Callable[[str], Any], example: str) -> dict[str, Any]:
    pairs, first_lines = {}, dict[str, int]()
    for number, line in numbered_lines(text):
        key, mark, value = line.partition(" = " if " = " in line else "=")
        try:
            if not (mark and (key := key.strip())):
                raise ValueError
            pairs[key] = read_value(value.strip())
        except ValueError:
            raise BadText(number, f"Write it as “{example}”.") from None
        if first_lines.setdefault(key, number) != number:
            raise BadText(number, f"“{key}” is on line {first_lines[key]} too. Keep one of them.")
    return pairs


def write_meaning(phrase: Mapping[str, Any]) -> str:
    parts = (phrase.get(name) for name in ("meaning", "sentiment", "trait"))
    return " | ".join("" if part is None else str(part) for part in parts).rstrip(" |")


def read_meaning(text: str) -> dict[str, Any]:
    meaning, sentiment, trait = (part.strip() for part in f"{text}||".split("|", 2))
    phrase = {"meaning": meaning, "trait": trait.rstrip(" |")}
    return phrase | ({"sentiment": float(sentiment)} if sentiment else {})


def write_lore(entries: Sequence[Mapping[str, Any]]) -> str:
    blocks = []
    for entry in entries:
        options = [word for word, (key, value) in LORE_OPTIONS.items() if entry.get(key) is value]
        options += [f"order {entry['order']}"] if entry.get("order") else []
        headers = {word: entry.get(key) for word, key in LORE_KEYS.items()} | {"options": options}
        lines = [f"{BLOCK_MARK} {entry.get('name', '')}".strip()]
        lines += [f"{word}: {', '.join(values)}" for word, values in headers.items() if values]
        content = re.sub(rf"(?m)^(\\*{BLOCK_MARK})", r"\\\1", entry["content"])
        blocks.append("\n".join([*lines, "", content]))
    return "\n\n".join(blocks)


def read_lore(text: str) -> list[dict[str, Any]]:
    r"""
    >>> read_lore("=== Mill\nkeys: mill, flour\noptions: always\n\nIt burned down.")
    [{'name': 'Mill', 'keys': ['mill', 'flour'], 'constant': True, 'content': 'It burned down.'}]
    """
    blocks: list[tuple[int, dict[str, Any], list[str]]] = []
    for number, line in enumerate(text.split("\n"), 1):
        if line.startswith(BLOCK_MARK):
            blocks.append((number, {"name": line.strip("= ")}, []))
        elif not blocks:
            if line.strip():
                raise BadText(number, f"Start each entry with a line such as “{BLOCK_MARK} Mill”.")
        elif not blocks[-1][2] and (header := LORE_HEADER.fullmatch(line.strip())):
            _read_header(blocks[-1][1], header[1].lower(), header[2], number)
        else:
            blocks[-1][2].append(re.sub(rf"^\\(\\*{BLOCK_MARK})", r"\1", line))
    for number, entry, lines in blocks:
        entry["content"] = "\n".join(lines).strip()
        if not entry["content"]:
            raise BadText(number, "This entry has no text. Write it below the keys, or remove it.")
    return [without_defaults(entry) for _, entry, _ in blocks]


def _read_header(entry: dict[str, Any], word: str, text: str, number: int) -> None:
    values = [value.strip() for value in COMMA.split(text) if value.strip()]
    if not word.startswith("option"):
        entry.setdefault(LORE_KEYS.get(word, "keys"), []).extend(values)
        return
    for option in map(str.lower, values):
        if option in LORE_OPTIONS:
            entry.update([LORE_OPTIONS[option]])
        elif order := re.fullmatch(r"order (-?\d{1,10})", option):
            entry["order"] = int(order[1])
        else:
            known = ", ".join(LORE_OPTIONS)
            raise BadText(number, f"“{option}” is not an option. Use {known} or “order 5”.")


def numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    numbered = enumerate(map(str.strip, text.split("\n")), 1)
    return ((number, line) for number, line in numbered if line)


def _escape(item: str) -> str:
    line = item.replace("\\n", "\\\\n").replace("\n", "\\n")
    return f"\\{line}" if HEADING.fullmatch(line) else line


def _unescape(line: str) -> str:
    if line.startswith("\\") and HEADING.fullmatch(line[1:]):
        line = line[1:]
    return "\\n".join(part.replace("\\n", "\n") for part in line.split("\\\\n"))
