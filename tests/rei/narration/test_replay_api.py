"""Steps, branches and reports of a stored hand, and the terminal replay."""

import json
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from rei.models import Narration
from rei.samples import samples
from tests.rei.hands.builders import hand_json

HAND = hand_json(
    [(5000, "Ah Kh"), (5000, "Qs Qd")],
    "0 raise 300, 1 call / 1 bet 300, 0 call / 1 bet 1200, 0 fold",
    "9h 4h 2c 7d Jh",
)
FLOP_PROMPT, FLOP_CALL, TURN_FOLD = 9, 10, 15


@pytest.fixture
def url(api):
    return f"/api/v1/rei/hands/{api.post('/api/v1/rei/hands', HAND)['hands'][0]['id']}"


@pytest.fixture
def branch(api, url):
    def post(action, *following, step=FLOP_CALL, status=200, **more):
        body = {"hero": 0, "step": step, "action": action, "actions": following, **more}
        return api.post(f"{url}/branches", body, status)

    return post


def test_a_step_says_what_happened_and_why_it_matters(api, url):
    answer = api.get(f"{url}/steps/{FLOP_PROMPT}", {"hero": 0})
    assert (answer["facts"]["potOdds"], answer["facts"]["outs"]) == (0.25, 9)
    figures = ("300", "25%", f"{answer['facts']['rangeEquity']:.0%}")
    assert all(figure in answer["keyLine"] for figure in figures)
    assert answer["recommendation"]["reason"].startswith(answer["details"][0])
    assert Narration.objects.get(pk=answer["id"]).step == FLOP_PROMPT


def test_seeking_is_stable_and_never_throttled(api, url):
    def seek(steps):
        query = {"hero": 0, "playerId": "ann", "locale": "zh"}
        return {step: api.get(f"{url}/steps/{step}", query) | {"id": None} for step in steps}

    forward = seek(range(19))
    assert seek(reversed(range(19))) == forward
    assert all(answer["speak"] for answer in forward.values())


def test_a_step_beyond_the_hand_says_where_it_ends(api, url):
    assert "0 to 18" in api.get(f"{url}/steps/19", status=404)["errors"][0]["detail"]


def test_another_game_and_another_player_see_nothing(api, other_api, url):
    for stranger in (other_api, api.as_player("bob")):
        stranger.get(f"{url}/steps/0", status=404)
        stranger.post(f"{url}/report", status=404)
        stranger.post(f"{url}/branches", {"step": 3, "action": {"type": "FOLD"}}, status=404)


def test_a_branch_compares_price_stack_and_pot_with_the_real_line(branch):
    answer = branch({"type": "raise", "amountTo": 1000})
    assert answer["label"] == "IF: you raise to 1,000"
    assert answer["keyLine"].startswith(answer["label"])
    assert [answer["real"][name] for name in ("price", "stack", "pot")] == [0.25, 4400, 1200]
    assert [answer["branch"][name] for name in ("stack", "pot")] == [3700, 1900]
    assert answer["branch"]["priceOffered"] == round(700 / 2600, 4)
    assert answer["tape"]["events"][-1]["type"] == "actionPrompt"


def test_a_branch_goes_only_as_far_as_the_caller_takes_it(branch):
    raised = {"type": "RAISE", "amountTo": 1000}
    called = branch(raised, {"type": "CALL"}, step=FLOP_PROMPT)
    assert called["tape"]["events"][-1]["actionType"] == "CALL"
    assert not any(f'"{card}"' in json.dumps(called) for card in ("7d", "Qs", "Jh"))
    folded = branch(raised, {"type": "FOLD"})
    assert (folded["depth"], folded["steps"][-1]["facts"]["net"]) == (2, 600)


def test_a_branch_never_deals_a_card_that_the_real_hand_did_not(branch):
    refused = branch({"type": "CALL"}, {"type": "CHECK"}, step=TURN_FOLD, status=400)
    assert (refused["errors"][0]["attr"], refused["errors"][0]["code"]) == (
        "actions.0",
        "no_action_expected",
    )


def test_a_branch_says_why_it_stops(branch):
    raised = {"type": "RAISE", "amountTo": 1000}
    stops = {
        "to_act": branch(raised),
        "next_card": branch(raised, {"type": "CALL"}),
        "no_card": branch({"type": "CALL"}, step=TURN_FOLD),
        "showdown": branch({"type": "ALLIN"}, {"type": "CALL"}),
        "hand_over": branch(raised, {"type": "FOLD"}),
    }
    assert [answer["stop"] for answer in stops.values()] == list(stops)
    for stop in ("no_card", "showdown"):
        assert any("It stops here" in line for line in stops[stop]["details"])


def test_a_branch_deals_the_real_next_card_when_asked_and_has_chips(api, url, branch):
    dealt = branch({"type": "CALL"}, deal=True)
    assert (dealt["stop"], dealt["tape"]["events"][-1]["state"]["phase"]) == ("to_act", "TURN")
    body = {"hero": 0, "step": FLOP_CALL, "action": {"type": "RAISE", "amountTo": 1000}}
    chip = api.post(f"{url}/branches/steps", body | {"view": "risk", "at": FLOP_CALL})
    assert (chip["view"], chip["step"], chip["facts"]["pot"]) == ("risk", FLOP_CALL, 1900)
    api.post(f"{url}/branches/steps", body | {"at": 99}, status=404)


def test_an_illegal_branch_is_refused_with_what_was_legal(branch):
    [error] = branch({"type": "RAISE", "amountTo": 400}, status=400)["errors"]
    assert (error["attr"], error["code"]) == ("action", "illegal_action")
    assert "600" in error["detail"]
    assert branch({"type": "FOLD"}, step=0, status=400)["errors"][0]["code"] == "not_an_action"


def test_an_opponents_action_can_be_replaced_too(branch):
    assert branch({"type": "CHECK"}, step=8, locale="zh")["label"] == "IF: B 在这里选择过牌"


def test_a_public_branch_shows_no_hole_cards(branch):
    answer = json.dumps(branch({"type": "FOLD"}, public=True), ensure_ascii=False)
    assert not any(word in answer for word in ("Ah", "A♥", "outs", "equity"))


def test_the_report_reviews_each_street_and_decision(api, url):
    report = api.post(f"{url}/report", {"hero": 0})
    assert [(each["street"], each["pot"]) for each in report["streets"]] == [
        ("PREFLOP", 150),
        ("FLOP", 600),
        ("TURN", 1200),
    ]
    verdicts = [(each["step"], each["verdict"]) for each in report["decisions"]]
    assert verdicts[:2] == [(3, "value_bet"), (FLOP_CALL, "implied_call")]
    for decision in report["decisions"]:
        prompt = api.get(f"{url}/steps/{decision['step'] - 1}", {"hero": 0})
        assert decision["recommendation"] == prompt["recommendation"]
        assert decision["facts"] == prompt["facts"]
    assert report["keyStep"] == TURN_FOLD
    assert "turn fold" in report["keyLine"]


def replayed(path, *options):
    output = StringIO()
    call_command("rei", "replay", str(path), *options, stdout=output, stderr=output)
    return output.getvalue()


@pytest.mark.parametrize("slug", samples())
def test_the_command_narrates_every_sample(tmp_path, slug):
    path = tmp_path / "hand"
    path.write_text(samples()[slug].text, encoding="utf-16")
    assert "底池" in replayed(path, "--locale", "zh")


def test_the_command_takes_a_hero_by_name_and_names_what_is_wrong(tmp_path):
    path = tmp_path / "hand.json"
    path.write_text(json.dumps(HAND))
    output = replayed(path, "--hero", "b")
    assert "Q♠ Q♦" in output
    assert "A♥" not in output
    for arguments, cause in [
        ([path, "--hero", "Zed"], r"A \(0\), B \(1\)"),
        ([path, "--hand", "2"], "no playable hand number 2"),
        ([tmp_path / "missing"], "Cannot read"),
    ]:
        with pytest.raises(CommandError, match=cause):
            replayed(*arguments)
