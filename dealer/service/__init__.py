"""The daemon: it receives mail, acts on it, sends letters and keeps time."""
