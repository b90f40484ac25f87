"""Reads users' text and zip files, whichever program saved them."""

import math
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from charset_normalizer import CharsetMatch, from_bytes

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
        text = raw.decode(encoding) if encoding else _best_match(raw)
    except (LookupError, ValueError) as error:
        raise NotText(f"The file cannot be read as {encoding}: {error}.") from error
    if text is None:
        raise NotText("The file is not text, or its encoding must be given.")
    # Joined files carry a byte order mark at each seam; DOS tools end with Ctrl-Z or padding.
    text = str(text).replace("\ufeff", "").rstrip("\0\x1a")
    if "\0" in text:
        raise NotText("The file is not text: it holds NUL bytes.")
    return re.sub(r"\r{1,3}\n|\r", "\n", text)


def _best_match(raw: bytes) -> CharsetMatch | None:
    # Matches are ranked by how much they read like prose, which screen names and figures do not.
    matches = from_bytes(raw, threshold=math.inf, cp_isolation=LIKELY_ENCODINGS)
    return max(
        matches, key=lambda m: m.encoding == "utf_8" and m.multi_byte_usage > 0, default=None
    )


class BadZip(ValueError):
    """The bytes are not a zip file that can be read."""


@contextmanager
def open_zip(file: IO[bytes]) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(file) as archive:
            yield archive
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, UnicodeError) as error:
        raise BadZip(f"It is not a whole zip file: {error}.") from None


def read_member(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> bytes:
    """Unpacks no more than the size that the zip states, which the caller has checked."""
    is_locked = info.flag_bits & 1
    if is_locked or info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise BadZip("Zip it again with no password and the usual compression (Deflate).")
    with archive.open(info) as member:
        return member.read(info.file_size)
