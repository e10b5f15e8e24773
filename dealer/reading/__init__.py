"""From a player's own text to commands."""
