"""Bases and field types for request and response schemas."""

from functools import cache
from typing import Annotated, Any, ClassVar, Literal, cast

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator
from pydantic.alias_generators import to_camel
from typing_extensions import TypedDict

from agl.core.names import normalize_key

MAX_WAIT_MS = 10_000
NO_CONTROL_CHARACTERS = r"^[^\x00-\x1f\x7f]+$"


def _digits_as_text(value: Any) -> Any:
    # Godot has no integers in JSON, so its player 42 arrives as 42.0.
    if isinstance(value, float) and value.is_integer():
        if abs(value) >= 2**53:  # from here on, neighbouring ids round to the same float
            raise ValueError("An id this long loses digits as a float. Send it as a string")
        value = int(value)
    return str(value) if type(value) is int else value


def _lower(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


def _upper(value: Any) -> Any:
    return value.strip().upper() if isinstance(value, str) else value


#: A client's own name for a player, event, message or hand.
ExternalId = Annotated[
    str,
    Field(min_length=1, max_length=128, pattern=NO_CONTROL_CHARACTERS),
    BeforeValidator(_digits_as_text),
]
WaitMs = Annotated[
    int, Field(ge=0, le=MAX_WAIT_MS, description="How long to hold the request for the model.")
]
#: For enums and literals in any letter case: `Annotated[Speaker, Lowercase]`.
Lowercase = BeforeValidator(_lower)
Uppercase = BeforeValidator(_upper)


class Refinement(TypedDict):
    """How the job that refines a local answer stands."""

    status: Literal["pending", "done", "failed"]


def refinement_of(status: str) -> Refinement | None:
    """From a job's status, which is empty where there is no job."""
    return cast(Refinement, {"status": status}) if status else None


class RequestSchema(BaseModel):
    """Accepts keys in any case or style, and numbers and booleans as strings.

    Null and "" mean "not given", as engines send them for fields that they have not set.
    """

    model_config = ConfigDict(allow_inf_nan=False, validate_by_name=True, frozen=True)
    #: The folded names of fields that answer "" themselves.
    checks_empty: ClassVar[tuple[str, ...]] = ()

    @model_validator(mode="before")
    @classmethod
    def _match_keys(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        names = field_names(cls)
        return {
            names.get(normalize_key(key), key): value
            for key, value in data.items()
            if value is not None and (value != "" or normalize_key(key) in cls.checks_empty)
        }


@cache
def field_names(schema: type[BaseModel]) -> dict[str, str]:
    return {normalize_key(name): field.alias or name for name, field in schema.model_fields.items()}


class CamelRequestSchema(RequestSchema):
    """A request that is documented, and whose errors are named, in camelCase."""

    model_config = ConfigDict(alias_generator=to_camel)


class CamelSchema(BaseModel):
    """A response in camelCase."""

    model_config = ConfigDict(alias_generator=to_camel, validate_by_name=True)


VoiceArousal = Annotated[
    float,
    Field(ge=0, le=1, description="From /emotion/voice, or your own. 0.5 is the usual voice."),
]
