from companion.admin import characters, conversations, messages

__all__ = ["characters", "conversations", "messages"]
