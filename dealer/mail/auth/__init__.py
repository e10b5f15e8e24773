"""Proving who sent a message."""
