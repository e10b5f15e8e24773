"""Pooker: Reveal cards that make a poker hand, for points."""
