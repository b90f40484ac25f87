"""The yardstick: a FastAPI endpoint that checks no key, runs no rule and stores nothing."""

from typing import Any

from fastapi import FastAPI
from pydantic import BaseModel

app = FastAPI()


class Event(BaseModel):
    type: str
    data: dict[str, Any] = {}
    context: dict[str, Any] = {}


class Answer(BaseModel):
    emotion: str = "excited"
    intensity: float = 1.0
    action: str = "cheer"
    confidence: float = 0.95
    reasoning: str
    method: str = "rule"
    cost: float = 0
    cache_hit: bool = False
    latency_ms: float = 0


@app.post("/analyze")
async def analyze(event: Event) -> Answer:
    return Answer(reasoning=event.type)
