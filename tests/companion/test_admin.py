import json

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from companion.models import Character, Conversation
from tests.companion.talk import Chat

ADMIN = "/admin/companion"
MARKUP = "<script>alert(1)</script> you idiot"


def transcript_path():
    return f"{ADMIN}/conversation/{Conversation.objects.get().pk}/change/"


def form_for(admin_client, character):
    form = admin_client.get(f"{ADMIN}/character/{character.pk}/change/").context["adminform"].form
    return {field.name: field.value() or "" for field in form}


def test_every_page_shows_a_players_text_as_text(admin_client, chat):
    answer = [chat.say(MARKUP) for _ in range(3)][-1]
    for path in [transcript_path(), f"{ADMIN}/message/", f"{ADMIN}/message/{answer['id']}/change/"]:
        page = admin_client.get(path).text
        assert "&lt;script&gt;" in page
        assert "<script>alert" not in page


def test_lists_take_no_more_queries_with_more_rows(admin_client, api):
    def queries_after(player_id):
        for _ in range(3):
            Chat(api, player_id).say("You're an idiot")
        with CaptureQueriesContext(connection) as captured:
            for name in ("conversation", "message", "sentimentloop", "affectionentry"):
                assert player_id in admin_client.get(f"{ADMIN}/{name}/").text
        return len(captured)

    assert queries_after("first-player") == queries_after("second-player")


def test_crisis_lines_can_be_listed_alone(admin_client, chat):
    chat.say("hello")
    chat.say("I want to kill myself")
    listed = admin_client.get(f"{ADMIN}/message/?flag=crisis").context["cl"].result_list
    assert [message.text for message in listed] == ["I want to kill myself"]


def test_a_long_transcript_is_paged(admin_client, chat):
    chat.say("the very first line")
    Conversation.objects.update(line_count=200)
    chat.say("the latest line")
    assert "the very first line" not in admin_client.get(transcript_path()).text
    assert "the very first line" in admin_client.get(transcript_path(), {"until": 2}).text


def test_a_transcript_needs_the_permission(client, django_user_model, chat):
    chat.say("hello")
    client.force_login(django_user_model.objects.create(username="intern", is_staff=True))
    assert client.get(transcript_path()).status_code == 403


def test_an_edit_to_mari_is_live_at_once_and_can_be_taken_back(admin_client, chat):
    chat.say("hello")
    mari = Character.objects.get()
    edit = {"templates": json.dumps({"en": {"greeting": {"any": ["Ahoy."]}}}), "topics": ""}
    admin_client.post(f"{ADMIN}/character/{mari.pk}/change/", form_for(admin_client, mari) | edit)
    assert chat.say("hello")["reply"]["text"] == "Ahoy."
    admin_client.post(f"{ADMIN}/character/", {"action": "restore", "_selected_action": mari.pk})
    assert Character.objects.get().templates == mari.templates


@pytest.mark.parametrize(
    ("edit", "says"),
    [
        ({"templates": '{"en": '}, "line 1 column"),
        ({"templates": '{"fr": {}}'}, "not one of ja, en"),
        ({"nicknames": '["\\u0000"]'}, "NUL"),
        ({"slug": "Mari2"}, "lowercase"),
    ],
)
def test_a_faulty_edit_is_refused_with_its_reason(admin_client, edit, says):
    mari = Character.objects.get()
    path = f"{ADMIN}/character/{mari.pk}/change/"
    assert says in admin_client.post(path, form_for(admin_client, mari) | edit).text
    assert Character.objects.get().updated_at == mari.updated_at
