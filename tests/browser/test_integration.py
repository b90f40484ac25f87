"""Runs the examples of docs/integration.md, as they stand on that page."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect

from companion.models import Message
from tests.browser.studio import PLAYER

PAGE = Path(__file__).parents[2] / "docs" / "integration.md"
GODOT = shutil.which("godot3-server")
GODOT_DRIVER = """
extends SceneTree

func _initialize():
    var agl = load("res://agl.gd").new()
    root.add_child(agl)
    agl.token = OS.get_environment("AGL_TOKEN")
    agl.connect("mood_changed", self, "report")
    agl.call_deferred("send_event", "player.kill", {"killCount": 3})

func report(mood):
    print("mood: ", mood["emotion"])
    quit()
"""


def example(heading, agl_url):
    section = PAGE.read_text("utf-8").split(f"\n## {heading}\n")[1]
    return re.search(r"```\w+\n(.*?)```", section, re.S)[1].replace(
        "http://127.0.0.1:8000", agl_url
    )


@pytest.mark.browser
def test_the_browser_example_reaches_all_three_apps_from_another_origin(agl_url, open_studio_page):
    page = open_studio_page(example("Browser", agl_url))

    expect(page.locator("rei-panel .key")).to_contain_text("25%")
    expect(page.locator("#mood")).to_have_text("excited: cheer")
    expect(page.locator("#mari")).to_have_text(Message.objects.get(speaker="character").text)


@pytest.mark.skipif(not GODOT, reason="install godot3-server")
def test_the_godot_example_gets_a_mood(agl_url, api, tmp_path):
    (tmp_path / "project.godot").write_text("config_version=4\n")
    (tmp_path / "agl.gd").write_text(example("Godot 3", agl_url))
    (tmp_path / "driver.gd").write_text(GODOT_DRIVER)
    environment = {"HOME": str(tmp_path), "AGL_TOKEN": api.as_player(PLAYER).key}

    command = [GODOT, "--path", tmp_path, "--script", "driver.gd"]
    output = subprocess.check_output(command, env=environment, text=True, timeout=60)

    assert "mood: excited" in output
