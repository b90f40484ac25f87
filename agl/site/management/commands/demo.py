from typing import Any

from django.core.management.base import CommandError
from rest_framework.exceptions import APIException

from agl.core.api.errors import error_items
from agl.core.management.base import DatabaseCommand
from agl.site.demo.filling import add_player
from agl.site.demo.game import demo_game
from agl.site.demo.script import Script, scripts
from companion.reader import warm_up


class Command(DatabaseCommand):
    help = "Fill a separate game with sample players. It is free, and safe to repeat."

    def handle(self, *args: Any, **options: Any) -> None:
        game = demo_game()
        warm_up()  # now, since on SQLite a server would wait while the models load in a transaction
        for script in scripts():
            try:
                outcome = _summary(script) if add_player(game, script) else "already there"
            except APIException as error:  # staff have removed a plan or a character that it uses
                cause = error_items(error)[0].detail
                raise CommandError(f"Could not add {script.id}: {cause}") from error
            self.stdout.write(f"{script.id}: {outcome}")
        self.stdout.write(
            f"The game is “{game}” ({game.slug}). Open /admin/ or /playground/?game={game.slug}"
        )


def _summary(script: Script) -> str:
    counts = {
        "events": len(script.events),
        "chat lines": len(script.lines),
        "live hands": len(script.live_hands),
        "replayed hands": len(script.hands),
    }
    return ", ".join(f"{count} {name}" for name, count in counts.items() if count)
