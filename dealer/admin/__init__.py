"""Work on a whole game: restoring, importing, disclosing and verifying it."""
