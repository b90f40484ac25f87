"""Reading Japanese and English chat: normalising, tokens, phrases, sentiment and abuse."""
