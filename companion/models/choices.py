from enum import StrEnum


def choices_of(values: type[StrEnum]) -> list[tuple[str, str]]:
    return [(member.value, member.replace("_", " ").capitalize()) for member in values]
