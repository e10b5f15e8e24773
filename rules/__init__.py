"""The rules of the games. No I/O, no clock and no randomness of their own."""
