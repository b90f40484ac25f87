from companion.admin import characters, conversations, memories, messages, review

__all__ = ["characters", "conversations", "memories", "messages", "review"]
