from agl.core.admin import games, jobs, players

__all__ = ["games", "jobs", "players"]
