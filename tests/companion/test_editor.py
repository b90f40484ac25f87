"""The character editor, used as a browser would use it."""

import json
from html import unescape
from html.parser import HTMLParser

import pytest
from django.contrib.auth.models import Permission
from django.core.files.uploadedfile import SimpleUploadedFile
from hypothesis import given
from hypothesis import strategies as st

from agl.core import caching
from agl.core.models import Feature, Player
from agl.llm import budgets
from agl.llm.models import CostEntry
from companion.admin.editor import plain_text
from companion.admin.editor.form import CharacterForm
from companion.design import CharacterSection
from companion.domain.languages import LANGUAGES
from companion.models import Character, LineDraft, Message
from companion.services import occasions
from tests.companion.talk import Chat
from tests.companion.test_cards import V2, as_png
from tests.support.claude import Reply

CHARACTERS = "/admin/companion/character/"


class FormReader(HTMLParser):
    """What a browser would send for a page's fields."""

    def __init__(self, page):
        super().__init__()
        self.fields, self.box, self.select = {}, None, None
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        name = attributes.get("name")
        if tag == "textarea":
            self.box, self.fields[name] = name, ""
        elif tag == "select":
            self.select = name
        elif tag == "option" and "selected" in attributes and self.select:
            self.fields[self.select] = attributes["value"]
        elif (
            tag == "input" and name and attributes.get("type") not in ("checkbox", "file", "submit")
        ):
            self.fields[name] = attributes.get("value", "")

    def handle_data(self, text):
        if self.box:
            self.fields[self.box] += text.replace("\n", "\r\n")

    def handle_endtag(self, tag):
        self.box = None


@pytest.fixture
def edit(admin_client, game):
    """Opens a character, changes some boxes and posts the form."""

    def edit(changes, character=None, to=None):
        path = f"{CHARACTERS}{(character or Character.objects.get(slug='mari')).pk}/change/"
        fields = FormReader(admin_client.get(path).text).fields | changes
        return admin_client.post(to or path, fields)

    return edit


@pytest.fixture
def ashby(game):
    lines = {"en": {"greeting": {"any": ["Good day."]}}}
    return Character.objects.create(
        game=game, slug="ashby", name="Ashby", persona="A butler.", templates=lines
    )


def test_every_field_of_a_character_has_a_box_that_is_not_json(admin_client):
    form = admin_client.get(f"{CHARACTERS}add/").context["adminform"].form
    for field in Character._meta.concrete_fields:
        if field.editable and not field.primary_key:
            assert field.name in form.fields
            is_json = field.get_internal_type() == "JSONField"
            assert not is_json or field.name in CharacterForm.declared_fields


def test_every_occasion_says_when_it_comes_up():
    for language in LANGUAGES:
        assert [brief.name for brief in occasions.briefs(language, []) if not brief.when] == []


def test_all_of_mari_survives_being_read_back_from_her_text(edit):
    assert edit({"slug": "copy", "_saveasnew": "1"}).status_code == 302
    mari, copy = (CharacterSection().dump(each) for each in Character.objects.order_by("pk"))
    assert copy | {"slug": "mari"} == mari | {"persona": mari["persona"].strip()}


@given(st.lists(st.text("[]\\na \n", min_size=1).map(str.strip).filter(bool), min_size=1))
def test_any_line_can_be_written_as_text(lines):
    lines = [line for line in lines if "\\\n" not in line and not line.startswith("\\[")]
    text = plain_text.write_groups({"any": lines}, "any")
    assert plain_text.read_groups(text, "any", ["any"]).get("any", []) == lines


def test_an_edit_is_live_at_once_and_a_repeated_heading_loses_nothing(edit, api):
    lore = "=== Mill\nkeys: mill、flour\noptions: exact case, order 2\nIt burned.\n\n\\=== Twice."
    edit({"templates.en.greeting": "[cold]\nAhoy.\n[fond]\nHi!\n[Cold]\nAvast.", "lore": lore})
    mari = Character.objects.get()
    assert mari.templates["en"]["greeting"] == {"cold": ["Ahoy.", "Avast."], "fond": ["Hi!"]}
    assert plain_text.read_lore(plain_text.write_lore(mari.lore)) == mari.lore
    assert mari.lore[0]["content"] == "It burned.\n\n=== Twice."
    assert Chat(api).say("hello")["reply"]["text"] in ("Ahoy.", "Avast.")


@pytest.mark.parametrize(
    ("box", "typed", "says"),
    [
        ("templates.en.thanks", "Sure.\n[worm]\nAny time.", "en > thanks: Line 2: [worm] is not"),
        ("templates.ja.thanks", "{count}回目だ", "There is no {count} to fill in here"),
        ("topics", "noodles", "Put a name in brackets above it"),
        ("topics", "[tea]\ntea", "Add the topic, or empty its lines"),
        ("tsundere_indicators", "hmph = 0.5\nhmph = 0.7", "Line 2: “hmph” is on line 1 too"),
        ("tsundere_indicators", "hmph", "Write it as “hmph = 0.5”"),
        ("character_traits", "shy = 7", "shy: Write a number of at most 1"),
        ("farewell_phrases", "bye = rude", "Use one of"),
        ("lore", "The mill burned.", "Start each entry with"),
        ("lore", "=== Mill\noptions: sometimes\nText", "“sometimes” is not an option"),
        ("reactions.0", "=== on a.b\nHi.", "item 1: Line 2: Put [en] or [ja] above her lines"),
        ("reactions.1", "=== on a\npriority: 900\n[en]\nHi.", "item 2 > priority: Write a number"),
        ("reactions.0", "=== on a\nwhen: b = x, y\n[en]\nHi.", "Did you mean “b = x or y”"),
        ("affection_events", "player.gift 3", "Write it as “player.gift when"),
        ("nicknames", "a\0b", "NUL"),
        ("slug", "Mari2", "lowercase"),
    ],
)
def test_a_mistake_says_how_to_fix_it_and_keeps_what_was_typed(edit, box, typed, says):
    before = Character.objects.get().updated_at
    page = edit({box: typed, "templates.en.joke": "A new joke."}).text
    assert says in unescape(page)
    kept = FormReader(page).fields
    assert (kept[box].split(), kept["templates.en.joke"]) == (typed.split(), "A new joke.")
    assert Character.objects.get().updated_at == before


def test_a_save_over_someone_elses_asks_first(admin_client, edit, ashby):
    path = f"{CHARACTERS}{ashby.pk}/change/"
    mine = FormReader(admin_client.get(path).text).fields | {"persona": "Mine."}
    edit({"persona": "Theirs."}, ashby)
    page = admin_client.post(path, mine).text
    assert "Save again to replace theirs" in page
    admin_client.post(path, FormReader(page).fields)
    assert Character.objects.get(pk=ashby.pk).persona == "Mine."


def test_restoring_mari_asks_first(admin_client, edit):
    edit({"name": "Marie", "greeting": "Bonjour."})
    action = {"action": "restore", "_selected_action": Character.objects.get().pk}
    assert "cannot be undone" in admin_client.post(CHARACTERS, action).text
    assert Character.objects.get().name == "Marie"
    admin_client.post(CHARACTERS, action | {"confirmed": "yes"})
    assert Character.objects.values_list("name", "greeting").get() == ("Mari", "")


def test_the_chat_uses_unsaved_lines_and_stores_nothing(edit, ashby):
    changes = {"templates.en.thanks": "<b>Not at all.</b>", "lore": "===\nkeys: tea\nAssam."}
    chat = {"chat-text": "Thanks for the tea!", "chat-said": ["Hi", "Good day."]}
    page = edit(changes | chat, ashby, f"{CHARACTERS}chat/?character={ashby.pk}")
    trial = page.context["trial"]
    assert (trial.text, trial.occasion, trial.lore) == ("<b>Not at all.</b>", "thanks", ["Assam."])
    assert "<b>Not" not in page.text
    assert not Message.objects.exists()
    assert not Player.objects.exists()
    assert "thanks" not in Character.objects.get(pk=ashby.pk).templates["en"]


def test_a_reaction_is_tried_in_the_chat_and_then_saved(edit, api, ashby):
    typed = "=== on boss.*, dragon.slain\nwhen: hp < 5\n[en]\nOnly {hp} left, sir."
    changes = {"reactions.0": typed, "affection_events": "boss.hit when hp = 0: +2"}

    def chat(text):
        return edit(changes | {"chat-text": text}, ashby, f"{CHARACTERS}chat/?character={ashby.pk}")

    assert chat('/boss.hit {"hp": 3}').context["trial"].text == "Only 3 left, sir."
    assert "No reaction covers" in chat("/player.kill").text
    assert "cannot be read" in chat("/boss.hit {hp: 3}").text
    assert edit(changes, ashby).status_code == 302
    event = {"type": "boss.hit", "data": {"hp": 0}, "player_id": "p1", "character": "ashby"}
    answer = api.post("/api/v1/companion/events", event)
    assert (answer["reaction"]["text"], answer["affection"]["delta"]) == ("Only 0 left, sir.", 2)


def test_a_drafted_reaction_is_said_once_accepted(admin_client, api, ashby, claude, run_jobs):
    claude.default = Reply({"on.player.victory": {"any": ["Well played, sir."]}})
    path = f"{CHARACTERS}{ashby.pk}/drafts/"
    admin_client.post(path, {"language": "en"})
    run_jobs()
    admin_client.post(path, {"draft": LineDraft.objects.get(failure="").pk, "accept": ""})
    event = {"type": "player.victory", "player_id": "p1", "character": "ashby", "locale": "en"}
    assert api.post("/api/v1/companion/events", event)["reaction"]["text"] == "Well played, sir."


def test_her_greeting_opens_the_first_session_even_with_a_reaction_to_it(api, ashby):
    ashby.greeting = "Ashby, at your service."
    ashby.reactions = [{"on": "player.sessionstart", "lines": {"en": {"any": ["Welcome back."]}}}]
    ashby.save()
    event = {"type": "player.sessionstart", "player_id": "p1", "character": "ashby", "locale": "en"}
    answers = [
        api.post("/api/v1/companion/events", event | {"timestamp": f"2025-01-0{day}T12:00:00Z"})
        for day in (1, 2)
    ]
    assert [each["reaction"]["text"] for each in answers] == [ashby.greeting, "Welcome back."]


def test_a_card_is_imported_shown_and_exported(admin_client, game):
    def upload(content):
        form = {"game": "arena", "file": SimpleUploadedFile("wren.png", content)}
        return admin_client.post(f"{CHARACTERS}import/", form, follow=True).text

    assert "not valid JSON" in upload(b"nonsense")
    assert "• system_prompt" in upload(as_png(chara=V2))
    path = f"{CHARACTERS}{Character.objects.get(game=game).pk}"
    assert admin_client.get(f"{path}/portrait.png").content.startswith(b"\x89PNG")
    assert (
        json.loads(admin_client.get(f"{path}/card.json").getvalue())["data"]["creator"] == "MAKER"
    )


def test_staff_who_may_only_look_cannot_chat_draft_or_import(client, ashby, django_user_model):
    user = django_user_model.objects.create_user("reader", is_staff=True)
    user.user_permissions.add(Permission.objects.get(codename="view_character"))
    client.force_login(user)
    assert "Good day." in client.get(f"{CHARACTERS}{ashby.pk}/change/").text
    for route in ["import/", f"chat/?character={ashby.pk}", "chat/", f"{ashby.pk}/drafts/"]:
        assert client.post(CHARACTERS + route).status_code == 403


def test_drafted_lines_are_paid_for_once_and_said_only_when_accepted(
    admin_client, api, ashby, claude, run_jobs
):
    thanks = {"any": ["A pleasure.", "Thanks, {name}.", 7], "cold": [], "fond": []}
    claude.default = Reply({"thanks": thanks, "win_streak": {"any": ["{count} in a row, sir."]}})
    path = f"{CHARACTERS}{ashby.pk}/drafts/"
    for _ in "12":
        admin_client.post(path, {"language": "en"})
    asked = set(LineDraft.objects.values_list("occasion", flat=True))
    assert not asked & {"greeting", "grief", "is_ai"}
    run_jobs()
    assert CostEntry.objects.count() == len(set(LineDraft.objects.values_list("job_id")))

    page = admin_client.get(path)
    boxes = {box["draft"].occasion: box for box in page.context["drafts"]}
    assert {name: box["text"] for name, box in boxes.items()} == {
        "thanks": "A pleasure.",
        "win_streak": "{count} in a row, sir.",
    }
    assert "could not be used" in unescape(page.text)
    assert list(Character.objects.get(pk=ashby.pk).templates["en"]) == ["greeting"]

    pk = boxes["thanks"]["draft"].pk
    assert "[x] is not" in admin_client.post(path, {"draft": pk, f"lines.{pk}": "[x]"}).text
    admin_client.post(path, {"draft": pk, f"lines.{pk}": "My pleasure.", "accept": ""})
    caching.clear_all()
    reply = Chat(api, character="ashby").say("Thank you!", wait_ms=0)["reply"]
    assert (reply["text"], reply["source"]) == ("My pleasure.", "template")


def test_drafting_stays_inside_the_budget(admin_client, game, ashby, claude):
    budgets.set_budget(game, Feature.COMPANION, daily_limit=1000)
    page = admin_client.post(f"{CHARACTERS}{ashby.pk}/drafts/", {"language": "ja"}, follow=True)
    assert "budget has no room" in page.text
    assert not LineDraft.objects.exists()
