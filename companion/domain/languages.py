"""Which language to answer in. Templates are in two; care and the model are in any."""

from companion.domain.reading import Reading

LANGUAGES = ("ja", "en")
SLIGHT_LETTERS = 4


def language_for(text: str, reading: Reading, so_far: str) -> str:
    """The language of her templates. An "ok" or a "www" is no reason to leave Japanese."""
    is_known = reading.language in LANGUAGES and not _is_slight(text, reading)
    return reading.language if is_known else so_far


def language_written(text: str, reading: Reading) -> str | None:
    """The ISO 639-1 code of a line in any language, or None if the line does not show it."""
    if _is_slight(text, reading):
        return None
    return reading.detected_language or (
        reading.language if reading.language in LANGUAGES else None
    )


def _is_slight(text: str, reading: Reading) -> bool:
    return reading.language == "en" and sum(map(str.isalpha, text)) <= SLIGHT_LETTERS
