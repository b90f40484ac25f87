from rei.admin import hands, narrations

__all__ = ["hands", "narrations"]
