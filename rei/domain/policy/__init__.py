"""One learned policy: the chance of each action, given the cards and the betting so far."""
