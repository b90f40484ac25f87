"""A character's reactions and affection events as text, and back."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from companion.admin.editor.plain_text import (
    BLOCK_MARK,
    COMMA,
    BadText,
    numbered_lines,
    read_groups,
    write_groups,
)
from companion.domain.languages import LANGUAGES
from companion.domain.templates import ANY_STAGE, SHELF_NAMES
from companion.services.occasions import names_in

TRIGGER = re.compile(rf"{BLOCK_MARK}\s*(on|feeling)\s+(.+)", re.IGNORECASE)
SETTINGS = {"when": str, "priority": int, "cooldown": float, "emotion": str, "moment": str}
RECAPS = {f"recap {language}": language for language in LANGUAGES}
#: `[en]` and `[en fond]`.
HEADINGS = {
    f"{language} {shelf}".removesuffix(f" {ANY_STAGE}"): (language, shelf)
    for language in sorted(LANGUAGES)
    for shelf in SHELF_NAMES
}
AFFECTION = re.compile(r"(.+?)(?:\s+when\s+(.+))?[:：]\s*([+-]?\d{1,4})", re.IGNORECASE)


def write_reaction(rule: Mapping[str, Any]) -> str:
    kind = "on" if rule.get("on") else "feeling"
    head = [f"{BLOCK_MARK} {kind} {', '.join(names_in(rule[kind]))}"]
    head += [f"{name}: {rule[name]}" for name in SETTINGS if rule.get(name) not in (None, "")]
    head += [
        f"recap {language}: {text}" for language, text in sorted(rule.get("recap", {}).items())
    ]
    groups = {
        heading: lines
        for heading, (language, shelf) in HEADINGS.items()
        if (lines := rule["lines"].get(language, {}).get(shelf))
    }
    return "\n".join([*head, "", write_groups(groups)])


def read_reactions(text: str) -> list[dict[str, Any]]:
    r"""
    >>> read_reactions("=== on boss.*\npriority: 80\n[en]\nBig one.")
    [{'on': 'boss.*', 'lines': {'en': {'any': ['Big one.']}}, 'priority': 80}]
    """
    rules: list[dict[str, Any]] = []
    speech: list[dict[int, str]] = []
    for number, line in numbered_lines(text):
        if trigger := TRIGGER.fullmatch(line):
            rules.append({trigger[1].lower(): _names(trigger[2]), "lines": {}})
            speech.append({})
        elif not rules or line.startswith(BLOCK_MARK):
            raise BadText(number, "Start a reaction as “=== on player.kill” or “=== feeling sad”.")
        elif speech[-1] or line.startswith(("[", "［")):
            speech[-1][number] = line
        else:
            _read_setting(rules[-1], line, number)
    for rule, lines in zip(rules, speech, strict=True):
        in_place = "\n".join(lines.get(n, "") for n in range(1, max(lines, default=0) + 1))
        for heading, said in read_groups(in_place, names=list(HEADINGS)).items():
            language, shelf = HEADINGS[heading]
            rule["lines"].setdefault(language, {})[shelf] = said
    return rules


def write_affection(rules: Sequence[Mapping[str, Any]]) -> str:
    def line(rule: Mapping[str, Any]) -> str:
        condition = f" when {rule['when']}" if rule.get("when") else ""
        return f"{', '.join(names_in(rule['on']))}{condition}: {int(rule['delta']):+}"

    return "\n".join(map(line, rules))


def read_affection(text: str) -> list[dict[str, Any]]:
    rules = []
    for number, line in numbered_lines(text):
        if not (found := AFFECTION.fullmatch(line[:1000])):
            raise BadText(number, "Write it as “player.gift when rarity = epic: +5”.")
        condition = {"when": found[2].strip()} if found[2] else {}
        rules.append({"on": _names(found[1]), **condition, "delta": int(found[3])})
    return rules


def _names(text: str) -> str | list[str]:
    names = [name.strip() for name in COMMA.split(text) if name.strip()]
    return names[0] if len(names) == 1 else names


def _read_setting(rule: dict[str, Any], line: str, number: int) -> None:
    name, _, value = (part.strip() for part in line.partition(":"))
    name = name.lower()
    if name not in SETTINGS and name not in RECAPS:
        known = ", ".join([*SETTINGS, *RECAPS])
        raise BadText(number, f"Put [en] or [ja] above her lines. Before that may stand: {known}.")
    target, key = (rule.setdefault("recap", {}), RECAPS[name]) if name in RECAPS else (rule, name)
    if key in target:
        raise BadText(number, f"“{name}” is given twice. Keep one of them.")
    try:
        target[key] = (
            int(value)
            if name == "cooldown" and value.isdecimal()
            else SETTINGS.get(name, str)(value)
        )
    except ValueError:
        raise BadText(number, f"Write {name} as a whole number.") from None
