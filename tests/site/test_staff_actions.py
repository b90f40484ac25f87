import re
from html import unescape

import pytest
from django.contrib.auth.models import Group, User
from django.test import Client

from agl.core import players, seeding
from agl.core.models import ApiKey, Game, Player
from rei.models import CreditEntry
from tests.support.api import at_once

CREDITS, KEYS = "/admin/rei/creditentry/add/", "/admin/core/apikey/add/"


def signed_in(user):
    client = Client(enforce_csrf_checks=True)
    client.force_login(user)
    return client


def member_of(group):
    user = User.objects.create(username=group, is_staff=True)
    user.groups.add(Group.objects.get(name=group))
    return signed_in(user)


def filled(client, path, **fields):
    """The form at `path`, as a browser would send it."""
    token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', client.get(path).text)[1]
    return {"csrfmiddlewaretoken": token, **fields}


def listed(client, path, **query):
    return list(client.get(path, query).context["cl"].result_list)


@pytest.fixture
def staff(admin_user):
    return signed_in(admin_user)


def test_a_double_click_grants_credits_once_and_a_new_form_again(transactional_db, staff, game):
    gift = {"player": players.get_or_create(game, "p1").pk, "amount": 50, "note": "Sorry"}
    form = filled(staff, CREDITS, **gift)

    def click(_):
        window = Client(enforce_csrf_checks=True)
        window.cookies.update(staff.cookies)
        return window.post(CREDITS, form).url

    assert at_once(click, range(3)) == ["/admin/rei/creditentry/"] * 3
    assert CreditEntry.objects.count() == 1
    staff.post(CREDITS, filled(staff, CREDITS, **gift))
    assert CreditEntry.objects.count() == 2


def test_a_form_that_was_refused_can_be_sent_again(staff, game):
    player = players.get_or_create(game, "p1")
    take_back = filled(staff, CREDITS, player=player.pk, amount=-5, note="Refunded")
    assert "has only 0" in staff.post(CREDITS, take_back).text
    staff.post(CREDITS, filled(staff, CREDITS, player=player.pk, amount=5, note="Gift"))
    assert staff.post(CREDITS, take_back).status_code == 302
    assert CreditEntry.objects.count() == 2


def test_reloading_a_new_key_makes_no_second_and_leads_to_revoke(staff, game):
    form = filled(staff, KEYS, game=game.pk)
    secret = staff.post(KEYS, form).context["secret"]
    again = staff.post(KEYS, form, follow=True).text
    revoke = f"/admin/core/apikey/{ApiKey.objects.get().pk}/revoke/"
    assert secret not in again
    assert "sent twice" in again
    assert revoke in again
    staff.post(revoke, filled(staff, revoke))
    assert Client().get("/stats", headers={"X-API-Key": secret}).status_code == 401


@pytest.mark.parametrize("player_id", ["Dark Knight 7", '"quoted" name', "it's a\\b", "'x'"])
def test_searches_find_an_exact_id_with_spaces_or_quotes(staff, api, player_id):
    for each in (player_id, "Dark"):
        api.post("/api/v1/companion/messages", {"player_id": each, "text": "Hi", "reply": False})
    assert [str(row) for row in listed(staff, "/admin/core/player/", q=player_id)] == [player_id]
    assert len(listed(staff, "/admin/companion/message/", q=f" {player_id} ")) == 1


def test_the_type_filter_joins_spellings_and_lists_types_with_no_rule(staff, api):
    types = ["player.level_up", "player.LevelUp", "ship_sunk", "shipSunk", "player.kill"]
    api.post("/api/v1/emotion/batch", {"events": [{"type": name} for name in types]})
    events = "/admin/emotion/event/"
    offered = re.findall(r'<option value="((?:ship|player\.level).*?)"', staff.get(events).text)
    assert set(offered) == {"player.levelup", "shipsunk"}
    assert [len(listed(staff, events, type=name)) for name in set(offered)] == [2, 2]
    assert len(listed(staff, events, q="level_up")) == 2


def test_a_picker_tells_one_id_in_two_games_apart(staff, game):
    for each in (game, Game.objects.create(slug="rival", name="Arena")):
        players.get_or_create(each, "p1")
    field = {"app_label": "rei", "model_name": "creditentry", "field_name": "player", "term": "p1"}
    results = staff.get("/admin/autocomplete/", field).json()["results"]
    assert {result["text"] for result in results} == {"p1 (arena)", "p1 (rival)"}
    assert "p1 (arena)" in staff.get(CREDITS, {"player": Player.objects.get(game=game).pk}).text


def test_each_shipped_group_opens_its_own_pages_alone(game, footprint):
    player = f"/admin/core/player/{Player.objects.get().pk}"
    pages = {
        "Support": [f"{player}/change/", f"{player}/erase/", CREDITS, "/admin/companion/message/"],
        "Designer": [
            *("/admin/emotion/eventrule/add/", "/admin/companion/character/", "/playground/"),
            f"/admin/core/game/{game.pk}/export/",
        ],
        "Reviewer": ["/admin/review/"],
        None: [KEYS, "/admin/auth/user/", "/admin/llm/claudemodel/"],
    }
    for group in filter(None, pages):
        client = member_of(group)
        for owner, paths in pages.items():
            statuses = {client.get(path).status_code for path in paths}
            assert statuses == {200 if owner == group else 403}, (group, paths)


def test_an_edited_group_is_left_alone_by_upgrades(db):
    Group.objects.get(name="Support").permissions.clear()
    seeding.add_shipped_rows()
    assert not Group.objects.get(name="Support").permissions.exists()


@pytest.mark.parametrize(
    ("path", "words"),
    [
        ("/admin/core/player/", "(core.view_player), which comes with the group Support"),
        ("/admin/emotion/eventrule/add/", "(emotion.add_eventrule), which comes with the group"),
        ("/admin/budget/", "(llm.view_costentry)"),
        ("/admin/no/such/page/", "nothing at this address"),
    ],
)
def test_a_refused_page_says_what_is_missing_and_leads_back(db, path, words):
    page = member_of("Reviewer").get(path, headers={"Referer": "http://testserver/admin/review/"})
    assert page.status_code in (403, 404)
    assert words in unescape(re.sub("<.*?>", "", page.text))
    assert 'href="http://testserver/admin/review/">Go back' in page.text
