from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from agl.core.models import Job
from rei.domain.online.billing import period_end
from rei.models import Account, OnlineAnswer, Plan
from rei.services import credits
from tests.rei.online.builders import Table, reply
from tests.support.claude import Reply


def ledger(table):
    entries = table.api.get(f"{table.home}/credits/entries")["results"]
    return [(entry["reason"], entry["amount"]) for entry in reversed(entries)]


def end_the_period():
    Account.objects.update(period_end=timezone.now())


def test_a_period_ends_on_its_anniversary_even_after_a_short_month():
    def day(month, day):
        return datetime(2027, month, day, tzinfo=UTC)

    assert period_end(day(1, 31), day(1, 31)) == day(2, 28)
    assert period_end(day(1, 31), day(2, 28)) == day(3, 31)
    assert period_end(day(1, 31), day(12, 31)) == day(1, 31).replace(year=2028)


def test_monthly_credits_are_granted_once_a_period(table):
    table.subscribe()
    table.api.delete(f"{table.home}/subscription")
    table.subscribe()
    assert ledger(table) == [("grant", 500)]
    end_the_period()
    assert (table.balance, table.balance) == (500, 500)
    assert ledger(table) == [("grant", 500), ("expiry", -500), ("grant", 500)]


def test_a_larger_plan_grants_only_the_difference(table):
    Plan.objects.create(slug="pro", name="Pro", monthly_credits=800)
    table.subscribe("pro").subscribe("standard").subscribe("PRO")
    assert ledger(table) == [("grant", 500), ("grant", 300)]


def test_cancelling_ends_online_and_keeps_purchased_credits(table, claude):
    table.buy(40)
    table.api.delete(f"{table.home}/subscription")
    assert table.step()["downgradeReason"] == "no_subscription"
    end_the_period()
    subscription = table.api.get(f"{table.home}/subscription")
    assert (subscription["active"], subscription["balance"]) == (False, 40)


def test_a_plan_must_be_one_that_the_game_offers(table, other_api, game):
    Plan.objects.create(slug="house", name="House", game=game)
    table.subscribe("house")
    [error] = other_api.put(f"{table.home}/subscription", {"plan": "house"}, status=400)["errors"]
    assert (error["attr"], error["code"]) == ("plan", "no_such_plan")
    assert error["detail"].endswith("standard.")


def test_a_purchase_counts_once_for_each_reference(table):
    first = table.buy(40)
    assert table.buy(40) == table.buy(999) == first
    assert table.buy(10, "order-2")["balance"] == table.balance == 550


@pytest.mark.parametrize("amount", [0, -5, 1.5, True, "many", 10**12])
def test_a_purchase_is_a_positive_whole_number(table, amount):
    body = {"amount": amount, "reference": "order"}
    assert table.api.post(f"{table.home}/credits", body, 400)["errors"][0]["attr"] == "amount"


def test_a_token_reads_its_own_account_and_changes_only_its_preferences(api, other_api, table):
    token, home = api.as_player("ana"), table.home
    token.post(f"{home}/credits", {"amount": 5, "reference": "free"}, status=403)
    token.put(f"{home}/subscription", {"plan": "standard"}, status=403)
    token.delete(f"{home}/subscription", status=403)
    assert token.put(f"{home}/preferences", {"style": "Direct"})["style"] == "direct"
    for route in ("credits", "credits/entries", "subscription", "preferences"):
        token.get(f"{home}/{route}")
        api.as_player("bo").get(f"{home}/{route}", status=403)
    assert other_api.get(f"{home}/credits")["balance"] == 0
    assert other_api.get(f"{home}/credits/entries")["results"] == []


def test_each_kind_of_answer_has_its_price(table, plan, deliver):
    plan(free_key_lines=1)
    bet = {"type": "raise", "amountTo": 1000}
    asked = [
        *(table.step(1), table.step(2), table.step(view="why"), table.report()),
        *(table.branch(bet), table.branch(bet, {"type": "call"})),
    ]
    assert [deliver(each)["credits"]["charged"] for each in asked] == [0, 1, 2, 20, 8, 10]
    assert table.balance == 459


def test_an_answer_is_paid_for_on_delivery_and_once_for_a_step_and_view(
    table, claude, run_jobs, deliver
):
    first, again = table.step(view="why"), table.step(view="why")
    run_jobs()
    assert table.balance == 500
    assert table.poll(first) == table.poll(first)
    assert table.poll(again)["credits"] == {"charged": 0, "balance": 498}
    assert table.step(view="why")["tier"] == "online"
    claude.default = Reply(reply("信号已锁定。"))
    assert deliver(table.step(view="why", locale="zh"))["tier"] == "online"
    assert (table.balance, len(claude.requests)) == (498, 2)


def test_a_paid_answer_outlasts_the_cache_and_the_balance(table, plan, claude, deliver):
    plan(chip_price=500)
    deliver(table.step(view="why"))
    Job.objects.all().delete()
    assert table.step(view="why")["tier"] == "online"
    assert table.step(view="risk")["downgradeReason"] == "no_credits"


def test_monthly_credits_are_spent_before_purchased_ones(table, plan, deliver):
    plan(report_price=510)
    table.buy(40)
    deliver(table.report())
    balance = table.api.get(f"{table.home}/credits")
    assert balance == {"balance": 30, "monthly": 0, "purchased": 30}


def test_an_answer_on_its_way_holds_its_price_until_it_fails_or_is_abandoned(
    table, plan, claude, run_jobs
):
    plan(chip_price=300)
    claude.queue(reply("A guaranteed win."))
    table.step(view="why")
    assert table.step(view="risk")["downgradeReason"] == "no_credits"
    run_jobs()
    abandoned = table.step(view="risk")
    run_jobs()
    assert table.step(view="next")["downgradeReason"] == "no_credits"

    earlier = timezone.now() - timedelta(minutes=1)
    Job.objects.update(finished_at=earlier)
    OnlineAnswer.objects.update(created_at=earlier)
    wanted = table.step(view="next")
    run_jobs()
    assert table.poll(wanted)["tier"] == "online"
    assert table.poll(abandoned)["downgradeReason"] == "no_credits"
    assert table.balance == 200


def test_new_answers_are_limited_each_minute_and_repeats_are_not(api, table, plan, deliver):
    plan(answers_per_minute=2)
    deliver(table.step(1))
    deliver(table.step(2))
    assert table.step(3)["downgradeReason"] == "rate_limit"
    assert table.step(1)["tier"] == Table(api, "bo").subscribe().step(1)["tier"] == "online"


def test_changing_preferences_cannot_rewrite_a_paid_report_for_ever(table, claude, run_jobs):
    for number in range(8):
        table.api.put(f"{table.home}/preferences", {"goals": f"Goal {number}"})
        report = table.report()
    run_jobs()
    assert (report["downgradeReason"], len(claude.requests)) == ("rate_limit", 6)


def test_the_audit_finds_a_balance_that_left_its_ledger(table, deliver):
    table.buy(40)
    deliver(table.report())
    assert list(credits.audit()) == []
    Account.objects.update(purchased=41)
    [finding] = credits.audit()
    assert "41 purchased" in finding


def test_erasing_a_player_keeps_only_what_was_spent_each_day(api, game, table, deliver):
    table.buy(40)
    deliver(table.report())
    exported = api.get("/api/v1/players/ana/export")["rei"]
    assert (exported["credits"]["balance"], exported["subscription"]["plan"]) == (520, "standard")
    assert exported["online_answers"][0]["charged"] == 20

    api.delete("/api/v1/players/ana")

    today = game.today()
    assert credits.spent_by_day(today, today) == credits.spent_by_day(today, today, [game])
    assert credits.spent_by_day(today, today) == {today: 20}
    assert list(game.credit_entries.values_list("player", "reference")) == [(None, "")]
    assert (table.balance, OnlineAnswer.objects.count()) == (0, 0)
