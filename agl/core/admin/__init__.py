from agl.core.admin import games, jobs

__all__ = ["games", "jobs"]
