"""The ledger: one SQLite file with the journal, the addresses, and the mail in and out."""
