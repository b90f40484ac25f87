"""The character editor: plain text for every field, a chat to try it, and drafted lines."""
