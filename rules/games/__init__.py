"""The games that are played with the cards."""
