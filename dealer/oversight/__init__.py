"""What the Minister oversees the game by: its health, its log, its mail and the audit."""
