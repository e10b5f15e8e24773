"""What becomes of one message: it is read, its commands are run, and its letters are queued."""
