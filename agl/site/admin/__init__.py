"""The staff pages that draw on more than one app."""

from agl.site.admin import budget, users

__all__ = ["budget", "users"]
