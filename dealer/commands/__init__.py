"""The commands that belong to no game, the catalogue of all commands, and how they are stored."""
