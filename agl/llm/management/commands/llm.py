from datetime import timedelta
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError, CommandParser
from django.utils import timezone
from pydantic import BaseModel

from agl.core.management.base import DatabaseCommand, find_game, find_or_create_game
from agl.core.models import Feature
from agl.core.money import format_dollars
from agl.llm import budgets, gateway, provider
from agl.llm.models import Outcome
from agl.llm.questions import ChatMessage, Question

TIMEOUT_SECONDS = 30
CHECKS_GAME = "llm-check"


class Greeting(BaseModel):
    greeting: str


class Command(DatabaseCommand):
    help = "Check the connection to Claude."

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        check = actions.add_parser("check", help="Make one real call and report on it.")
        check.add_argument("--model", default=settings.AGL_FAST_MODEL)
        check.add_argument(
            "--game", metavar="SLUG", help=f"whose emotion budget pays (default: {CHECKS_GAME})"
        )

    def handle(self, *args: Any, model: str, game: str | None, **options: Any) -> None:
        if not provider.is_configured():
            raise CommandError("Set AGL_ANTHROPIC_API_KEY. Without it no model is called.")
        priced = provider.priced_model(model)
        if priced is None:
            raise CommandError(f"{model} has no price. Add one under Model prices in the admin.")
        question = Question(
            model=model,
            system="This is a connection check.",
            messages=[ChatMessage(role="user", content="Greet me in three words or fewer.")],
            reply_schema=Greeting.model_json_schema(),
            max_tokens=512,
        )
        payer = find_game(game) if game else find_or_create_game(CHECKS_GAME)
        expires_at = timezone.now() + timedelta(seconds=2 * TIMEOUT_SECONDS)
        call = budgets.worst_case(question, priced, expires_at)
        call.game, call.feature, call.subject = payer, Feature.EMOTION, "connection check"
        if not budgets.reserve(call):
            raise CommandError(f"The emotion budget of {payer} cannot cover a call today.")
        result = gateway.call(question, priced, TIMEOUT_SECONDS)
        entry = budgets.settle(call, result)
        provider.record(priced, result)
        if entry is None or result.outcome != Outcome.OK:
            lines = [f"The call to {model} failed: {result.detail or result.outcome}."]
            if result.service_message:
                lines.append(f"The service said: {result.service_message}")
            if result.request_id:
                lines.append(f"Request id: {result.request_id}")
            raise CommandError("\n".join(lines))
        self.stdout.write(
            f"Model:    {model}\n"
            f"Latency:  {entry.latency_ms} ms\n"
            f"Tokens:   {entry.input_tokens} in, {entry.output_tokens} out\n"
            f"Cost:     {format_dollars(entry.cost)}"
        )
