from companion.admin import characters, conversations, messages, review

__all__ = ["characters", "conversations", "messages", "review"]
