"""The languages in which a character answers."""

from companion.domain.reading import Reading

LANGUAGES = ("ja", "en")
SLIGHT_LETTERS = 4


def language_for(text: str, reading: Reading, so_far: str) -> str:
    """The language to answer in. An "ok" or a "www" is no reason to leave Japanese."""
    is_slight = reading.language == "en" and sum(map(str.isalpha, text)) <= SLIGHT_LETTERS
    return so_far if is_slight or reading.language not in LANGUAGES else reading.language
