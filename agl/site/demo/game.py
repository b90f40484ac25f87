from agl.core.models import Game

# Not plain "demo", which a studio may well have given to a game of its own.
DEMO_SLUG = "agl-demo"
DEMO_NAME = "Demo (sample data)"


def demo_game() -> Game:
    game, _ = Game.objects.get_or_create(slug=DEMO_SLUG, defaults={"name": DEMO_NAME})
    return game
