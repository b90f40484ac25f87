"""The staff pages that draw on more than one app."""

from agl.site.admin import budget, players, users

__all__ = ["budget", "players", "users"]
