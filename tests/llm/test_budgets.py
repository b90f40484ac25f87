import io
import sys
from datetime import timedelta

import pytest
import time_machine
from django.core.management import CommandError, call_command
from django.utils import timezone

from agl.core import caching, jobs
from agl.core.models import Game, Job
from agl.llm import alerts, budgets, gateway, reports
from agl.llm.models import Budget, BudgetDay, CostEntry, Reservation
from tests.support.api import at_once
from tests.support.claude import Reply

# A call reserves about $0.00035, and with this usage costs $0.0002.
DEAR = Reply(input_tokens=1000, output_tokens=200)


def set_budget(usd, *options):
    arguments = ["--game", "arena", "--feature", "emotion", "--usd", usd, *options]
    call_command("budget", "set", *arguments, stdout=io.StringIO())


def test_spending_stops_at_the_limit_and_stats_agree_with_the_ledger(ask, api, claude):
    claude.default = DEAR
    set_budget("0.001")
    reasons = [ask(force_ml=True).fallback_reason for _ in range(6)]
    assert reasons == ["", "", "", "", "budget", "budget"]
    assert sum(entry.cost for entry in CostEntry.objects.all()) == 800_000
    expected = {"total_cost": 0.0008, "budget_remaining": 0.0002, "ml_requests": 4}
    assert api.get("/stats")["cost"].items() >= expected.items()
    set_budget("1")
    assert ask().method == "ml"


def test_concurrent_reservations_never_pass_the_limit(transactional_db, game):
    set_budget("0.000000010")

    def reserve(_):
        call = Reservation(game=game, feature="emotion", date=game.today(), amount=3)
        call.input_price, call.output_price, call.expires_at = 1, 1, timezone.now()
        return budgets.reserve(call)

    assert sum(at_once(reserve, range(16))) == 3
    assert BudgetDay.objects.get().reserved == 9


@pytest.mark.parametrize("limits", [["0.001"], ["5", "--player-usd", "0.001"]])
def test_a_burst_is_not_refused_for_money_that_is_only_reserved(
    transactional_db, api, claude, limits
):
    claude.default = Reply(delay=0.05)
    set_budget(*limits)
    events = [{"type": f"game.novel{n}", "player_id": "a"} for n in range(6)]
    answers = api.post("/api/v1/emotion/batch", {"events": events, "wait_ms": 10_000})["results"]
    assert [answer["method"] for answer in answers] == ["ml"] * 6


def test_a_question_from_before_a_long_outage_is_not_paid_for(api, claude, run_jobs):
    api.post("/api/v1/emotion/analyze", {"type": "game.ace"})
    with time_machine.travel(timezone.now() + timedelta(hours=2)):
        run_jobs()
    assert (Job.objects.get().failure, claude.requests) == ("provider", [])


def test_one_player_cannot_spend_past_their_cap(ask, claude):
    claude.default = DEAR
    set_budget("5", "--player-usd", "0.0005")
    assert [ask(player_id=name).fallback_reason for name in "aab"] == ["", "budget", ""]


def test_the_cap_holds_for_jobs_that_were_queued_together(api, claude, run_jobs):
    claude.default = DEAR
    set_budget("5", "--player-usd", "0.0005")
    events = [{"type": f"game.novel{n}", "player_id": "a"} for n in range(3)]
    api.post("/api/v1/emotion/batch", {"events": events})
    run_jobs()
    assert len(claude.requests) == 1
    assert BudgetDay.objects.get().reserved == 0


def test_a_budget_exhausted_at_2359_in_tokyo_works_at_0001(ask, game, claude):
    game.time_zone = "Asia/Tokyo"
    game.save()
    claude.default = DEAR
    set_budget("0.0005")
    with time_machine.travel("2026-03-01 23:59+09:00", tick=False) as clock:
        assert [ask().fallback_reason for _ in range(2)] == ["", "budget"]
        clock.move_to("2026-03-02 00:01+09:00")
        assert ask().method == "ml"


def test_a_dead_workers_reservation_becomes_spend_and_its_job_goes_on(
    api, claude, run_jobs, monkeypatch
):
    api.post("/api/v1/emotion/analyze", {"type": "game.ace"})
    with monkeypatch.context() as patch:
        patch.setattr(gateway, "call", lambda *args, **kwargs: sys.exit())
        with pytest.raises(SystemExit):
            jobs.run(str(Job.objects.get().pk))
    held = Reservation.objects.get().amount
    with time_machine.travel(timezone.now() + timedelta(seconds=21)):
        budgets.settle_abandoned()
        run_jobs()
    assert list(CostEntry.objects.order_by("pk").values_list("outcome", "cost")) == [
        ("lost", held),
        ("ok", 45_000),
    ]
    call_command("audit", stdout=io.StringIO())


def test_admins_are_warned_once_a_day_at_80_and_100_percent(
    ask, claude, settings, mailoutbox, admin_client
):
    settings.ADMINS = [("", "ops@example.com")]
    claude.default = DEAR
    set_budget("0.002")

    def after(calls):
        for _ in range(calls):
            ask()
            alerts.send_due_warnings()
        return [mail.subject.rpartition(" ")[2] for mail in mailoutbox]

    assert after(7) == []
    assert after(1) == ["80%"]
    assert "has passed 80%" in admin_client.get("/admin/budget/").text
    assert after(5) == ["80%", "100%"]
    assert "has reached 100%" in admin_client.get("/admin/").text
    with time_machine.travel(timezone.now() + timedelta(days=1)):
        assert after(12) == ["80%", "100%"] * 2


def test_the_last_warning_waits_for_the_money_to_run_out_and_returns_after_a_raise(
    ask, settings, mailoutbox
):
    settings.ADMINS = [("", "ops@example.com")]

    def warnings_after(calls, **fields):
        for _ in range(calls):
            reason = ask(**fields).fallback_reason
            alerts.send_due_warnings()
        return reason, sum(mail.subject.endswith("100%") for mail in mailoutbox)

    set_budget("0.0007")
    assert warnings_after(3) == ("", 0)
    long_event = {"text": "長" * 500, "data": {f"field{n}": "長" * 30 for n in range(20)}}
    assert warnings_after(2, **long_event) == ("budget", 0)
    assert warnings_after(8) == ("budget", 1)
    set_budget("0.0009")
    assert warnings_after(8) == ("budget", 2)


@pytest.mark.parametrize("zone", ["Pacific/Kiritimati", "Pacific/Pago_Pago"])
def test_changing_the_time_zone_gives_no_fresh_budget(ask, api, game, claude, zone):
    claude.default = DEAR
    set_budget("0.0005")
    # It is already 3 March in Kiritimati, and still 1 March in Pago Pago.
    with time_machine.travel("2026-03-02 10:30+00:00") as clock:
        assert [ask().fallback_reason for _ in range(2)] == ["", "budget"]
        Game.objects.update(time_zone=zone)
        caching.clear_all()
        assert ask().fallback_reason == "budget"
        assert api.get("/stats")["cost"]["budget_remaining"] == 0.0003
        assert reports.statuses_today(None)[0].day.spent == 200_000
        clock.move_to("2026-03-03 11:30+00:00")
        assert ask().method == "ml"


def test_a_new_games_players_each_get_a_share_of_the_budget(ask, game, claude):
    claude.default = DEAR
    set_budget("0.0012")
    assert [ask(player_id=name).fallback_reason for name in "aaab"] == ["", "", "budget", ""]
    Game.objects.update(player_share=None)
    caching.clear_all()
    assert ask(player_id="a").method == "ml"


def test_the_report_says_why_answers_stayed_local(ask, claude, admin_client):
    claude.queue(Reply(status=404), "not JSON")
    ask(), ask()
    set_budget("5", "--player-usd", "0")
    ask(player_id="a")
    set_budget("0")
    ask(), ask()
    assert dict(admin_client.get("/admin/budget/").context["local_reasons"]) == {
        "The day's budget could not cover the call": [2, 0, 0],
        "The player had spent their share of the budget": [1, 0, 0],
        "The service failed, or the job was not run in time": [1, 0, 0],
        "The model's reply could not be used": [1, 0, 0],
    }


def test_the_audit_finds_a_balance_that_differs_from_its_ledger(ask):
    ask()
    BudgetDay.objects.update(spent=1)
    out = io.StringIO()
    with pytest.raises(CommandError, match="1 fault"):
        call_command("audit", stdout=out)
    assert "$0.000045000" in out.getvalue()


@pytest.mark.parametrize("amount", ["-1", "five", "NaN", "1e30"])
def test_a_bad_amount_is_refused(game, amount):
    with pytest.raises(CommandError, match="not an amount"):
        set_budget(amount)


def test_staff_edit_budgets_in_dollars(admin_client, game):
    fields = {"game": game.pk, "feature": "rei", "daily_limit": "2.50", "player_limit": ""}
    admin_client.post("/admin/llm/budget/add/", fields)
    budget = Budget.objects.get()
    assert (budget.daily_limit, budget.player_limit) == (2_500_000_000, None)
    assert 'value="2.5"' in admin_client.get(f"/admin/llm/budget/{budget.pk}/change/").text
