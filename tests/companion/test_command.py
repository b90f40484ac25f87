import io

import pytest
from django.core.management import CommandError, call_command


def run(monkeypatch, *arguments, typed=""):
    monkeypatch.setattr("sys.stdin", io.StringIO(typed))
    output = io.StringIO()
    call_command("companion", *arguments, stdout=output)
    return output.getvalue()


def test_chat_talks_until_told_to_quit(db, monkeypatch):
    typed = f"You're wonderful [/b]\n\n{'a' * 2001}\n/quit\nhello\n"
    output = run(monkeypatch, "chat", typed=typed)
    assert "Mari is an AI" in output
    assert output.count("Mari> ") == 1
    assert "cautious" in output
    assert "at most 2000" in output


def test_chat_names_the_characters_that_exist(db, monkeypatch):
    with pytest.raises(CommandError, match="Try: mari"):
        run(monkeypatch, "chat", "--character", "nobody")


def test_training_says_when_the_corpora_are_missing(monkeypatch, tmp_path):
    monkeypatch.delenv("AGL_CORPORA", raising=False)
    with pytest.raises(CommandError, match="--corpora"):
        run(monkeypatch, "train")
    with pytest.raises(CommandError, match=tmp_path.name):
        run(monkeypatch, "evaluate", "--corpora", str(tmp_path))
