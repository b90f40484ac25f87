from importlib import import_module

from django.apps import AppConfig
from django.contrib.auth import apps as auth_apps


class SiteConfig(AppConfig):
    default = True
    name = "agl.site"
    label = "agl_site"

    def ready(self) -> None:
        # Shared tasks bind to the Celery app that exists when they are first used.
        import_module("agl.site.celery")


class StaffConfig(auth_apps.AuthConfig):
    verbose_name = "Staff"
