"""Fills the placeholders of character cards, such as {{char}} and {{user}}."""

import re

CHARACTER = re.compile(r"\{\{\s*char\s*\}\}|<(?:bot|char)>", re.IGNORECASE)
USER = r"(?:\{\{\s*user\s*\}\}|<user>)"
ANY_USER = re.compile(USER, re.IGNORECASE)
POSSESSIVE = re.compile(rf"{USER}['’]s\b", re.IGNORECASE)
ADDRESSED = re.compile(rf"[,、] ?{USER}(?=[,.!?…~、。！？])", re.IGNORECASE)
OTHER_MACRO = re.compile(r"\{\{([^{}]{0,2000})\}\}")
CHOICE = re.compile(r"(?:random|pick)::?(.*?)(?:::|,|$)", re.IGNORECASE | re.DOTALL)
# A client that renders Markdown or HTML would fetch these.
EMBEDDED = re.compile(
    r"!\[[^\[\]]{0,200}\]\([^()]{0,2000}\)"
    r"|<(?:img|audio|video|source|iframe|script|link|embed|object)\b[^<>]{0,2000}>",
    re.IGNORECASE,
)
NEW_EXAMPLE = re.compile("<start>", re.IGNORECASE)
JAPANESE = re.compile("[ぁ-ヿ]")


def for_prompt(text: str, name: str) -> str:
    """
    >>> for_prompt("{{Char}} likes <USER>.{{// a note}}", "Flux")
    'Flux likes the player.'
    """
    return _filled(NEW_EXAMPLE.sub("---", text), name, "the player")


def for_speech(text: str, name: str) -> str:
    """For a line said to a player whose name she does not know yet.

    >>> for_speech("Hello, {{user}}! {{char}} took {{user}}'s hat.", "Flux")
    'Hello! Flux took your hat.'
    """
    text = POSSESSIVE.sub("your", ADDRESSED.sub("", text))
    return _filled(text, name, "あなた" if JAPANESE.search(text) else "you")


def with_name(text: str, name: str) -> str:
    return CHARACTER.sub(lambda _: name, text)


def unfilled(text: str) -> set[str]:
    """The names of the placeholders that are left out."""
    found = (macro.strip() for macro in OTHER_MACRO.findall(_named(text, "", "")))
    return {re.split(r"[:\s]", macro)[0][:20] for macro in found if not CHOICE.match(macro)}


def _filled(text: str, name: str, user: str) -> str:
    text = OTHER_MACRO.sub(_first_choice, _named(text, name, user))
    return EMBEDDED.sub("", text).strip()


def _named(text: str, name: str, user: str) -> str:
    return ANY_USER.sub(user, with_name(text, name))


def _first_choice(macro: re.Match[str]) -> str:
    choice = CHOICE.match(macro[1].strip())
    return choice[1].strip() if choice else ""
