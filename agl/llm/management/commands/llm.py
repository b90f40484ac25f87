from argparse import ArgumentTypeError
from datetime import timedelta
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.core.management.base import CommandError, CommandParser
from django.utils import timezone
from pydantic import BaseModel

from agl.core.management.base import DatabaseCommand, find_game, find_or_create_game
from agl.core.models import Feature
from agl.core.money import format_dollars
from agl.llm import budgets, gateway, lifecycle, provider
from agl.llm.gateway import chat_completions
from agl.llm.gateway.results import CallResult
from agl.llm.management.commands.budget import dollars
from agl.llm.models import ClaudeModel, Outcome
from agl.llm.questions import ChatMessage, Question

TIMEOUT_SECONDS = 30
CHECKS_GAME = "llm-check"


class Greeting(BaseModel):
    greeting: str


def model_name(text: str) -> str:
    if not 0 < len(text) <= 100 or text.split() != [text]:
        raise ArgumentTypeError("a model's name has 1 to 100 characters, and no spaces")
    return text


class Command(DatabaseCommand):
    help = "Check the connection to a model, or set its price."

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        check = actions.add_parser("check", help="Make one real call and report on it.")
        check.add_argument("--model", default=settings.AGL_FAST_MODEL)
        check.add_argument(
            "--game", metavar="SLUG", help=f"whose emotion budget pays (default: {CHECKS_GAME})"
        )
        price = actions.add_parser("price", help="Set a model's price per million tokens.")
        price.add_argument("model", type=model_name)
        price.add_argument("--input", required=True, type=dollars, metavar="USD")
        price.add_argument("--output", required=True, type=dollars, metavar="USD")

    def handle(self, *args: Any, action: str, model: str, **options: Any) -> None:
        if action == "check":
            self._check_model(model, options["game"])
            return
        prices = {"input_price": options["input"], "output_price": options["output"]}
        ClaudeModel.objects.update_or_create(name=model, defaults=prices)
        given, written = map(format_dollars, prices.values())
        self.stdout.write(f"{model} costs {given} in and {written} out, per million tokens.")

    def _check_model(self, model: str, game: str | None) -> None:
        if setting := gateway.missing_setting(model):
            raise CommandError(
                f"Set {setting}. Without it {model} is never called.\n"
                "A model whose name starts with openai/ goes to AGL_OPENAI_BASE_URL, and any other "
                "to Claude. AGL_FAST_MODEL names the one in use."
            )
        priced = provider.priced_model(model)
        if priced is None:
            raise CommandError(
                f"{model} has no price. Add one under Model prices in the admin, or for a free "
                f"model run: agl llm price {model} --input 0 --output 0"
            )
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
            raise CommandError(_explain(model, result))
        try:
            Greeting.model_validate(lifecycle.parse_reply(result.text))
        except ValueError:
            raise CommandError(
                f"{model} answered, but not in the JSON that was asked for. Its server must "
                f"support JSON Schema replies. It said: {result.text[:200]!r}"
            ) from None
        self.stdout.write(
            f"Model:    {model}\n"
            f"Latency:  {entry.latency_ms} ms\n"
            f"Tokens:   {entry.input_tokens} in, {entry.output_tokens} out\n"
            f"Cost:     {format_dollars(entry.cost)}"
        )


def _explain(model: str, result: CallResult) -> str:
    lines = [f"The call to {model} failed: {result.detail or result.outcome}."]
    if result.service_message:
        lines.append(f"The service said: {result.service_message}")
    if result.request_id:
        lines.append(f"Request id: {result.request_id}")
    if result.outcome == Outcome.TRUNCATED:
        lines.append("If the model thinks first, disable that under Model prices in the admin.")
    elif model.startswith(chat_completions.PREFIX):
        url = urlsplit(chat_completions.endpoint())
        lines.append(f"Address: {url.scheme}://{url.netloc.rpartition('@')[2]}{url.path}")
    return "\n".join(lines)
