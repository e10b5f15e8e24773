"""The rules as one machine: deciding, folding, undoing, storing, sealing and auditing entries."""
