"""REI Lite: lines chosen from a bank by the facts of a spot."""
