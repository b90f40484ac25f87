"""Reads users' text files, whichever program saved them."""

import codecs
import re

from charset_normalizer import from_bytes

# UTF-32 first: its little-endian mark begins with UTF-16's.
BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
LEGACY_ENCODINGS = ["cp1252", "cp1251", "cp932", "gb18030"]
NON_ASCII_RUN = re.compile(rb"[\x80-\xff]{4}")
SAMPLE_BYTES = 4096


class NotText(ValueError):
    """The bytes are not a text file."""


def decode_text(raw: bytes) -> str:
    """The text of a file, with `\\n` line ends and no byte order marks.

    >>> decode_text("5 €\\r\\n".encode("utf-16")) == decode_text("5 €\\n".encode("cp1252"))
    True
    """
    try:
        text = _decode(raw)
    except UnicodeDecodeError as error:
        raise NotText(f"The file is not readable text: {error.reason}.") from error
    # Joined files carry a mark at each seam; DOS tools end a file with Ctrl-Z or padding.
    text = text.replace("\ufeff", "").rstrip("\0\x1a")
    if "\0" in text:
        raise NotText("The file is not text: it holds NUL bytes.")
    return re.sub(r"\r+\n?", "\n", text)


def _decode(raw: bytes) -> str:
    if wide := _wide_encoding(raw):
        return raw.decode(wide)
    try:
        return raw.decode("utf-8")
    except UnicodeDecodeError:
        return raw.decode(_legacy_encoding(raw))


def _wide_encoding(raw: bytes) -> str | None:
    for mark, encoding in BYTE_ORDER_MARKS:
        if raw.startswith(mark):
            return encoding
    sample = raw[:SAMPLE_BYTES]
    even, odd = sample[0::2].count(0), sample[1::2].count(0)
    if abs(even - odd) > len(sample) / 4:
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def _legacy_encoding(raw: bytes) -> str:
    # A lone "€" or "é" is too little to guess from, and is nearly always Western Windows.
    if not NON_ASCII_RUN.search(raw):
        return "cp1252"
    guess = from_bytes(raw, cp_isolation=LEGACY_ENCODINGS).best()
    return guess.encoding if guess else "cp1252"
