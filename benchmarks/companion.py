"""Measures the companion with no model, through its API, in a database that it then drops.

AGL_CORPORA=/path/to/corpora python -m benchmarks.companion recall|facts|speed|replies|reactions

Set DATABASE_URL for Postgres, and AGL_ENCODER_DIR to a prepared encoder's folder to use it.
"""

# ruff: noqa: E402

import argparse
import json
import os
import time
import tomllib
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from typing import Any
from uuid import UUID

import django

encoder_dir = os.environ.get("AGL_ENCODER_DIR", "")
os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
django.setup()
os.environ["AGL_ENCODER_DIR"] = encoder_dir  # the tests' settings clear it

from django.db import connection
from django.test.utils import setup_test_environment
from rich.console import Console

from agl.core.ids import new_id
from agl.core.models import Game
from agl.text.encoder import get_encoder
from companion import resources
from companion.domain.memory.grammar import sentences
from companion.models import Conversation, Memory, Message
from tests.companion.talk import Chat
from tests.support.api import Api

HELD_OUT = Path(__file__).parent / "held_out"
TURNS_BETWEEN = 35
LONG_HISTORY, SEED_LINES, RUNS = 10_000, 200, 50
SMALL_TALK = {
    "en": ["The bus was late again", "I see", "What are you up to?", "It looks like rain", "haha"],
    "ja": ["バスがまた遅れた", "なるほど", "何してるの？", "雨が降りそうだね", "あはは"],
}


def locomo() -> list[dict[str, Any]]:
    path = Path(os.environ["AGL_CORPORA"]) / "text/evaluation-only/en-memory-locomo.jsonl"
    return [json.loads(row) for row in path.read_text().splitlines()]


def recall(api: Api) -> Iterator[str]:
    """How often a line that answers a LoCoMo question is among the first ten memories."""
    hits = []
    for number, speaker in enumerate(locomo()):
        chat = Chat(api, f"speaker-{number}")
        names = {chat.say(text)["id"]: name for name, text in speaker["lines"].items()}
        for question in speaker["questions"]:
            found = chat.memories(query=question["text"], limit=10)
            lines = {names[pk] for memory in found for pk in memory["message_ids"]}
            hits.append(not lines.isdisjoint(question["evidence"]))
    yield f"{sum(hits) / len(hits):.1%} of {len(hits)} questions"


def facts(api: Api) -> Iterator[str]:
    """How often she gives back a fact, and says that she does not know one that was not told."""
    right, asked = Counter[str](), Counter[str]()
    for number, player in enumerate(_held_out("facts")["players"]):
        chat, language = Chat(api, f"teller-{number}"), player["language"]
        unknowing = resources.default_character()["templates"][language]["memory"]["any"]
        for told, _, _ in player["cases"]:
            if told:
                chat.say(told)
        for line in islice(cycle(SMALL_TALK[language]), TURNS_BETWEEN):
            chat.say(line)
        for _, question, expected in (case for case in player["cases"] if case[1]):
            reply = chat.say(question)["reply"]["text"]
            kind = f"{language}, {'told' if expected else 'never told'}"
            asked[kind] += 1
            right[kind] += expected.lower() in reply.lower() if expected else reply in unknowing
    yield from (f"{kind}: {right[kind]} of {asked[kind]}" for kind in sorted(asked))


def speed(api: Api) -> Iterator[str]:
    """Recall and a whole turn with its prompt, after 10,000 lines and after none."""
    speakers = locomo()
    lines = [text for speaker in speakers for text in speaker["lines"].values()]
    questions = [each["text"] for speaker in speakers for each in speaker["questions"]]
    veteran = Chat(api, "veteran")
    for line in lines[:SEED_LINES]:
        veteran.say(line)
    _repeat_history(LONG_HISTORY // SEED_LINES)
    recalls = [_ms(veteran.memories, query=text, limit=10) for text in questions[:RUNS]]
    yield f"Recall: median {median(recalls):.1f} ms, slowest {max(recalls):.1f} ms"
    for name, texts in {"statement": lines[SEED_LINES:], "question": questions[RUNS:]}.items():
        old, new = [], []
        for number, text in enumerate(texts[:RUNS]):
            # One sentence, opened in two ways, so that the encoder's cache serves neither player.
            said = max(sentences(text), key=len)
            old.append(_ms(veteran.prompt, text=f"Well, {said}"))
            new.append(_ms(Chat(api, f"{name}-{number // 5}").prompt, text=f"So, {said}"))
        times = f"{median(old):.1f} ms against {median(new):.1f} ms"
        yield f"A {name}'s turn: {times}, {median(old) / median(new):.2f} times a new player's"


def replies(api: Api) -> Iterator[str]:
    """The held-out conversations with her replies, to be judged by a reader."""
    for number, conversation in enumerate(_held_out("conversations")["conversations"]):
        chat = Chat(api, f"talker-{number}")
        yield from (f"{line}\t{chat.say(line)['reply']['text']}" for line in conversation)
        yield ""


def _repeat_history(times: int) -> None:
    """Copy the only conversation's lines and memories, which is far quicker than saying them."""
    conversation = Conversation.objects.get()
    lines, memories = list(Message.objects.all()), list(Memory.objects.all())
    line_count, memory_count = conversation.line_count, conversation.memory_count
    for _ in range(times - 1):
        ids: dict[UUID | None, UUID] = {line.pk: new_id() for line in lines}
        for line in lines:
            line.pk, line.reply_to_id = ids[line.pk], ids.get(line.reply_to_id)
            line.position += line_count
        for memory in memories:
            memory.pk, memory.message_id = new_id(), ids.get(memory.message_id)
            memory.number, memory.key = memory.number + memory_count, str(memory.pk)
        Message.objects.bulk_create(lines)
        Memory.objects.bulk_create(memories)
    Conversation.objects.update(line_count=line_count * times, memory_count=memory_count * times)


def _held_out(name: str) -> dict[str, Any]:
    return tomllib.loads((HELD_OUT / f"{name}.toml").read_text())


def _ms(call: Callable[..., object], **arguments: object) -> float:
    started = time.perf_counter()
    call(**arguments)
    return (time.perf_counter() - started) * 1000


def reactions(api: Api) -> Iterator[str]:
    """A real match: what she says to two of its players, how often she speaks, and how quickly."""
    path = Path(os.environ["AGL_CORPORA"]) / "events/league-match.jsonl"
    events = [json.loads(row) for row in path.read_text().splitlines()]
    spoken, wall, cpu, transcripts = 0, [], [], {"p1": [], "p3": []}
    for event in events:
        started, cpu_started = time.perf_counter(), time.process_time()
        reaction = api.post("/api/v1/companion/events", event)["reaction"]
        wall.append((time.perf_counter() - started) * 1000)
        cpu.append((time.process_time() - cpu_started) * 1000)
        spoken += reaction is not None
        what = f"{event['player_id']} {event['timestamp'][14:19]} {event['type']} {event['data']}"
        line = f"{what:<55} {reaction['text'] if reaction else ''}"
        transcripts.get(event["player_id"], []).append(line)
    for lines in transcripts.values():
        yield from lines
    yield f"She spoke at {spoken} of {len(events)} events"
    yield f"Median {median(wall):.1f} ms an event, of which {median(cpu):.1f} ms is CPU"


def main() -> None:
    measures = {each.__name__: each for each in (recall, facts, speed, replies, reactions)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=measures)
    measure = measures[parser.parse_args().measure]
    console, name = Console(markup=False, soft_wrap=True), connection.settings_dict["NAME"]
    setup_test_environment()
    connection.creation.create_test_db(verbosity=0, serialize=False)
    try:
        console.print(f"{connection.vendor}, {'with' if get_encoder() else 'without'} the encoder")
        for line in measure(Api.for_game(Game.objects.create(slug="bench", name="Bench"))):
            console.print(line)
    finally:
        connection.creation.destroy_test_db(name, verbosity=0)


if __name__ == "__main__":
    main()
