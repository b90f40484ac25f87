"""What a character remembers of a player: finding facts, searching them, and answering."""
