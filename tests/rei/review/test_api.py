"""The review over HTTP and in the terminal, its job, and the villain chip."""

from datetime import timedelta
from io import StringIO

import pytest
import time_machine
from django.core.management import CommandError, call_command
from django.utils import timezone

from agl.core import jobs
from agl.core.models import Job
from rei.models import Hand, HandAnalysis, HandSeat
from rei.samples import samples
from rei.services import analysis
from tests.companion.talk import statements, unexpiring_caches
from tests.rei.hands.cardroom import printed_hand
from tests.rei.narration.builders import NARRATE, acted, context
from tests.rei.review.builders import (
    FOLDED_ACES,
    LOOSE_SHOVE_CALL,
    REI,
    REVIEW,
    STEAL,
    as_text,
    review,
    upload,
)

CASH = samples()["river-decision"].text


@pytest.fixture
def analysed(api, run_jobs):
    def get(**query):
        review(api)
        run_jobs()
        return review(api, **query)

    return get


def on_day(day, number):
    return CASH.replace("2025/03/14 21:05:00 ET", f"{day} UTC").replace("#1001", f"#{number}")


def test_results_and_statistics_come_at_once_and_leaks_with_the_job(api, run_jobs):
    upload(api, as_text(STEAL, FOLDED_ACES, FOLDED_ACES))
    first = review(api)
    assert first["analysis"] == {"status": "pending", "analysed": 0, "total": 3, "skipped": 0}
    assert [point["netBb"] for point in first["results"]["graph"]] == [0, 1.5, -1, -3.5]
    [button] = first["positions"]
    assert (button["position"], button["bbPer100"]) == ("BTN", -116.67)
    assert button["foldToThreeBet"] == {"share": 1, "count": 2, "sample": 2}
    assert button["continuationBet"] == {"share": None, "count": 0, "sample": 0}

    review(api)
    assert Job.objects.count() == 1
    run_jobs()
    done = review(api)
    assert (done["analysis"]["status"], done["results"]) == ("done", first["results"])
    assert (done["decisions"], done["questionable"], done["leaks"][0]["count"]) == (5, 2, 2)
    assert Job.objects.count() == 1


def test_leaks_are_ranked_by_cost_and_agree_with_each_hands_report(api, analysed):
    upload(api, as_text(FOLDED_ACES, FOLDED_ACES, LOOSE_SHOVE_CALL, STEAL))
    leaks = analysed()["leaks"]
    costs = [leak["costBb"] for leak in leaks]
    assert costs == sorted(costs, reverse=True)
    assert {"tight_fold", "overpriced_call"} <= {leak["kind"] for leak in leaks}
    for leak in leaks:
        assert leak["costBb"] == pytest.approx(sum(hand["costBb"] or 0 for hand in leak["hands"]))
        for hand in leak["hands"]:
            report = api.post(f"{REI}/hands/{hand['handId']}/report", {"hero": hand["hero"]})
            [told] = [each for each in report["decisions"] if each["step"] == hand["step"]]
            assert (told["grade"], told["verdict"]) == ("questionable", leak["kind"])
            assert told["cost"] == hand["costBb"]
    assert "弃" in str(review(api, locale="zh")["leaks"])


def test_totals_are_exact_for_each_currency(api):
    printed = [printed_hand(seed) for seed in range(40)]
    stored = upload(api, "\n\n".join(each.text for each in printed))
    own = [
        next(seat["net"] for seat in hand["players"] if seat["chair"] == hand["heroChair"])
        for hand in stored
        if hand["currency"] == "USD"
    ]
    [dollars] = [each for each in review(api)["results"]["totals"] if each["currency"] == "USD"]
    assert (dollars["hands"], dollars["net"]) == (len(own), round(sum(own), 2))


@pytest.mark.parametrize(
    ("period", "count"),
    [
        ({"from": "2025-03-02"}, 2),
        ({"to": "2025-03-02"}, 2),
        ({"from": "2025-03-02", "to": "2025-03-02"}, 1),
        ({"to": "2025-03-02T23:00:00Z"}, 1),
        ({"to": "2025-03-03T01:00:00 01:00"}, 2),
        ({"from": "2026-01-01", "to": ""}, 0),
    ],
)
def test_a_period_includes_both_of_its_days(api, analysed, period, count):
    days = ["2025/03/03 00:00:01", "2025/03/01 12:00:00", "2025/03/02 23:59:59"]
    upload(api, "\n\n".join(on_day(day, number) for number, day in enumerate(days)))
    answer = analysed(**period)
    assert answer["analysis"]["total"] == answer["statistics"]["hands"] == count
    assert answer["decisions"] == count * review(api)["decisions"] // 3


@pytest.mark.parametrize(
    ("period", "attr"),
    [
        ({"from": "03/02/2025"}, "from"),
        ({"to": "20250302"}, "to"),
        ({"to": "2025-02-30"}, "to"),
        ({"from": "0001-01-01T00:00:00+09:00"}, "from"),
        ({"from": "2025-03-02", "to": "2025-03-01"}, "to"),
    ],
)
def test_an_unclear_period_is_refused(api, period, attr):
    assert [error["attr"] for error in review(api, 400, **period)["errors"]] == [attr]


def test_an_unknown_player_has_an_empty_review(api):
    answer = review(api)
    assert (answer["analysis"]["status"], answer["statistics"]["hands"]) == ("done", 0)
    assert answer["leaks"] == answer["opponents"] == answer["positions"] == []


def test_a_hand_counts_once_and_an_example_only_when_it_is_really_played(api, analysed):
    upload(api, CASH, example="true")
    assert analysed()["analysis"]["total"] == 0
    for options in ({}, {}, {"example": "true"}):
        upload(api, CASH, **options)
        assert analysed()["statistics"]["hands"] == 1


def test_hands_with_no_hero_count_once_the_players_seat_is_named(api, analysed):
    text = as_text(STEAL, hero=False)
    upload(api, text)
    answer = analysed()
    assert (answer["analysis"]["skipped"], answer["statistics"]["hands"]) == (1, 0)

    assert upload(api, text, hero="b")[0]["heroChair"] == 1
    upload(api, text.replace('"C"', '"Ann"'))
    assert [row["position"] for row in analysed()["positions"]] == ["SB", "BB"]


def test_regulars_are_counted_by_name_and_unnamed_seats_are_nobody(api):
    upload(api, as_text(*[STEAL] * 7, *[FOLDED_ACES] * 3).replace('"C"', "null"))
    [regular] = review(api)["opponents"]
    assert (regular["name"], regular["hands"]) == ("B", 10)
    assert regular["threeBet"] == {"share": 0.3, "count": 3, "sample": 10}


def test_the_job_saves_each_part_and_never_looks_stalled(api, run_jobs, monkeypatch):
    monkeypatch.setattr(analysis, "PART_HANDS", 1)
    upload(api, as_text(*[STEAL] * (jobs.lifecycle.MAX_ATTEMPTS + 2)))
    review(api)
    with time_machine.travel(timezone.now() + timedelta(hours=1)):
        jobs.run(str(Job.objects.get().pk))
        assert jobs.oldest_job_age() < 60
    assert review(api)["analysis"]["analysed"] == 1
    run_jobs()
    assert (review(api)["analysis"]["status"], Job.objects.get().status) == ("done", "done")


def test_older_hands_gain_their_seats_and_a_new_policy_grades_again(api, analysed, monkeypatch):
    upload(api, as_text(STEAL, FOLDED_ACES))
    before = analysed()
    HandSeat.objects.all().delete()
    monkeypatch.setattr(analysis, "RULES_VERSION", 0)
    stale = review(api)
    assert (stale["analysis"]["analysed"], stale["leaks"]) == (0, [])
    assert analysed() == before


def test_a_hand_that_cannot_be_analysed_does_not_stop_the_rest(api, analysed):
    upload(api, as_text(STEAL, FOLDED_ACES))
    Hand.objects.filter(source_id="0").update(spec={})
    answer = analysed()
    assert (answer["analysis"]["status"], answer["questionable"]) == ("done", 1)


def test_a_player_who_is_erased_during_the_analysis_stays_erased(api, run_jobs, monkeypatch):
    upload(api, as_text(FOLDED_ACES))
    review(api)
    monkeypatch.setattr(analysis, "release_connection", lambda: api.delete("/api/v1/players/ann"))
    run_jobs()
    assert HandSeat.objects.count() == HandAnalysis.objects.count() == 0


def test_a_small_review_is_whole_at_the_first_request(transactional_db, api):
    upload(api, as_text(FOLDED_ACES))
    assert api.as_player("ann").get(REVIEW, {"waitMs": 10_000})["questionable"] == 1


def test_a_large_review_uses_more_of_a_tokens_rate_limit(api, settings, run_jobs, monkeypatch):
    monkeypatch.setattr("rei.api.reviews.HANDS_PER_REQUEST", 1)
    settings.AGL_PLAYER_REQUESTS_PER_MINUTE = 6
    upload(api, as_text(*[STEAL] * 4))
    token = api.as_player("ann")
    with time_machine.travel(timezone.now(), tick=False):
        review(token)
        review(token, 429)


def test_queries_do_not_grow_with_the_hands(api, analysed):
    def queries(*plays):
        upload(api, as_text(*plays))
        analysed()
        return statements(lambda: review(api))

    with unexpiring_caches():
        assert queries(FOLDED_ACES) == queries(*[FOLDED_ACES, STEAL] * 10) == {"SELECT": 9}


def test_the_villain_chip_counts_earlier_hands_and_no_later_ones(api):
    stored = upload(api, as_text(*[STEAL] * 15, *[FOLDED_ACES] * 10))

    def chip(hand):
        return api.get(f"{REI}/hands/{hand['id']}/steps/5", {"view": "villain"})

    assert chip(stored[15])["facts"]["villainSample"] == 16
    answer = chip(stored[20])
    assert answer["keyLine"] == "B plays 25% of hands and raises 25%, over 20 hands."
    assert answer["facts"]["villainRead"]["bets"] == 6


def test_the_live_villain_chip_knows_a_regular_of_this_player_only(api):
    upload(api, as_text(*[FOLDED_ACES] * 20))
    seats = [{"chair": 0, "name": "A"}, {"chair": 1, "name": "B"}]

    def sample(player_id):
        body = context(playerId=player_id, view="villain", seats=seats, event=acted(1, "BET", 100))
        return api.post(NARRATE, body)["facts"]["villainSample"]

    assert (sample("ann"), sample("bo")) == (21, 1)


def test_the_terminal_imports_analyses_and_prints_the_review(game, tmp_path):
    def run(*arguments):
        output = StringIO()
        call_command("rei", "review", *arguments, "--game", game.slug, stdout=output, stderr=output)
        return output.getvalue()

    path = tmp_path / "hands.json"
    path.write_text(as_text(*[STEAL] * 9, FOLDED_ACES, hero=False).replace('"B"', '"[red]B"'))
    printed = run("ann", str(path), "--hero", "A")
    for part in ("+11.0 bb in 10 hands", "BTN", "hand 9, step 9: As Ad", "[red]B", "█"):
        assert part in printed
    assert "no hands to review" in run("ann", "--to", "2001-01-01")
    with pytest.raises(CommandError, match="no player “bo”"):
        run("bo")
    with pytest.raises(CommandError, match="from: Give a day as"):
        run("ann", "--from", "yesterday")
