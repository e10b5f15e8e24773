"""Mail commands: how each is written, and what it asks of the rules. They return data."""
