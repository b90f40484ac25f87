from django.contrib import admin

from agl.core.admin.base import ReadOnlyAdmin, pretty_json
from agl.core.models import Job


@admin.register(Job)
class JobAdmin(ReadOnlyAdmin):
    icon = "pending_actions"
    list_display = ["created_at", "game", "kind", "status", "failure", "attempts", "finished_at"]
    list_filter = ["game", "status"]
    list_select_related = ["game"]
    fields = [*list_display, "player", "due_at", "asked", "answer"]

    def asked(self, job: Job) -> str:
        return pretty_json(job.payload)

    def answer(self, job: Job) -> str:
        return pretty_json(job.result)
