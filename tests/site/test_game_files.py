"""A game's design as files, by command and in the admin."""

import io
import shutil
from pathlib import Path

import pytest
from django.contrib import admin
from django.contrib.auth.models import Permission
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.test import RequestFactory

from agl.core import caching
from agl.core.design import archives
from agl.core.design.applying import apply_files
from agl.core.design.documents import all_sections
from agl.core.design.exporting import export_game
from agl.core.models import ApiKey, Game
from companion.models import Character
from emotion.models import EventRule, GameEmotion, GameProfile
from rei.models import CreditEntry, Plan
from tests.support.api import Api

EXAMPLE = Path(__file__).parents[2] / "examples" / "harbor"
ANALYZE = "/api/v1/emotion/analyze"
RULE = '[[rules]]\nevent_type = "a"\nemotion = "sad"\nintensity = 0.5\n'
NOT_DESIGN = {ApiKey, CreditEntry}  # a secret, and players' data
OTHER_SECTIONS = """
[game]
player_share = ""
cors_origins = "https://a.example\\nhttps://b.example"
[[plans]]
slug = "gold"
name = "Gold"
voice = false
[[crisis_contacts]]
language = "en"
text = 'Call "us" \\ 24 h'
[[budgets]]
feature = "rei"
daily_usd = 0.000000001
player_usd = 0
"""


def run(*arguments):
    output = io.StringIO()
    call_command(*map(str, arguments), stdout=output, stderr=output)
    return output.getvalue()


def apply(slug="arena", prune=False, **texts):
    files = {f"{name.replace('__', '/')}.toml": text.encode() for name, text in texts.items()}
    return apply_files(slug, files, prune=prune)


@pytest.fixture
def harbor(db):
    run("game", "apply", "--game", "harbor", EXAMPLE)
    return Game.objects.get(slug="harbor")


def test_the_example_game_plays(harbor):
    api = Api.for_game(harbor)
    answer = api.post(ANALYZE, {"type": "fish.caught", "data": {"fish": {"kilos": 31}}})
    assert answer["reasoning"] == "A 31 kg catch"
    assert api.post(ANALYZE, {"type": "weather.sunset"})["action"] == "gaze_at_sea"
    message = {"player_id": "p1", "character": "bram", "text": "Goodbye!"}
    reply = api.post("/api/v1/companion/messages", message)["reply"]["text"]
    assert reply in (EXAMPLE / "characters" / "bram.toml").read_text()


def test_an_export_applied_to_another_game_exports_the_same_bytes(harbor, tmp_path):
    assert apply("harbor", more=OTHER_SECTIONS).was_applied
    run("game", "export", "--game", "harbor", tmp_path)
    assert "already matches" in run("game", "apply", "--game", "harbor", tmp_path, "--prune")
    run("game", "apply", "--game", "copy", tmp_path)
    copy = Game.objects.get(slug="copy")
    assert export_game(copy) == archives.read_folder(tmp_path)
    assert (copy.player_share, copy.budget_set.get(feature="rei").daily_limit) == (None, 1)


def test_every_field_that_staff_can_set_on_a_game_is_in_the_files(admin_user):
    request = RequestFactory().get("/")
    request.user = admin_user
    written = {s.model: {field.name for field in s.fields.values()} for s in all_sections()}
    for model, model_admin in admin.site._registry.items():
        names = {field.name for field in model._meta.concrete_fields if field.editable}
        is_a_games = model is Game or "game" in names
        if is_a_games and model not in NOT_DESIGN and model_admin.has_add_permission(request):
            assert names - {"id", "game", "slug"} <= written[model], model


def test_a_dry_run_shows_the_difference_and_changes_nothing(harbor, tmp_path):
    shutil.copytree(EXAMPLE, tmp_path, dirs_exist_ok=True)
    rules = tmp_path / "rules.toml"
    rules.write_text(rules.read_text().replace("intensity = 0.7", "intensity = 0.8"))
    before = export_game(harbor)
    shown = run("game", "apply", "--game", "harbor", tmp_path, "--dry-run")
    assert "~ rules: weather.storm\n    - intensity = 0.7\n    + intensity = 0.8\n1 change" in shown
    assert "+ game: new" in run("game", "apply", "--game", "new", tmp_path, "--dry-run")
    assert (export_game(harbor), Game.objects.count()) == (before, 1)


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("[[rules]]\nevent_type = “b”", "7: This is not valid TOML. Invalid value. Use straight"),
        ('[[rules]]\nemotion = "sad"\nemotion = "sad"', "8: This is not valid TOML. A key is"),
        ("[[rule]]", "6: “rule” is not known here. Did you mean rules?"),
        ('[[rules]]\nevent_type = "b"\nintensty = 1', "8: “intensty” is not known here. Did you"),
        ('[[rules]]\nevent_type = "b"\nintensity = 1\nemotion = "blue"', "9: emotion: “blue”"),
        ('[[rules]]\nevent_type = "b"\npriority = 1.5', "8: priority: Write a whole number"),
        ('[[rules]]\nevent_type = "b"\nintensity = nan', "8: intensity: NaN"),
        ('[[rules]]\nevent_type = "b"\ncounts_as = "player.deth"', "8: counts_as: “player.deth”"),
        ('[[rules]]\nemotion = "sad"\nintensity = 1', "6: event_type is missing"),
        (RULE + 'condition = "a = x || y"', "10: condition: “x || y” would be one value"),
        (RULE, "6: “a” is also given at rules.toml:1."),
        ('[game]\ncors_origins = """\nhttps://a.example\nb"""', "7: cors_origins: “b” is not"),
        ('[game]\nslug = "other"', "7: “slug” is not known"),
        ('[[budgets]]\nfeature = "rei"\ndaily_usd = -1', "8: daily_usd: Write dollars"),
        ('[[profiles]]\nkind = "region"\nname = "x"\nswaps = [\n1]', "9: swaps: Write an object"),
        ('[[plans]]\nslug = "a"\nname = "A"\nchip_price = -1', "9: chip_price: Ensure"),
    ],
)
def test_an_error_names_its_file_and_line_and_nothing_is_applied(db, text, error):
    report = apply(rules=f"{RULE}\n{text}\n")
    assert str(report.errors[0]).startswith(f"rules.toml:{error}")
    assert not Game.objects.exists()


@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_other_systems_line_ends_give_the_same_game(harbor, line_end):
    files = archives.read_folder(EXAMPLE)
    saved = {name: text.replace(b"\n", line_end.encode()) for name, text in files.items()}
    assert apply_files("harbor", saved).changes == []


def test_many_errors_are_counted(db):
    assert "30 errors. The first 20" in apply(rules=RULE.replace("sad", "x") + RULE * 29).summary


def test_the_command_says_why_it_cannot_apply(db, tmp_path):
    for folder, complaint in [(tmp_path / "missing", "not a folder"), (tmp_path, "no .toml")]:
        with pytest.raises(CommandError, match=complaint):
            run("game", "apply", "--game", "arena", folder)


def test_rules_are_tried_in_the_files_order_and_a_hidden_one_is_named(game, api):
    low, high = (f'{RULE}condition = "n >= {n}"\nreasoning = "{n}"\n' for n in (1, 5))
    assert "would never fire" in str(apply(rules=low + high).warnings[0])
    report = apply(rules=high + low)
    assert ([change.title for change in report.changes], report.warnings) == (
        ["rules: their order"],
        [],
    )
    assert api.post(ANALYZE, {"type": "a", "data": {"n": 7}})["reasoning"] == "5"


def test_it_removes_only_when_asked_and_never_what_players_depend_on(harbor):
    apply("harbor", more=OTHER_SECTIONS)
    api = Api.for_game(harbor)
    api.post("/api/v1/companion/messages", {"player_id": "p1", "character": "bram", "text": "Hi"})
    api.put("/api/v1/emotion/players/p1/profile", {"personality": "patient"})
    api.put("/api/v1/rei/players/p1/subscription", {"plan": "gold"})

    assert not apply("harbor", rules="").changes
    report = apply("harbor", prune=True, rules="")
    assert not EventRule.objects.exists()
    assert len(report.kept) == 4
    for model in (Character, GameProfile, GameEmotion, Plan):
        assert model.objects.filter(game=harbor).exists()


def test_an_edit_to_a_shared_row_travels_without_touching_other_games(game):
    assert not any(name.startswith("characters") for name in export_game(game))
    Character.objects.update(name="Marie")
    Plan.objects.update(monthly_credits=7)
    files = export_game(game)
    assert not apply_files("arena", files).changes

    Character.objects.update(name="Mari")
    Plan.objects.update(monthly_credits=500)
    assert apply_files("arena", files).was_applied
    assert set(Character.objects.values_list("game", "name")) == {
        (None, "Mari"),
        (game.pk, "Marie"),
    }
    api = Api.for_game(game)
    api.put("/api/v1/rei/players/p1/subscription", {"plan": "standard"})
    assert api.get("/api/v1/rei/players/p1/credits")["balance"] == 7


def test_a_condition_from_before_the_checks_travels_with_its_meaning(game):
    EventRule.objects.create(
        game=game, event_type="a", condition="m = x, y", emotion="sad", intensity=1
    )
    assert not apply_files("arena", export_game(game)).changes
    assert apply_files("copy", export_game(game)).was_applied
    api = Api.for_game(Game.objects.get(slug="copy"))
    assert api.post(ANALYZE, {"type": "a", "data": {"m": "x, y"}})["emotion"] == "sad"


def test_a_file_of_events_becomes_rules_that_apply(game, api, tmp_path):
    events = ['{"type": "Match_Won", "data": {"map": "x"}}', '{"type": "matchwon"}']
    events += ['{"type": "player.kill"}', '{"type": "ship_sunk"}', '{"type": "menu.opened"}']
    (tmp_path / "events.jsonl").write_text("\n".join(events))
    drafts = run("emotion", "draft", tmp_path / "events.jsonl", "--game", "arena")
    assert "# 2 events, with map." in drafts
    assert len(apply(drafts=drafts).changes) == 3
    caching.clear_all()
    assert api.post(ANALYZE, {"type": "match_won"})["emotion"] == "happy"


def test_the_admin_exports_shows_and_applies(admin_client, harbor, game):
    content = admin_client.get(f"/admin/core/game/{harbor.pk}/export/").getvalue()
    files = archives.read_upload("a.zip", 0, io.BytesIO(content))
    zipped = archives.as_zip({f"harbor/{name}": data for name, data in files.items()})

    def upload(content, **fields):
        form = {"file": SimpleUploadedFile("a.zip", content), **fields}
        return admin_client.post(f"/admin/core/game/{game.pk}/files/", form).text

    assert "not a whole zip" in upload(zipped[:-30])
    assert "larger than 2 MB" in upload(archives.as_zip({"a.toml": b"#" * 3_000_000}))
    assert "+ characters: bram" in upload(zipped)
    assert not EventRule.objects.filter(game=game).exists()
    assert "Applied" in upload(zipped, apply="")
    game.refresh_from_db()
    assert export_game(game) == files


def test_the_files_need_rights_on_all_that_they_hold(client, game, django_user_model):
    user = django_user_model.objects.create_user("designer", is_staff=True)
    user.user_permissions.set(Permission.objects.exclude(content_type__model="budget"))
    client.force_login(user)
    form = {"file": SimpleUploadedFile("a.toml", RULE.encode()), "apply": ""}
    assert client.post(f"/admin/core/game/{game.pk}/files/", form).status_code == 403
    assert client.get(f"/admin/core/game/{game.pk}/export/").status_code == 403
