"""Staff review how lines were read, and the reader learns from their verdicts."""
