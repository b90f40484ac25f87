from enum import StrEnum


def choices_of(values: type[StrEnum]) -> list[tuple[str, str]]:
    """A model field's choices, from an enum of the domain, which knows nothing of Django."""
    return [(member.value, member.replace("_", " ").capitalize()) for member in values]
