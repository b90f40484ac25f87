"""What a new installation starts with: a demo game, its key and a staff login."""

import secrets
from dataclasses import dataclass

from django.contrib.auth.models import User
from django.db import transaction

from agl.core import keys
from agl.core.models import Game

GAME_SLUG = "demo"
USERNAME = "admin"


@dataclass(frozen=True)
class Welcome:
    key: str
    password: str

    def text(self, url: str) -> str:
        return f"""
Welcome to AGL. These secrets are shown once, so keep them now.

  Server key:   {self.key}   (game "{GAME_SLUG}")
  Admin:        {url}/admin/
  Username:     {USERNAME}
  Password:     {self.password}

Try it:

  curl {url}/api/v1/emotion/analyze -H 'X-API-Key: {self.key}' \
-H 'Content-Type: application/json' -d '{{"type": "player.kill", "data": {{"killCount": 3}}}}'
"""


@transaction.atomic
def set_up_if_new() -> Welcome | None:
    if User.objects.exists():
        return None
    user, is_first = User.objects.get_or_create(
        username=USERNAME, defaults={"is_staff": True, "is_superuser": True}
    )
    if not is_first:  # another server started at the same moment
        return None
    password = secrets.token_urlsafe(15)
    user.set_password(password)
    user.save()
    game, _ = Game.objects.get_or_create(slug=GAME_SLUG, defaults={"name": "Demo"})
    return Welcome(keys.create_key(game, name="First key"), password)
