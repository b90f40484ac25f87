"""One JSON object a line, tagged with the request's id. Never a key, a body or a player's words."""

import logging
import traceback
from contextvars import ContextVar
from datetime import UTC, datetime

from pydantic_core import to_json

# Nothing below shows these, and finding them costs more than formatting the line.
logging.logThreads = logging.logProcesses = logging.logMultiprocessing = False

request_id: ContextVar[str | None] = ContextVar("request_id", default=None)


class JsonFormatter(logging.Formatter):
    def __init__(self, exception_messages: bool = False) -> None:
        super().__init__()
        self.exception_messages = exception_messages

    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC),
            "level": record.levelname,
            "logger": record.name,
            "message": record.getMessage().encode(errors="replace").decode(),
            "request_id": request_id.get(),
            **getattr(record, "fields", {}),
        }
        if record.exc_info and (error := record.exc_info[1]):
            # An exception's message often quotes the input that caused it.
            line["error"] = repr(error) if self.exception_messages else type(error).__qualname__
            line["traceback"] = "".join(traceback.format_tb(error.__traceback__))
        return to_json(line).decode()
