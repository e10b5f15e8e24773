"""The Minister's work on a transaction, which the command line and the office by mail share."""
