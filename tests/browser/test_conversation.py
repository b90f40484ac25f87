import pytest

from companion.models import Conversation, Message
from tests.companion.talk import Chat


@pytest.mark.browser
def test_the_conversation_page_shows_transcript_chart_and_loops(open_page, api):
    for text in ["べ、別にあんたのためじゃないんだからね", *["You're an idiot"] * 3]:
        Chat(api).say(text)
    page = open_page(f"/admin/companion/conversation/{Conversation.objects.get().pk}/change/")
    assert page.locator(".companion-line").count() == Message.objects.count()
    assert page.locator("mark.companion-tsundere").count() > 0
    assert "Set boundary" in page.locator(".companion-loop").inner_text()
    page.wait_for_function("Chart.getChart(document.querySelector('canvas'))")
