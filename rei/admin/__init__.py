from rei.admin import credits, hands, narrations, online

__all__ = ["credits", "hands", "narrations", "online"]
