"""How each game is played by mail and shown on the site."""
