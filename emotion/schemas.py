import json
from datetime import UTC, datetime
from difflib import get_close_matches
from functools import lru_cache
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    RootModel,
    SkipValidation,
    StringConstraints,
    model_validator,
)

from agl.core.api.errors import ErrorItem
from agl.core.api.paging import PageQuery
from agl.core.api.schemas import (
    NO_CONTROL_CHARACTERS,
    ExternalId,
    Lowercase,
    RequestSchema,
    VoiceArousal,
    WaitMs,
    field_names,
)
from agl.core.names import normalize_key
from agl.core.storable import check_storable
from emotion.domain.avatar import MoodView
from emotion.domain.facts import KNOWN_FIELDS, MAX_WARNINGS, key_of
from emotion.services.answers import Answer
from emotion.services.submissions import Submission

MAX_BATCH = 1000
MAX_EVENT_SIZE = 64 * 1024
MAX_FIELDS = 100
MAX_TEXT_LENGTH = 2000
EARLIEST_YEAR, LATEST_YEAR = 2000, 9000
# What Unity and .NET send for a time that was never set.
UNSET_TIMES = {datetime(1970, 1, 1, tzinfo=UTC), datetime(1, 1, 1, tzinfo=UTC)}
#: The smallest value read in each unit, how many make a second, and 1970 in its own seconds.
FINE_UNITS = [
    (9 * 10**17, 10**9, 0),  # nanoseconds
    (6 * 10**17, 10**7, 62_135_596_800),  # .NET ticks
    (10**17, 10**7, 11_644_473_600),  # Windows file time
    (9 * 10**14, 10**6, 0),  # microseconds
]


def _as_object(value: Any) -> Any:
    if isinstance(value, str) and value.lstrip().startswith("{"):  # a struct sent as a string
        try:
            value = json.loads(value)
        except RecursionError:
            raise ValueError("The JSON in this string is nested too deeply") from None
        check_storable(value)
    return {} if value == [] else value  # Lua and PHP write an empty table so


def _as_utc(moment: datetime) -> datetime:
    if moment.year > LATEST_YEAR:
        raise ValueError(f"The year should be at most {LATEST_YEAR}")
    is_zoned = moment.tzinfo and moment.year >= EARLIEST_YEAR
    return moment.astimezone(UTC) if is_zoned else moment.replace(tzinfo=UTC)


def _from_unreal(value: Any) -> Any:
    """FDateTime::ToString writes 2026.01.31-18.30.00."""
    if isinstance(value, str) and value[4:11:3] == "..-":
        return f"{value[:10].replace('.', '-')}T{value[11:].replace('.', ':', 2)}"
    return value


def _from_fine_units(value: Any) -> Any:
    """Pydantic reads seconds and milliseconds. Finer units are told apart by their size."""
    is_digits = isinstance(value, str) and value.isdecimal() and len(value) < 20
    number = int(value) if is_digits else value
    if type(number) in (int, float):
        for smallest, per_second, epoch in FINE_UNITS:
            if number >= smallest:
                return number / per_second - epoch
    return value


Fields = Annotated[dict[str, Any], Field(max_length=MAX_FIELDS), BeforeValidator(_as_object)]
Timestamp = Annotated[
    datetime,
    BeforeValidator(_from_unreal),
    BeforeValidator(_from_fine_units),
    AfterValidator(_as_utc),
]
EventType = Annotated[
    str,
    StringConstraints(
        strip_whitespace=True,
        to_lower=True,
        min_length=1,
        max_length=100,
        pattern=NO_CONTROL_CHARACTERS,
    ),
]
ProfileName = Annotated[str, Field(max_length=50), Lowercase]


class EventRequest(RequestSchema):
    model_config = ConfigDict(
        extra="allow",
        json_schema_extra={"examples": [{"type": "player.kill", "data": {"killCount": 3}}]},
    )

    type: EventType
    data: Fields | None = None
    context: Fields | None = None
    player_id: ExternalId | None = None
    event_id: ExternalId | None = Field(None, description="A repeat returns the first answer.")
    timestamp: Timestamp | None = Field(
        None, description="ISO 8601 (UTC if unzoned), .NET ticks, or Unix time in s, ms, µs or ns."
    )
    text: str | None = Field(None, max_length=MAX_TEXT_LENGTH, description="The player's chat.")
    voice_arousal: VoiceArousal | None = None
    force_ml: bool = False
    wait_ms: WaitMs | None = None

    def to_submission(self, player_id: str | None) -> Submission:
        strays = list(self.model_extra or ())[:MAX_WARNINGS]
        sent = Submission(
            type=self.type[:100],  # lower case can be longer
            data=self.data or {},
            context=self.context or {},
            player_id=player_id,
            event_id=self.event_id or "",
            timestamp=self.timestamp,
            text=self.text or "",
            voice_arousal=self.voice_arousal,
            force_ml=self.force_ml,
            warnings=[warning for name in strays if (warning := _stray_warning(name[:64]))],
        )
        if sent.timestamp and sent.timestamp.year < EARLIEST_YEAR:
            if sent.timestamp not in UNSET_TIMES:
                sent.warnings.append("timestamp is not a date, so the time of arrival was used.")
            sent.timestamp = None
        return sent


@lru_cache(maxsize=1024)
def _stray_warning(name: str) -> str | None:
    if known := KNOWN_FIELDS.get(key_of(name)):
        return f"{name} is not read here. Put it in {known.home}."
    names = field_names(EventRequest)
    close = get_close_matches(normalize_key(name), names, 1, 0.8)
    return f"{name} is not read. Did you mean {names[close[0]]}?" if close else None


class BatchRequest(RequestSchema):
    # Items are read one by one, so that a bad one fails alone.
    events: list[SkipValidation[EventRequest]] = Field(max_length=MAX_BATCH)
    wait_ms: WaitMs = 0


class EventAnswer(RootModel[Answer]):
    pass


class RefusedItem(BaseModel):
    errors: list[ErrorItem]


class BatchAnswer(BaseModel):
    results: list[Answer | RefusedItem]


class AnsweredEvent(Answer):
    type: str
    data: dict[str, Any]
    context: dict[str, Any]
    text: str | None
    voice_arousal: float | None
    player_id: str | None
    event_id: str | None
    timestamp: datetime
    created_at: datetime


class StoredEvent(RootModel[AnsweredEvent]):
    pass


class HistoryQuery(PageQuery):
    player_id: ExternalId | None = None


class History(BaseModel):
    results: list[AnsweredEvent]
    next: str | None


class VoiceQuery(RequestSchema):
    player_id: ExternalId | None = Field(None, description="Whose usual voice to compare with.")


class VoiceAnswer(BaseModel):
    arousal: float | None = Field(description="0 to 1, or null when the clip has no speech.")


class PlayerMood(RootModel[MoodView]):
    pass


class PlayerProfiles(RequestSchema):
    personality: ProfileName | None = None
    region: ProfileName | None = None


class FeedbackRequest(RequestSchema):
    correct: bool | None = Field(None, description="Follows from `emotion` where that is given.")
    emotion: ProfileName | None = Field(None, description="The emotion that would have been right.")
    comment: str = Field("", max_length=500)

    @model_validator(mode="after")
    def _says_something(self) -> "FeedbackRequest":
        if self.correct is None and self.emotion is None:
            raise ValueError("Give correct, emotion or both")
        return self


class Done(BaseModel):
    status: str = "ok"
