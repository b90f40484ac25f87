from importlib import import_module

from django.apps import AppConfig


class SiteConfig(AppConfig):
    name = "agl.site"
    label = "agl_site"

    def ready(self) -> None:
        # Shared tasks bind to the Celery app that exists when they are first used.
        import_module("agl.site.celery")
