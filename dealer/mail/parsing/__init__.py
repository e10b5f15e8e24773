"""From a message's bytes to its author, its kind and the author's own text."""
