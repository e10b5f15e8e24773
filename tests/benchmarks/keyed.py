"""Runs `dealer` with one DKIM key in place of DNS: `python keyed.py RECORD ARGUMENT...`."""

import sys

from dealer.cli import main
from dealer.mail.auth import proof

if __name__ == "__main__":
    record = sys.argv[1].encode()
    proof.dns_lookup = lambda name: record
    main(sys.argv[2:])
