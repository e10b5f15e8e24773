#!/bin/sh
# Plays one auction in the current folder, which should be empty, with `dealer` on the PATH.
set -eu

dealer init --name "Auction Nomic" --address dealer@example.org
for name in Orc Rob Bob; do
    dealer player add "$name" "$name@example.org" --points 10
done
dealer minister appoint Orc
printf 'plugins = ["auction"]\n' > auction.toml
dealer rules amend auction.toml --reason "Proposal 1300" --yes
dealer grant Rob "Red AS" --reason "Proposal 1301"
dealer say Rob "auction Red AS"
dealer say Bob "bid 4 on Red AS"
dealer log --player Bob | grep "sealed: player Bob, card Red AS, points 4"
dealer audit
