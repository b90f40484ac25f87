import json
import re
from datetime import timedelta

import pytest
import time_machine
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from django.utils import timezone

from agl.core import retention
from rei.models import Hand
from rei.samples import samples
from rei.services import hands
from tests.rei.hands.builders import hand_json
from tests.rei.hands.cardroom import printed_file
from tests.support.api import Api, at_once

HANDS = "/api/v1/rei/hands"
CASH = samples()["river-decision"].text
TOURNAMENT = samples()["side-pot"].text


def spec(streets="0 raise 300, 1 call / 1 check, 0 bet 200, 1 fold", **more):
    body = hand_json([(1000, ["as", "10D"]), (1000, "7h7s")], streets, "Ah 7c 2d", **more)
    body["seats"][0]["isHero"] = True
    return body


def upload(api, *contents, status=200, **fields):
    files = [
        SimpleUploadedFile(f"{place}.txt", text.encode() if isinstance(text, str) else text)
        for place, text in enumerate(contents)
    ]
    response = api.client.post(HANDS, {"file": files, **fields})
    assert response.status_code == status, response.content
    return response.json()


def tape_path(answer):
    return f"{HANDS}/{answer['hands'][0]['id']}/tape"


def fault(answer):
    [error] = answer["errors"]
    return error["attr"], error["code"]


def test_a_hand_spec_is_stored_and_summed_up(api):
    answer = api.post(HANDS, spec(sourceId=77))
    [hand] = answer["hands"]
    assert (hand["sourceId"], hand["totalPot"], answer["rejected"]) == ("77", 600, [])
    assert hand["players"] == [
        {"chair": 0, "name": "A", "net": 300},
        {"chair": 1, "name": "B", "net": -300},
    ]
    assert api.get(f"{HANDS}/{hand['id']}") == hand


def test_a_hand_that_stops_part_way_has_no_nets(api):
    answer = api.post(HANDS, spec("0 raise 300"))
    assert [player["net"] for player in answer["hands"][0]["players"]] == [None, None]
    assert api.get(tape_path(answer))["complete"] is False


def test_the_tape_is_numbered_from_zero_and_carries_the_table(api):
    answer = api.post(HANDS, spec())
    tape = api.get(tape_path(answer))
    events = tape["events"]
    assert (tape["tapeVersion"], tape["heroChair"]) == (1, 0)
    assert [event["seq"] for event in events] == list(range(answer["hands"][0]["steps"]))
    assert [event["type"] for event in events[-3:]] == ["potUpdate", "winByFold", "handEnd"]
    legal = {"check": False, "call": 50, "minRaiseTo": 200, "maxRaiseTo": 1000, "allIn": True}
    assert events[2]["state"]["legal"] == legal


@pytest.mark.parametrize(("hero", "seen"), [("", ["Td"]), (1, ["7h"]), ("none", [])])
def test_a_tape_holds_only_the_viewers_cards(api, hero, seen):
    tape = json.dumps(api.get(tape_path(api.post(HANDS, spec())), {"hero": hero}))
    assert [card for card in ("Td", "7h") if f'"{card}"' in tape] == seen


def test_nobody_can_watch_from_an_empty_chair(api):
    answer = api.get(tape_path(api.post(HANDS, spec())), {"hero": 4}, status=400)
    assert fault(answer) == ("hero", "invalid_chair")


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (spec("0 call, 0 check"), ("actions.1", "out_of_turn")),
        (spec(variant="PLO"), ("variant", "unsupported_variant")),
        (spec() | {"board": {"flop": ["Ah", "7c", "1x"]}}, ("board.flop", "invalid_cards")),
        (spec() | {"board": {"turn": "Ah"}}, ("board", "invalid_cards")),
        (spec(table={"sb": 0.005}), ("table.sb", "invalid_amount")),
    ],
)
def test_a_spec_that_cannot_be_played_is_a_400_that_names_the_part(api, body, expected):
    assert fault(api.post(HANDS, body, status=400)) == expected
    assert not Hand.objects.exists()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_a_windows_file_keeps_its_names_and_cents(api, encoding):
    text = CASH.replace("$", "€").replace("Vector", "Zoë").replace("\n", "\r\n")
    [hand] = upload(api, text.encode(encoding))["hands"]
    assert (hand["totalPot"], hand["players"][5]) == (97.5, {"chair": 5, "name": "Zoë", "net": 46})


@pytest.mark.parametrize(
    ("name", "encoding", "options"),
    [
        ("田中", "cp932", {}),
        ("Иван", "cp1251", {}),
        ("张伟", "gbk", {}),
        ("山田太郎", "cp932", {"encoding": "Shift_JIS"}),
        ("김철수", "cp949", {"encoding": "cp949"}),
    ],
)
def test_names_survive_a_code_page_that_is_detected_or_given(api, name, encoding, options):
    [hand] = upload(api, CASH.replace("Vector", name).encode(encoding), **options)["hands"]
    assert hand["players"][5]["name"] == name


def test_an_unknown_or_wrong_encoding_is_named(api):
    assert fault(upload(api, CASH, encoding="klingon", status=400))[0] == "encoding"
    answer = upload(api, CASH.encode("utf-16"), encoding="utf-8", status=400)
    assert "cannot be read as utf-8" in answer["errors"][0]["detail"]


def test_a_bad_hand_is_rejected_while_the_rest_import(api):
    answer = upload(api, CASH.replace("pot $97.50", "pot $90") + TOURNAMENT)
    assert [hand["sourceId"] for hand in answer["hands"]] == ["1002"]
    assert [(row["sourceId"], row["code"]) for row in answer["rejected"]] == [
        ("1001", "pot_mismatch")
    ]


def test_importing_twice_adds_nothing(api):
    first = upload(api, CASH + TOURNAMENT)
    assert upload(api, (CASH + TOURNAMENT).encode("utf-16")) == first
    assert Hand.objects.count() == 2


def test_imports_at_the_same_moment_store_each_hand_once(transactional_db, api):
    text = printed_file(10)
    answers = at_once(lambda _: upload(Api(api.key), text), range(4))
    assert all(answer == answers[0] for answer in answers)
    assert Hand.objects.count() == 10


def test_queries_do_not_grow_with_the_hands(api, django_assert_max_num_queries):
    with django_assert_max_num_queries(8):
        assert len(upload(api, printed_file(40))["hands"]) == 40


@pytest.mark.parametrize("content", [b"", b"a shopping list", b"PK\x03\x04\0\0\x08\0" + b"x" * 99])
def test_a_file_that_is_no_hand_history_is_a_400(api, content):
    assert fault(upload(api, content, status=400)) == ("file", "unknown_format")


def test_among_several_files_a_stray_one_is_only_a_rejected_row(api):
    answer = upload(api, "notes", CASH)
    assert (len(answer["hands"]), answer["rejected"][0]["sourceId"]) == (1, "0.txt")


def test_an_upload_needs_a_file(api):
    assert fault(upload(api, status=400, playerId="ann")) == ("file", "required")


def test_an_upload_over_the_limit_is_told_the_limit(api):
    assert "10 MB" in upload(api, b"x" * 11 * 2**20, status=413)["errors"][0]["detail"]


def test_hands_beyond_the_count_limit_are_reported(api, monkeypatch):
    monkeypatch.setattr(hands, "MAX_HANDS", 1)
    answer = upload(api, CASH + TOURNAMENT)
    assert (len(answer["hands"]), answer["rejected"][0]["code"]) == (1, "too_many_hands")


def test_a_hand_is_hidden_from_other_games_and_other_players(api, other_api):
    ann = api.as_player("ann")
    path = tape_path(upload(ann, CASH))
    assert ann.get(path) == api.get(path)
    for stranger in (other_api, other_api.as_player("ann"), api.as_player("bob")):
        stranger.get(path, status=404)
        stranger.get(path.removesuffix("/tape"), status=404)
        assert stranger.get(HANDS)["results"] == []


def test_a_token_cannot_import_or_list_for_another_player(api):
    ann = api.as_player("ann")
    upload(ann, CASH, playerId="bob", status=403)
    ann.post(HANDS, spec(playerId="bob"), status=403)
    ann.get(HANDS, {"playerId": "bob"}, status=403)


def test_a_player_never_sees_the_cards_that_the_server_stored_for_opponents(api):
    ann = api.as_player("ann")
    path = tape_path(api.post(HANDS, spec(playerId="ann")))
    assert ann.get(path, {"hero": 1}, status=403)["errors"][0]["code"] == "wrong_seat"
    assert '"7h"' not in json.dumps([ann.get(path), ann.get("/api/v1/players/ann/export")])
    assert api.get(path, {"hero": 1})["heroChair"] == 1


def test_a_player_can_watch_their_own_upload_from_any_seat(api):
    ann = api.as_player("ann")
    assert ann.get(tape_path(upload(ann, CASH)), {"hero": 5})["heroChair"] == 5


def test_a_players_hands_are_listed_newest_first_in_pages(api):
    upload(api, CASH + TOURNAMENT, playerId="ann")
    upload(api, CASH, playerId="bob")
    first = api.get(HANDS, {"playerId": "ann", "limit": 1})
    second = api.get(first["next"])
    assert [page["results"][0]["sourceId"] for page in (first, second)] == ["1002", "1001"]
    assert second["next"] is None


def test_hands_are_exported_and_erased_with_their_player(api):
    [hand] = upload(api, CASH, playerId="ann")["hands"]
    [exported] = api.get("/api/v1/players/ann/export")["rei"]["hands"]
    assert api.post(HANDS, exported["spec"])["hands"][0]["players"] == hand["players"]
    api.delete("/api/v1/players/ann")
    api.get(f"{HANDS}/{hand['id']}", status=404)


def test_staff_can_browse_every_kind_of_hand_and_names_stay_text(api, admin_client):
    upload(api, *(sample.text.replace("Hero", "<i>Hero") for sample in samples().values()))
    api.post(
        HANDS,
        spec("0 call") | {"seats": [{"chair": c, "name": "<i>Hero", "stack": 500} for c in (0, 1)]},
    )
    listing = admin_client.get(reverse("admin:rei_hand_changelist"), {"q": "1002"})
    assert listing.context["cl"].result_count == 1
    for hand in Hand.objects.all():
        page = admin_client.get(reverse("admin:rei_hand_change", args=[hand.pk])).text
        assert "&lt;i&gt;Hero" in page
        assert "<i>Hero" not in page


def test_staff_get_from_a_hand_to_its_narrations(api, admin_client):
    told, other = upload(api, CASH + samples()["side-pot"].text)["hands"]
    for hand, step in [(told, 1), (told, 2), (other, 3)]:
        api.get(f"/api/v1/rei/hands/{hand['id']}/steps/{step}")
    page = admin_client.get(f"/admin/rei/hand/{told['id']}/change/").text
    [link] = re.findall(r'href="([^"]+)">What REI said about this hand \(2\)', page)
    listed = admin_client.get(link).context["cl"].result_list
    assert sorted(narration.step for narration in listed) == [1, 2]


def test_retention_prunes_hands_that_nobody_has_imported_or_replayed_lately(api, game):
    def stored(name, **more):
        return api.post(HANDS, spec(source_id=name, **more))["hands"][0]["id"]

    game.retention_days = 7
    game.save()
    stored("the game's")
    stored("a player's", playerId="ann")
    studied = stored("studied")
    with time_machine.travel(timezone.now() + timedelta(days=8)):
        api.get(f"{HANDS}/{studied}/steps/0")
        stored("new")
        retention.prune()
    assert {hand.source_id for hand in Hand.objects.all()} == {"studied", "new"}
