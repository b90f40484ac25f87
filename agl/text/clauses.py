"""Where a line's sentences and clauses begin and end."""

from agl.text.tokens import Pos, Token

SENTENCE_ENDS = {".", "。", "!", "?", "\n"}

_LAUGHTER = {"w", "ww", "笑", "lol"}


def clause_edges(tokens: tuple[Token, ...]) -> tuple[set[int], set[int]]:
    """The indices at which a clause starts, and those at which one has only particles left."""
    breaks = {i for i, token in enumerate(tokens) if not token.is_word or token.form in _LAUGHTER}
    spaced = {i for i in range(1, len(tokens)) if _is_spaced_japanese(tokens[i - 1], tokens[i])}
    ends = {len(tokens), *breaks, *spaced}
    for index in reversed(range(len(tokens))):
        if tokens[index].pos is Pos.FINAL_PARTICLE and index + 1 in ends:
            ends.add(index)
    return {0, *spaced, *(index + 1 for index in breaks)}, ends


def _is_spaced_japanese(before: Token, after: Token) -> bool:
    """Japanese has no spaces between words, so a space there is a clause break."""
    return before.end < after.start and not (before.surface + after.surface).isascii()
