from importlib import import_module

from django.apps import AppConfig
from django.db.models.signals import post_migrate
from django.utils.module_loading import autodiscover_modules


class CoreConfig(AppConfig):
    name = "agl.core"
    verbose_name = "Games"

    def ready(self) -> None:
        import_module("agl.core.api.cors")
        import_module("agl.core.lookups")
        post_migrate.connect(import_module("agl.core.seeding").add_shipped_rows, sender=self)
        autodiscover_modules("hooks", "tasks")
