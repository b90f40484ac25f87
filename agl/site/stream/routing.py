"""The socket's address, and the operations that it carries."""

from typing import Any

from agl.core.api.operations import Operation
from companion import operations as companion
from emotion import operations as emotion
from rei import operations as rei

PATH = "/api/v1/stream"

_LISTED: list[Operation[Any]] = [emotion.ANALYZE, companion.MESSAGE, companion.EVENT, rei.NARRATE]
OPERATIONS = {operation.name: operation for operation in _LISTED}
