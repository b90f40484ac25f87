"""Our Postgres backend, which Django finds in `base`, and how connections are kept."""
