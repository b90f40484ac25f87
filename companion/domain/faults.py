"""Says what is wrong with a character's field in a writer's words, and how to put it right."""

from pydantic import ValidationError

Path = tuple[str | int, ...]

_FIXES = {
    "tuple_type": 'Write a list, such as ["a", "b"].',
    "list_type": 'Write a list, such as ["a", "b"].',
    "dict_type": "Write a table of names and values.",
    "dataclass_type": "Write a table of names and values.",
    "model_type": "Write a table of names and values.",
    "string_type": "Write text in quotes.",
    "string_too_short": "This is empty. Write something, or remove it.",
    "string_too_long": "Shorten it to {max_length} characters.",
    "too_long": "Keep at most {max_length}.",
    "float_parsing": "Write a number.",
    "float_type": "Write a number.",
    "int_parsing": "Write a whole number.",
    "bool_parsing": "Write true or false.",
    "less_than_equal": "Write a number of at most {le}.",
    "greater_than_equal": "Write a number of at least {ge}.",
    "enum": "Use one of {expected}.",
    "missing": "This is missing. Add it.",
    "unexpected_keyword_argument": "There is no such field. Check its spelling.",
    "extra_forbidden": "There is no such field. Check its spelling.",
}


def first_fault(error: ValidationError) -> tuple[Path, str]:
    first = error.errors()[0]
    path = tuple(step for step in first["loc"] if step != "[key]")
    if fix := _FIXES.get(first["type"]):
        return path, fix.format(**first.get("ctx", {}))
    return path, first["msg"].removeprefix("Value error, ")


def located(path: Path, message: str) -> str:
    """
    >>> located(("en", "greeting", "any", 0), "Shorten it.")
    'en > greeting > any > item 1: Shorten it.'
    """
    steps = (f"item {step + 1}" if isinstance(step, int) else step[:40] for step in path)
    return f"{' > '.join(steps)}: {message}" if path else message
