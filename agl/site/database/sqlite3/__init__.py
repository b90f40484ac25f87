"""Our SQLite backend, which Django finds in `base`."""
