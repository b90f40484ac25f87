from django.urls import reverse

from agl.core.models import Player
from rei.models import CreditEntry, Plan, RejectedReply
from tests.rei.online.builders import reply


def test_rejections_are_counted_by_reason(admin_client, table, claude, deliver):
    claude.queue(reply("A sure win."), reply("<b>You cannot lose.</b>"), reply("The pot is 7,777."))
    for _ in range(3):
        deliver(table.step())
    page = admin_client.get(reverse("admin:rei_rejectedreply_changelist"))
    counts = [(each["name"], each["count"]) for each in page.context["counts"]]
    assert counts == [("Guarantee", 2), ("Unsupported number", 1)]
    assert "&lt;b&gt;You cannot lose" in page.text
    rejection = RejectedReply.objects.get(words="7,777")
    assert (
        "7,777"
        in admin_client.get(reverse("admin:rei_rejectedreply_change", args=[rejection.pk])).text
    )


def test_staff_adjust_credits_by_a_new_entry_and_never_below_zero(admin_client, table):
    add = reverse("admin:rei_creditentry_add")
    form = {"player": Player.objects.get().pk, "note": "Goodwill"}
    assert admin_client.post(add, form | {"amount": 25}).status_code == 302
    assert "only 25 purchased" in admin_client.post(add, form | {"amount": -26}).text
    assert table.balance == 525
    entry = CreditEntry.objects.get(reason="adjustment")
    assert entry.note == "Goodwill (admin)"
    for action in ("change", "delete"):
        path = reverse(f"admin:rei_creditentry_{action}", args=[entry.pk])
        assert admin_client.post(path, {"post": "yes"}).status_code == 403


def test_every_page_opens_and_staff_can_cancel(admin_client, table):
    table.api.put(f"{table.home}/preferences", {"goals": "Fold less"})
    player = Player.objects.get().pk
    rows = {
        "plan": Plan.objects.get().pk,
        "account": player,
        "preferences": player,
        "creditentry": CreditEntry.objects.get().pk,
    }
    for model, pk in rows.items():
        assert admin_client.get(reverse(f"admin:rei_{model}_changelist")).status_code == 200
        assert admin_client.get(reverse(f"admin:rei_{model}_change", args=[pk])).status_code == 200
    action = {"action": "cancel", "_selected_action": [player]}
    admin_client.post(reverse("admin:rei_account_changelist"), action)
    assert table.api.get(f"{table.home}/subscription")["plan"] is None
