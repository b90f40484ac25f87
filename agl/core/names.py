"""Clients spell one name many ways."""

from functools import lru_cache

SEPARATORS = str.maketrans("", "", "_- ")
MAX_NAME_LENGTH = 128


def normalize_key(name: str) -> str:
    """One spelling for all styles of a name.

    >>> normalize_key("killCount"), normalize_key("KILL_COUNT"), normalize_key("is_m_v_p")
    ('killcount', 'killcount', 'ismvp')
    """
    return _normalize(name[:MAX_NAME_LENGTH])


@lru_cache(maxsize=4096)
def _normalize(name: str) -> str:
    return name.translate(SEPARATORS).lower()
