"""What can be worked out from one viewer's sight of the table, and nothing more."""
