"""What a command is, and the words, names and cards that commands are written in."""
