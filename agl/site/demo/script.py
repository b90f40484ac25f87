"""The demo's sample input."""

from importlib.resources import files
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict

from agl.core.shipped import read_toml
from emotion.schemas import EventRequest
from rei.domain.narration.bank import Locale


def _as_event(entry: Any) -> Any:
    return {"type": entry} if isinstance(entry, str) else entry


class Script(BaseModel):
    """All that one made-up player does."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    id: str
    personality: str = ""
    region: str = ""
    locale: Locale = Locale.EN
    events: list[Annotated[EventRequest, BeforeValidator(_as_event)]] = []
    lines: list[str] = []
    misread: list[str] = []
    hands: list[str] = []
    live_hands: list[int] = []
    plan: str = ""
    purchased_credits: int = 0


def scripts() -> list[Script]:
    table = read_toml(files("agl.site.demo") / "input.toml")
    return [Script.model_validate(player) for player in table["players"]]
