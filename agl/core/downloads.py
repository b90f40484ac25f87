"""File downloads for staff, streamed so that size does not matter."""

import codecs
import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header
from pydantic_core import to_json

# Spreadsheets run a cell that starts with one of these, in half or full width.
FORMULA_STARTS = tuple("=+-@\uff1d\uff0b\uff0d\uff20")


def csv_download(
    filename: str, header: Sequence[str], rows: Iterable[Sequence[Any]]
) -> StreamingHttpResponse:
    # Without the mark, Excel reads Japanese as the system's legacy encoding.
    lines = chain([codecs.BOM_UTF8], _csv_lines(chain([header], rows)))
    return _download(filename, "text/csv; charset=utf-8", lines)


def jsonl_download(filename: str, records: Iterable[Any]) -> StreamingHttpResponse:
    return _download(filename, "application/jsonl", (to_json(item) + b"\n" for item in records))


def json_download(filename: str, chunks: Iterable[bytes]) -> StreamingHttpResponse:
    return _download(filename, "application/json", chunks)


def file_download(filename: str, content_type: str, content: bytes) -> StreamingHttpResponse:
    return _download(filename, content_type, [content])


def inert(cell: Any) -> Any:
    """Keep text as text when a spreadsheet opens it."""
    if isinstance(cell, str) and (
        cell.startswith(("\t", "\r", "\n")) or cell.lstrip().startswith(FORMULA_STARTS)
    ):
        return f"'{cell}"
    return cell


def _csv_lines(rows: Iterable[Sequence[Any]]) -> Iterator[bytes]:
    for row in rows:
        line = io.StringIO()
        csv.writer(line).writerow(map(inert, row))
        yield line.getvalue().encode()


def _download(filename: str, content_type: str, content: Iterable[bytes]) -> StreamingHttpResponse:
    disposition = content_disposition_header(as_attachment=True, filename=filename)
    return StreamingHttpResponse(
        content, content_type=content_type, headers={"Content-Disposition": disposition}
    )
