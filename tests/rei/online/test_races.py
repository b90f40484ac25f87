"""With real transactions and background jobs. Only Postgres can show most of these faults."""

import pytest

from agl.core import jobs
from agl.core.models import Job
from rei.services import credits
from tests.rei.online.builders import Table, reply
from tests.support.api import Api, at_once
from tests.support.claude import Reply

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture(autouse=True)
def _let_jobs_end(claude, plan):
    yield
    claude.release()
    jobs.wait(list(Job.objects.values_list("pk", flat=True)), 10_000)


def tables(api, count):
    """One player, on connections of their own."""
    return [Table(Api(api.key)) for _ in range(count)]


def test_waiting_gives_the_online_line_and_a_slow_model_gives_lite(table, claude):
    assert table.step(view="why", waitMs=10_000)["credits"] == {"charged": 2, "balance": 498}
    claude.default = Reply(reply(), delay=30)
    assert table.step(view="risk", waitMs=50)["downgradeReason"] == "pending"
    assert table.balance == 498
    claude.default = Reply(reply())


def test_concurrent_requests_start_and_pay_for_only_what_the_balance_covers(api, plan, claude):
    plan(monthly_credits=5)
    seats = tables(api, 10)
    seats[0].subscribe()
    answers = at_once(lambda n: seats[n].step(n, view="why", waitMs=10_000), range(10))
    reasons = [answer["downgradeReason"] for answer in answers]
    assert (reasons.count(None), reasons.count("no_credits")) == (2, 8)
    assert (seats[0].balance, len(claude.requests)) == (1, 2)
    assert list(credits.audit()) == []


def test_concurrent_repeats_make_one_call_and_one_charge(api, table, claude):
    answers = at_once(lambda seat: seat.report(waitMs=10_000), tables(api, 6))
    assert {answer["tier"] for answer in answers} == {"online"}
    assert (table.balance, len(claude.requests)) == (480, 1)


def test_concurrent_requests_keep_to_the_limit_for_a_minute(api, table, plan):
    plan(answers_per_minute=3)
    seats = tables(api, 8)
    answers = at_once(lambda n: seats[n].step(n), range(8))
    assert [answer["downgradeReason"] for answer in answers].count("rate_limit") == 5


def test_concurrent_subscriptions_and_purchases_count_once(api):
    seats = tables(api, 6)
    at_once(lambda seat: seat.subscribe().buy(40), seats)
    assert seats[0].balance == 540
