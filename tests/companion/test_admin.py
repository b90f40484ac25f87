from django.db import connection
from django.test.utils import CaptureQueriesContext

from companion.models import Conversation
from tests.companion.talk import Chat

ADMIN = "/admin/companion"
MARKUP = "<script>alert(1)</script> you idiot"


def transcript_path():
    return f"{ADMIN}/conversation/{Conversation.objects.get().pk}/change/"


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
