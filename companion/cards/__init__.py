"""Character Cards, versions 1 to 3: their files, and their fields as a character's."""
