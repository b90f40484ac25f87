"""Listing, adding and deleting memories, and the rules that cover all of a player's data."""

from datetime import timedelta
from io import StringIO

import time_machine
from django.core.management import call_command
from django.utils import timezone

from agl.core import retention
from companion.models import Conversation, Memory, Message
from companion.services.memory import backfill
from tests.companion.memory.test_recall import UNKNOWING, tell
from tests.companion.talk import BASE, Chat


def texts(memories):
    return [memory["text"] for memory in memories]


def test_memories_are_listed_newest_first_with_their_lines(api, chat):
    name, _, walk = tell(chat, "My name is Sam", "ok", "We walked along the old canal")
    first = api.get(f"{BASE}/players/p1/memories", {"limit": 1})
    listed = first["results"] + api.get(first["next"])["results"]
    assert [(each["kind"], each["message_ids"]) for each in listed] == [
        ("line", [walk["id"]]),
        ("fact", [name["id"]]),
    ]
    assert api.get(f"{BASE}/players/nobody/memories") == {"results": [], "next": None}


def test_a_resent_message_is_remembered_once(chat):
    for _ in range(2):
        chat.say("My friend Zoe lives in Oslo", message_id="m1")
    assert Conversation.objects.get().memory_count == len(chat.memories())


def test_a_deleted_memory_leaves_her_answers_and_her_prompt(api, chat):
    tell(chat, "My name is Priya", "What's my name?", "I play the oboe")
    player = Chat(api.as_player("p1"))
    (memory,) = player.memories(query="name")
    player.forget(memory)
    player.forget(memory, status=404)
    assert chat.reply_to("What's my name?") in UNKNOWING
    prompt = chat.prompt("hello")
    assert "Priya" not in prompt
    assert "oboe" in prompt
    assert Message.objects.filter(text="My name is Priya").exists()


def test_a_memory_is_deleted_only_under_its_own_player(api, chat):
    Chat(api, "p2").forget(chat.add_memory("Found the silver key"), status=404)


def test_the_game_adds_a_memory_once_and_she_uses_it(api, chat):
    note = chat.add_memory("The player's favourite weapon is the longbow.")
    assert chat.add_memory(note["text"]) == note
    assert (note["kind"], note["message_ids"]) == ("note", [])
    assert "longbow" in chat.reply_to("What's my favourite weapon?")
    Chat(api.as_player("p1")).add_memory("I own the castle", status=403)


def test_a_bad_memory_is_refused_with_its_cause(chat):
    for fields, code in [
        ({"text": "I want to kill myself"}, "crisis_text"),
        ({"text": "Owns a boat", "character": "nobody"}, "unknown_character"),
    ]:
        assert chat.add_memory(status=400, **fields)["errors"][0]["code"] == code
    assert chat.add_memory(" ", status=400)["errors"][0]["attr"] == "text"
    assert not Conversation.objects.exists()


def test_a_crisis_is_never_kept_nor_what_follows_it(chat):
    tell(chat, "My name is Sam and I want to kill myself", "The pills are in the kitchen drawer")
    assert chat.memories() == []
    chat.say("We had a wonderful picnic by the lake!")
    assert texts(chat.memories()) == ["We had a wonderful picnic by the lake!"]


def test_staff_list_and_delete_memories(chat, admin_client):
    tell(chat, "My name is <b>Priya</b>", "Call me Priya")
    memory = Memory.objects.get(attribute="name", value="Priya")
    path = "/admin/companion/memory/"
    listing = admin_client.get(path, {"conversation": memory.conversation_id}).text
    assert "Call me Priya" in listing
    assert "<b>Priya" not in listing
    assert admin_client.get(f"{path}{memory.pk}/change/").status_code == 200
    assert admin_client.post(f"{path}{memory.pk}/delete/", {"post": "yes"}).status_code == 302
    assert "Priya" not in chat.prompt("hello")


def test_export_erasure_and_retention_cover_memories(api, game, other_api, chat):
    for each in (chat, Chat(api, "p2"), Chat(other_api)):
        each.say("My name is Sam")
        each.add_memory("Found the silver key")
    (exported,) = api.get("/api/v1/players/p1/export")["companion"]["conversations"]
    assert texts(exported["memories"]) == ["My name is Sam", "Found the silver key"]
    api.delete("/api/v1/players/p1")
    assert Memory.objects.count() == 4
    game.retention_days = 7
    game.save()
    with time_machine.travel(timezone.now() + timedelta(days=8)):
        retention.prune()
    assert [memory.conversation.game.slug for memory in Memory.objects.all()] == ["rival"] * 2


def remember():
    call_command("companion", "remember", stdout=(printed := StringIO()))
    return printed.getvalue()


def test_old_conversations_gain_memory_by_a_command_that_resumes(chat, monkeypatch):
    tell(chat, "I live in Rome", "My name is Sam", "I have a cat called Miso", "I want to die")
    Memory.objects.all().delete()
    Message.objects.update(memory=None)
    chat.say("I moved to Turin")
    monkeypatch.setattr(backfill, "BATCH_SIZE", 2)
    next(backfill.read_lines())
    assert "Lines read: 2" in remember()
    assert "Lines read: 0" in remember()
    assert sorted(texts(chat.memories())) == [
        *("I have a cat called Miso", "I moved to Turin", "My name is Sam")
    ]


def test_the_command_gives_vectors_to_memories_made_without_the_encoder(chat, request):
    chat.say("We painted the garden fence")
    assert chat.memories(query="decorating the yard outside") == []
    request.getfixturevalue("encoder")
    assert "given a vector: 1" in remember()
    assert texts(chat.memories(query="decorating the yard outside")) == [
        "We painted the garden fence"
    ]
