import pytest

from companion.domain.lore import Lorebook, LoreEntry, tokens_in
from companion.models import Character
from tests.companion.talk import Chat

WORLD = {
    "wyrm": "A great dragon sleeps under the mountain, on a heap of stolen gold.",
    "Gilded Goose": "The town's tavern. It serves dark ale and rents beds to travellers.",
    "Aldric": "The old king was poisoned at a feast, and his brother took the throne.",
    "greywort": "A healing herb from the marsh, which cures fever and closes wounds.",
    "Saltmarket": "Ships leave the harbour for the southern islands every new moon.",
}


def book(*entries, **options):
    return Lorebook(tuple(LoreEntry(**entry) for entry in entries), **options)


@pytest.mark.parametrize(
    ("entry", "line", "is_chosen"),
    [
        ({"keys": ["cat"]}, "Two CATS!", True),
        ({"keys": ["cat"]}, "Catch the bobcat", False),
        ({"keys": ["cat"]}, "Catch the cat's tail", True),
        ({"keys": ["灯台"]}, "あの灯台は古い", True),
        ({"keys": ["Wren"]}, "Wrenさんは？", True),
        ({"keys": ["c++"]}, "I write C++.", True),
        ({"keys": ["Rose"], "case_sensitive": True}, "a rose", False),
        ({"keys": ["mill"], "secondary_keys": ["fire"]}, "the mill", False),
        ({"keys": ["mill"], "secondary_keys": ["fire"]}, "fire at the mill", True),
        ({"constant": True}, "anything", True),
    ],
)
def test_an_entry_is_chosen_by_its_keys(entry, line, is_chosen):
    assert bool(book(entry | {"content": "Lore."}).select([line])) is is_chosen


def test_only_the_latest_lines_are_searched():
    mill = book({"keys": ["mill"], "content": "Lore."}, depth=2)
    assert (mill.select(["mill", "a"]), mill.select(["mill", "a", "b"])) == (["Lore."], [])


def test_the_budget_goes_to_what_was_said_last_and_the_writers_order_holds():
    entries = [{"keys": [key], "content": key * 40, "order": -n} for n, key in enumerate("abc")]
    assert book(*entries, budget=25).select(["c", "b", "a"]) == ["b" * 40, "a" * 40]
    [start] = book({"constant": True, "content": "灯" * 500}, budget=100).select(["x"])
    assert 50 < tokens_in(start) <= 100


@pytest.fixture
def guide(game, api):
    lore = [{"keys": [key], "content": content} for key, content in WORLD.items()]
    lore.append({"keys": ["dragon"], "content": "A dragon that is switched off.", "enabled": False})
    Character.objects.create(game=game, slug="guide", name="Guide", lore=lore, lore_depth=1)
    chat = Chat(api, character="guide")

    def lore_for(line):
        prompt = chat.prompt(line)
        assert "switched off" not in prompt
        return [key for key, content in WORLD.items() if content in prompt]

    return lore_for


def test_lore_enters_the_prompt_by_its_keys(guide, either_reader):
    assert guide("Who was Aldric?") == ["Aldric"]


def test_lore_enters_the_prompt_by_meaning(guide, encoder):
    asked = {
        "Is there really a dragon around here?": ["wyrm"],
        "Where can I get a beer and a room?": ["Gilded Goose"],
        "How did the monarch die?": ["Aldric"],
        "熱に効く薬草はある？": ["greywort"],
        "When does the next boat sail?": ["Saltmarket"],
        "Good morning! How are you?": [],
        "I have a maths exam tomorrow.": [],
    }
    assert {line: guide(line) for line in asked} == asked
