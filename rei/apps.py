from django.apps import AppConfig


class ReiConfig(AppConfig):
    name = "rei"
    verbose_name = "REI"
