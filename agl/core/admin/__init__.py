from agl.core.admin import games, jobs, privacy

__all__ = ["games", "jobs", "privacy"]
