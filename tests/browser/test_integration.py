"""Runs the browser example of docs/integration.md, as it stands on that page."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from companion.models import Message

PAGE = Path(__file__).parents[2] / "docs" / "integration.md"


def example(heading, agl_url):
    section = PAGE.read_text("utf-8").split(f"\n## {heading}\n")[1]
    return re.search(r"```\w+\n(.*?)```", section, re.S)[1].replace(
        "http://127.0.0.1:8000", agl_url
    )


@pytest.mark.browser
def test_the_browser_example_reaches_all_three_apps_from_another_origin(agl_url, open_studio_page):
    page = open_studio_page(example("JavaScript", agl_url))

    expect(page.locator("rei-panel .key")).to_contain_text("25%")
    expect(page.locator("#mood")).to_have_text("excited: cheer")
    expect(page.locator("#mari")).to_have_text(Message.objects.get(speaker="character").text)
