from emotion.admin import events, rules, unknown

__all__ = ["events", "rules", "unknown"]
