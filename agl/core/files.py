"""Reads users' text files, whichever program saved them."""

import re

from charset_normalizer import from_bytes

# The files are nearly all ASCII, so a guess among every known code page is often wrong.
LIKELY_ENCODINGS = [
    *("utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32"),
    *("cp1252", "cp1251", "cp932", "gb18030"),
]


class NotText(ValueError):
    """The bytes are not a text file."""


def decode_text(raw: bytes, encoding: str | None = None) -> str:
    """The text of a file, with `\\n` line ends. Without `encoding`, it is detected.

    >>> decode_text("5 €\\r\\n".encode("utf-16")) == decode_text(b"5 \\x80\\n", "cp1252")
    True
    """
    try:
        text = (
            raw.decode(encoding)
            if encoding
            else from_bytes(raw, cp_isolation=LIKELY_ENCODINGS).best()
        )
    except (LookupError, ValueError) as error:
        raise NotText(f"The file cannot be read as {encoding}: {error}.") from error
    if text is None:
        raise NotText("The file is not text, or its encoding must be given.")
    # Joined files carry a byte order mark at each seam; DOS tools end with Ctrl-Z or padding.
    text = str(text).replace("\ufeff", "").rstrip("\0\x1a")
    if "\0" in text:
        raise NotText("The file is not text: it holds NUL bytes.")
    return re.sub(r"\r+\n?", "\n", text)
