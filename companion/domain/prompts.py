"""Builds the prompt for a reply. Players' words appear only as JSON, apart from instructions."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from companion.domain.affection import Stage
from companion.domain.care import care_needed
from companion.domain.context import ReplyContext
from companion.domain.intents import Intent
from companion.domain.languages import LANGUAGES
from companion.domain.persona import Persona
from companion.domain.turns import Turn

HISTORY_LINES = 12
HISTORY_LINE_LENGTH = 400
OWN_TAG = re.compile(r"<(\s{0,9}/?\s{0,9}(?:conversation|lore))", re.IGNORECASE)

# Section, then the case within it.
Wording = Mapping[str, Mapping[str, str]]


@dataclass(frozen=True)
class Prompt:
    character: str  # the same for all her players and turns, so that the service can cache it
    instructions: str
    conversation: str

    @property
    def whole(self) -> str:
        """One system prompt, for a game that runs its own model."""
        return f"{self.character}\n\n{self.instructions}\n\n{self.conversation}"


def build_prompt(
    context: ReplyContext,
    persona: Persona,
    wording: Wording,
    crisis_contacts: str,
    lore: Sequence[str] = (),
) -> Prompt:
    record = {
        "memory": context.briefing.to_json() if context.briefing else {},
        **({"scene": context.scene} if context.scene else {}),
        **({"latest_event": context.event.description} if context.event else {}),
        "history": _history(context.earlier),
        "latest": {"speaker": context.turn.speaker, "text": context.turn.text},
    }
    guidance = _guidance(context, wording, crisis_contacts)
    return _prompt(persona, context.stage, wording, guidance, record, lore)


def build_reaction_prompt(
    event: str,
    earlier: Sequence[Turn],
    persona: Persona,
    stage: Stage,
    language: str,
    wording: Wording,
) -> Prompt:
    """For a line about a game event, which the player has not asked for."""
    in_language = wording["frame"]["language"].format(name=wording["language"][language])
    record = {"history": _history(earlier), "latest_event": event}
    return _prompt(persona, stage, wording, [in_language, wording["game"]["react"]], record)


def _prompt(
    persona: Persona,
    stage: Stage,
    wording: Wording,
    guidance: Iterable[str],
    record: object,
    lore: Sequence[str] = (),
) -> Prompt:
    frame = wording["frame"]
    character = (
        frame["role"].format(name=persona.name),
        describe(persona, wording),
        frame["rules"],
    )
    instructions = (
        _block(frame["lore"], "\n\n".join(lore)),
        frame["stage"].format(stage=stage),
        persona.stage_prompts.get(stage) or wording["stage"][stage],
        frame["guidance"].format(points="\n".join(f"- {point}" for point in guidance)),
    )
    data = json.dumps(record, ensure_ascii=False)
    # With no angle bracket left inside, no line can close the tag and speak outside it.
    escaped = data.replace("<", r"\u003c").replace(">", r"\u003e")
    conversation = f"<conversation>\n{escaped}\n</conversation>"
    return Prompt(_joined(character), _joined(instructions), conversation)


def describe(persona: Persona, wording: Wording) -> str:
    """All that her writer says of her."""
    frame = wording["frame"]
    parts = (
        _inert(persona.description),
        _block(frame["personality"], persona.personality),
        _block(frame["scenario"], persona.scenario),
        _block(frame["opening"], persona.greeting),
        _block(frame["examples"], persona.example_dialogue),
        _manner(persona, frame),
    )
    return _joined(parts)


def _block(wording: str, text: str) -> str:
    return wording.format(text=_inert(text)) if text else ""


def _inert(text: str) -> str:
    """A card's text cannot open or close one of the prompt's own tags."""
    return OWN_TAG.sub(r"‹\1", text)


def _joined(sections: Iterable[str]) -> str:
    return "\n\n".join(part.strip() for part in sections if part)


def _manner(persona: Persona, frame: Mapping[str, str]) -> str:
    profile, parts = persona.profile, []
    if traits := profile.character_traits:
        strongest = sorted(traits, key=traits.__getitem__, reverse=True)
        parts.append(frame["traits"].format(traits=", ".join(strongest).replace("_", " ")))
    if profile.speech_patterns:
        parts.append(frame["speech"].format(patterns=" / ".join(profile.speech_patterns)))
    return "\n".join(parts)


def _guidance(context: ReplyContext, wording: Wording, crisis_contacts: str) -> Iterator[str]:
    turn, reading, line = context.turn, context.turn.reading, wording["line"]
    yield _language(context, wording)
    care = care_needed(context) if turn.is_players else None
    if care and care.gives_contacts:
        yield line[care].format(contacts=crisis_contacts)
        return
    if context.follows_crisis:
        yield line["aftercare"]
    if turn.is_players:
        yield from _about_players_line(context, line)
    elif reading.farewell.is_farewell and not reading.farewell.is_conversation_ending:
        yield line["own_farewell"]
    elif reading.tsundere.is_tsundere:
        yield line["own_tsundere"]
    if turn.is_players and reading.farewell.is_farewell:
        return  # Nothing else may give her a reason to keep the player talking.
    if context.intervention:
        yield wording["loop"][context.intervention]
    elif context.has_left_loop:
        yield wording["loop"]["ended"]
    if context.mood:
        strength = "strongly" if context.mood.intensity >= 0.7 else "somewhat"
        yield wording["game"]["mood"].format(strength=strength, emotion=context.mood.emotion)
    if context.scene:
        yield wording["game"]["scene"]
    if context.event:
        yield wording["game"]["latest_event"]
    if context.news:
        what = wording["game"][context.news.kind].format(count=context.news.count)
        yield wording["game"]["remark"].format(what=what)
    if context.past_event:
        yield line["past_event"].format(event=context.past_event)


def _language(context: ReplyContext, wording: Wording) -> str:
    reading, frame = context.turn.reading, wording["frame"]
    is_unknown = context.turn.intent is Intent.UNSUPPORTED and not reading.detected_language
    name = None if is_unknown else wording["language"].get(context.player_language)
    if name is None or context.player_language not in LANGUAGES:
        # Detection can confuse close languages, and the model sees the line itself.
        return frame["other_language"] + (
            frame["likely_language"].format(name=name) if name else ""
        )
    return frame["language"].format(name=name)


def _about_players_line(context: ReplyContext, line: Mapping[str, str]) -> Iterator[str]:
    turn, reading = context.turn, context.turn.reading
    if turn.intent in (Intent.IS_AI, Intent.LEWD, Intent.GRIEF):
        yield line[turn.intent]
    if reading.tsundere.is_tsundere:
        yield line["tsundere"]
    elif turn.is_hostile:
        yield line["abuse" if reading.is_abusive or reading.is_threat else "criticism"]
    elif turn.is_sour:
        yield line["trouble"]
    if reading.farewell.is_farewell:
        yield line["farewell"]


def _history(earlier: Sequence[Turn]) -> list[dict[str, str]]:
    return [
        {"speaker": turn.speaker, "text": turn.text[:HISTORY_LINE_LENGTH]}
        for turn in earlier[-HISTORY_LINES:]
        if not (turn.is_provisional or turn.is_forgotten)
    ]
