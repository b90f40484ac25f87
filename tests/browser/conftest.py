from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from agl.core import caching
from tests.browser.studio import PLAYER, agl_server, studio_site

# The first chat line loads the text models, which is slow on a busy machine.
expect.set_options(timeout=20_000)


@pytest.fixture
def agl_url(transactional_db):
    with agl_server() as url:
        yield url


@pytest.fixture
def open_studio_page(agl_url, open_page, game, api):
    """Opens some HTML on an origin that the game allows, with no staff login."""
    with ExitStack() as sites:

        def open_(html, **options):
            game.cors_origins = sites.enter_context(studio_site(html, api.as_player(PLAYER).key))
            game.save()
            caching.clear_all()
            return open_page(game.cors_origins, user=None, **options)

        yield open_
