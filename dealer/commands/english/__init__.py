"""Reading plain English: which sentences are moves, which are talk, and what casts doubt."""
