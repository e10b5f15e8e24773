"""The Minister's work: terms, the roster, deals, nweeks, amendments and reports."""
