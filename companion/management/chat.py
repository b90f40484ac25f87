"""A conversation in the terminal, through the same services as the API."""

from contextlib import suppress

from rest_framework.exceptions import ValidationError
from rich.console import Console
from rich.text import Text

from agl.core import jobs
from agl.core.api.errors import error_items
from agl.core.api.parsing import parse
from agl.core.models import Game
from companion.domain.affection import Stage
from companion.domain.summary import summarise
from companion.models import Message
from companion.schemas import MessageRequest
from companion.services import characters, messages
from companion.services.turns import IncomingMessage

QUIT = "/quit"


class TerminalChat:
    def __init__(self, game: Game, player_id: str, character: str, console: Console) -> None:
        self.game, self.player_id, self.character = game, player_id, character.lower()
        self.name = characters.get_persona(game, self.character).name
        self.console = console

    def run(self) -> None:
        notice = f"{self.name} is an AI character. Write in Japanese or English; {QUIT} leaves."
        self.console.print(notice, style="dim")
        with suppress(EOFError, KeyboardInterrupt):
            while (text := input("you> ").strip()) != QUIT:
                if text:
                    self._say(text)
        self.console.print()

    def _say(self, text: str) -> None:
        try:
            body = parse(MessageRequest, {"player_id": self.player_id, "text": text})
        except ValidationError as error:
            problem = error_items(error)[0]
            self.console.print(f"{problem.attr}: {problem.detail}", style="red")
            return
        sent = IncomingMessage(self.player_id, body.text, character=self.character)
        message, job_id = messages.send(self.game, sent)
        if job_id:
            jobs.wait([job_id], body.wait_ms)
        message = messages.deliver(message)
        line = Text.assemble((f"{self.name}> ", "bold magenta"), message.reply.text)
        self.console.print(line, soft_wrap=True)
        self.console.print(f"  {' · '.join(_notes(message))}", style="dim", soft_wrap=True)


def _notes(message: Message) -> list[str]:
    notes = [tag.text for tag in summarise(message.current_reading)]
    notes.append(f"affection {message.level} ({message.delta:+}), {Stage.at(message.level)}")
    if intervention := message.loop_report["suggested_intervention"]:
        notes.append(f"loop: {intervention.replace('_', ' ')}")
    return [*notes, f"{message.reply.source} reply, {message.reply.emotion}"]
