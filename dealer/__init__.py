"""The Ministry of Cards: mail in, the rules applied, letters out."""
