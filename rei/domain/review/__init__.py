"""A player's review: results, statistics and leaks over many hands."""
