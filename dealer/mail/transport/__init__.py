"""Moving mail in and out: IMAP, SMTP, LMTP and files."""
