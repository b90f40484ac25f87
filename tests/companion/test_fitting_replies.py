"""The kind of reply that a line gets with no model."""

from importlib import import_module

import pytest
from django.apps import apps

from companion import resources
from companion.domain.either_or import her_choice
from companion.models import Character, Message
from companion.reader import intents
from companion.services import characters

MARI = resources.default_character()["templates"]


def lines_for(*occasions):
    shelves = (bank[name] for bank in MARI.values() for name in occasions)
    return {line for shelf in shelves for lines in shelf.values() for line in lines}


def test_the_weights_were_trained_on_todays_examples():
    assert intents.is_up_to_date(), "run `agl companion train-intents`"


def test_a_line_is_answered_by_its_meaning(chat, encoder):
    expected = {
        "you should play with me sometime": "invitation",
        "今度一緒に散歩しない？": "invitation",
        "would you ever date a human?": "flirting",
        "Come along to the market with me, will you?": "invitation",
        "can we start again?": "making_up",
        "have you been to Europe?": "her_experience",
        "ところで何歳なの": "her_age",
        "I design schools mostly": "their_work",
        "my socks are still wet": "grumble",
    }
    assert {text: Message.objects.get(pk=chat.say(text)["id"]).intent for text in expected} == (
        expected
    )


@pytest.mark.parametrize("text", ["wrong window, ignore that", "you've stolen my heart"])
def test_a_harsh_word_near_her_is_not_always_criticism(chat, encoder, text):
    assert Message.objects.get(pk=chat.say(text)["id"]).intent != "criticism"


def test_a_question_about_her_gets_the_line_that_answers_it(chat, either_reader):
    assert "charge overnight" in chat.reply_to("Do you need to sleep?")
    assert "taste" in chat.reply_to("Can you taste things?")
    assert "dogs" in chat.reply_to("Do you like dogs?")


def test_and_you_asks_what_the_player_has_just_told(chat, encoder):
    assert chat.reply_to("I'm 34 years old, how about you?") in lines_for("her_age")
    chat.say("I live in a small flat in Ghent")
    assert chat.reply_to("And you?") in lines_for("her_home")


def test_a_few_words_after_her_question_are_an_answer(chat, encoder):
    chat.hear("What colour did you paint it?")
    assert chat.reply_to("pale green") in lines_for("answer")


@pytest.mark.parametrize(
    "text", ["I walked home in the rain", "The man at the ramen stall gave me directions"]
)
def test_a_keyword_in_passing_does_not_take_over(chat, either_reader, text):
    assert chat.reply_to(text) not in lines_for("weather", "ramen", "food")


def test_a_line_about_little_but_her_topic_gets_her_interest(chat, either_reader):
    assert chat.reply_to("I love ramen") in lines_for("ramen")


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("Cats or dogs?", {"Cats", "Dogs"}),
        ("Which do you prefer, green curry or pad thai?", {"Green curry", "Pad thai"}),
        ("would you rather fly or be invisible", {"Fly", "Be invisible"}),
        ("マリは夏と冬どっちが好き？", {"夏", "冬"}),
        ("住むなら都会と田舎どっちがいい？", {"都会", "田舎"}),
        ("剣と弓、今から始めるならどっち？", {"剣", "弓"}),
        ("海派？山派？", {"海", "山"}),
        ("Is it me or you?", {""}),
    ],
)
def test_she_picks_one_of_two(text, options):
    assert her_choice(text) in options


def test_she_names_her_choice(chat):
    assert her_choice("tea or coffee") in chat.reply_to("Tea or coffee?")


def test_a_greeting_after_a_goodbye_is_no_loop(chat):
    for text in ["bye", "hello", "bye", "hi again", "bye", "I'm back", "bye"]:
        assert not chat.say(text)["loop"]["loop_detected"], text


def test_an_upgrade_gives_mari_the_new_lines_and_keeps_staffs(db):
    mari = characters.install_default()
    mari.templates = {"en": {"teasing": {"any": ["Ours."]}}}
    mari.save()
    import_module("companion.migrations.0004_mari_occasions").add_lines(apps, None)
    lines = Character.objects.get(pk=mari.pk).templates["en"]
    assert (lines["teasing"], lines["flirting"]) == ({"any": ["Ours."]}, MARI["en"]["flirting"])


def test_asking_for_forgiveness_is_not_asking_what_she_remembers(chat, encoder):
    chat.say("I owe you an apology")
    assert Message.objects.get(pk=chat.say("do you forgive me?")["id"]).intent == "making_up"
