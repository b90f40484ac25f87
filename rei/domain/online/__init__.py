"""REI Online: what the model is told, what it may say, and what that costs."""
