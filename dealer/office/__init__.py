"""The Minister's duties. Each is one class, which the shell and the mail both build and run."""
