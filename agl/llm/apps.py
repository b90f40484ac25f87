from django.apps import AppConfig


class LlmConfig(AppConfig):
    name = "agl.llm"
    verbose_name = "Claude"
