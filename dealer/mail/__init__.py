"""Mail in and out: reading it, proving who wrote it, and moving it. No database, and no game."""
