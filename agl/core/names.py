"""Clients spell one name many ways."""

from functools import lru_cache

SEPARATORS = str.maketrans("", "", "_- ")
MAX_NAME_LENGTH = 128


def fold(name: str) -> str:
    """One spelling for all styles of a name.

    >>> fold("killCount"), fold("KILL_COUNT"), fold("is_m_v_p")
    ('killcount', 'killcount', 'ismvp')
    """
    return _fold(name[:MAX_NAME_LENGTH])


@lru_cache(maxsize=4096)
def _fold(name: str) -> str:
    return name.translate(SEPARATORS).lower()
