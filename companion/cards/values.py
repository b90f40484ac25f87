"""Real cards have null, "" or the wrong kind of value in any field."""

from typing import Any

from agl.core.storable import UNSTORABLE_TEXT

MAX_NUMBER = 10**9


def text_of(value: Any) -> str:
    if isinstance(value, list):
        value = "\n".join(item for item in value if isinstance(item, str))
    text = str(value) if type(value) in (str, int, float) else ""
    return UNSTORABLE_TEXT.sub("", text).replace("\r\n", "\n").replace("\r", "\n").strip()


def list_of(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value] if value else []


def table_of(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def flag_of(value: Any, default: bool = False) -> bool:
    return default if value in (None, "") else str(value).lower() in ("true", "1")


def number_of(value: Any) -> int:
    try:
        return max(-MAX_NUMBER, min(int(float(value)), MAX_NUMBER))
    except (TypeError, ValueError, OverflowError):
        return 0
