"""Times the review and message pages over a million messages, in a database that it then drops.

DATABASE_URL=postgres://user@127.0.0.1/postgres python -m benchmarks.review_pages
"""

# ruff: noqa: E402

import os
import time
from collections.abc import Callable
from statistics import median

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
django.setup()

from django.contrib.auth.models import User
from django.db import connection, models
from django.test import Client
from django.test.utils import CaptureQueriesContext
from rich.console import Console
from rich.table import Table

from agl.core import jobs
from agl.core.models import Game, Job, Player
from companion.domain.reading import Correction
from companion.domain.review import ReviewReason
from companion.models import (
    AffectionEntry,
    Conversation,
    Message,
    ReviewFlag,
    ReviewItem,
    Verdict,
)
from companion.services import messages
from companion.services.review import queue, verdicts
from companion.services.turns import IncomingMessage

MESSAGES, PLAYERS, FLAGS, ITEMS, VERDICTS = 1_000_000, 20_000, 200_000, 50_000, 20_000
RUNS = 5
FIRST = 100  # keys start above those of the real rows that are copied
DESK = "/admin/review/"
PAGES = [
    DESK,
    f"{DESK}?item={FIRST + ITEMS - 1}",
    f"{DESK}?game=small",
    f"{DESK}queue/",
    f"{DESK}queue/?reason=low_confidence",
    f"{DESK}queue/?reason=loop&language=ja",
    f"{DESK}queue/?page=500",
    f"{DESK}verdicts/",
    f"{DESK}verdicts/?reason=crisis",
    f"{DESK}charts/",
    "/admin/companion/message/",
    "/admin/companion/message/?flag=crisis",
    "/admin/companion/message/?game__id__exact=2",
    "/admin/companion/message/?source__exact=safety",
    "/admin/companion/message/?speaker__exact=character",
    "/admin/companion/message/?q=player-777",
    "/admin/companion/conversation/",
    f"/admin/companion/conversation/{FIRST}/change/",
    "/admin/companion/affectionentry/",
]


def multiply(model: type[models.Model], count: int, **changed: str) -> None:
    """Copy a table's first row, with columns given as SQL in `n`."""
    table = model._meta.db_table
    columns = [field.column for field in model._meta.concrete_fields]
    values = ", ".join(changed.get(column, f'seed."{column}"') for column in columns)
    names = ", ".join(f'"{column}"' for column in columns)
    with connection.cursor() as cursor:
        cursor.execute(
            f"INSERT INTO {table} ({names}) SELECT {values} "
            f"FROM (SELECT * FROM {table} LIMIT 1) seed, generate_series(0, {count - 1}) n"
        )
        cursor.execute(f"ANALYZE {table}")


def fill() -> None:
    game = Game.objects.create(slug="large", name="Large")
    Game.objects.create(slug="small", name="Small")
    message, _ = messages.send(game, IncomingMessage("seed", "You stupid idiot", wants_reply=False))
    messages.report(message, "")
    item = ReviewItem.objects.get()
    verdicts.give(verdicts.ShownItem(item.pk, 0, message.pk), Correction(), "staff")

    def uuid(number: str) -> str:
        return f"lpad(to_hex({number}), 32, '0')::uuid"

    def reason(of: str) -> str:
        """Of each 1000 items: 1 crisis, 9 reports, 10 loops, 180 disagreements; the rest doubt."""
        return (
            f"CASE WHEN {of} % 1000 = 0 THEN 'crisis' WHEN {of} % 1000 < 10 THEN 'report' "
            f"WHEN {of} % 1000 < 20 THEN 'loop' WHEN {of} % 1000 < 200 THEN 'disagreement' "
            "ELSE 'low_confidence' END"
        )

    key, player, lines = f"{FIRST} + n", f"{FIRST} + n % {PLAYERS}", MESSAGES // FLAGS
    when = "now() - (n % 1000) * interval '1 hour'"
    multiply(Player, PLAYERS, id=key, external_id="'player-' || n")
    multiply(Conversation, PLAYERS, id=key, player_id=key, line_count=str(MESSAGES // PLAYERS))
    multiply(
        Message,
        MESSAGES,
        id=uuid("n"),
        player_id=player,
        conversation_id=player,
        position=f"1 + n / {PLAYERS}",
        line_key="md5(n::text)",
        is_crisis="n % 5000 = 0",
        reported_at="NULL",
    )
    multiply(AffectionEntry, FLAGS, id=uuid("n"), conversation_id=player, message_id=uuid("n * 5"))
    ranks = " ".join(f"WHEN '{it}' THEN {it.rank}" for it in ReviewReason)
    multiply(
        ReviewItem,
        ITEMS,
        id=key,
        line_key="md5(n::text)",
        language="CASE WHEN n % 3 = 0 THEN 'ja' ELSE 'en' END",
        rank=f"CASE WHEN n >= {VERDICTS} THEN CASE {reason('n')} {ranks} END END",
        waiting_since=f"CASE WHEN n >= {VERDICTS} THEN {when} END",
    )
    multiply(
        Verdict, VERDICTS, id=key, item_id=key, message_id=uuid(f"n * {lines}"), created_at=when
    )
    # Every other flag goes to the last item, so that one group is very large.
    item_of = f"(CASE WHEN n % 2 = 0 THEN n / 2 % {ITEMS} ELSE {ITEMS - 1} END)"
    multiply(
        ReviewFlag,
        FLAGS,
        id=key,
        item_id=f"{FIRST} + {item_of}",
        message_id=uuid(f"n * {lines}"),
        reason=reason(item_of),
        verdict_id=f"CASE WHEN {item_of} < {VERDICTS} THEN {FIRST} + {item_of} END",
        created_at=when,
    )
    with connection.cursor() as cursor:
        cursor.execute("SELECT setval('companion_verdict_id_seq', %s)", [FIRST + VERDICTS])
        cursor.execute("VACUUM ANALYZE companion_reviewflag, companion_reviewitem")


def timed(request: Callable[[], object]) -> list[str]:
    seconds = []
    for _ in range(RUNS):
        with CaptureQueriesContext(connection) as queries:
            started = time.perf_counter()
            request()
            seconds.append(time.perf_counter() - started)
    return [f"{median(seconds) * 1000:.0f}", str(len(queries))]


def measure() -> Table:
    client = Client(SERVER_NAME="localhost")
    client.force_login(User.objects.create_superuser("staff"))

    def get(path: str) -> None:
        if (status := client.get(path).status_code) != 200:
            raise SystemExit(f"{path} answered {status}.")

    item_ids = iter(queue.waiting(queue.Scope(reason="report"))[:RUNS])

    def correct() -> None:
        item = next(item_ids)
        seen = f"{item.pk}:{item.revision}:{queue.line_ids(item)[0]}"
        form = {"seen": seen, "say": "is_tsundere=true"}
        client.post(DESK, form, follow=True, headers={"X-Review-Desk": "1"})

    table = Table("Page", "Median ms", "Queries")
    for path in PAGES:
        table.add_row(path, *timed(lambda path=path: get(path)))  # type: ignore[misc]
    table.add_row("A correction, and the next item", *timed(correct))
    return table


def main() -> None:
    if connection.vendor != "postgresql":
        raise SystemExit("Set DATABASE_URL to a Postgres server.")
    name = connection.settings_dict["NAME"]
    connection.creation.create_test_db(verbosity=0, serialize=False)
    try:
        fill()
        Console().print(measure())
    finally:
        jobs.wait(list(Job.objects.values_list("pk", flat=True)), 10_000)
        connection.creation.destroy_test_db(name, verbosity=0)


if __name__ == "__main__":
    main()
