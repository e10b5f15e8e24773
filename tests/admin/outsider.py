"""Checks a disclosure by docs/formats.md alone, with the standard library: outsider.py FILE"""

import hashlib
import hmac
import json
import sys
from collections import Counter
from pathlib import Path

FACES = [rank + suit for suit in "SHDC" for rank in [*map(str, range(2, 11)), *"JQKA"]]


def digest(*parts):
    return hashlib.sha256(b"".join(parts)).digest()


def lot(secret, *words):
    return hmac.digest(secret, json.dumps(words, separators=(",", ":")).encode(), "sha256")


def opened(disclosed):
    """Checks the chain, and yields the entries that are opened."""
    seal = bytes(32)
    for number, link in enumerate(disclosed["entries"], 1):
        seal = digest(b"dealer-seal-1", seal, bytes.fromhex(link["leaf"]))
        assert (link["number"], link["seal"]) == (number, seal.hex()), f"seal {number}"
        if "body" in link:
            leaf = digest(b"dealer-leaf-1", bytes.fromhex(link["nonce"]), link["body"].encode())
            assert link["leaf"] == leaf.hex(), f"leaf {number}"
            yield json.loads(link["body"])


class Game:
    def __init__(self, secrets):
        self.secrets, self.checked = secrets, Counter()
        self.held, self.roster, self.secret = set(), {}, None
        self.tables, self.drawn = {}, {}

    def follow(self, event):
        match event["is"]:
            case "amendment.founded/1" | "amendment.amended/1":
                self.rules = event["ruleset"]
            case "roster.joined/1" | "roster.edited/1" | "roster.left/1":
                self.roster[event["player"]] = event["now"]["active"] and not event["now"]["left"]
            case "ministry.appointed/1":
                self.dealer, self.secret = event["dealer"], self.secrets.get(event["commitment"])
                self.salt, self.count, self.owed = None if event["salt_from"] else "", Counter(), []
            case "ministry.vacated/1":
                self.secret = None
            case "dealing.deferred/1":
                self.owed.append(event["rounds"])
            case "core.moved/1" | "dealing.dealt/1":
                self.held -= set(event["cards"])
                self.held |= set(event["cards"] if event["taker"] else ())

    def check_deals(self, entry):
        if self.secret:
            drawn = [hand for deal in self.deals(entry["action"]) for hand in self.draw(deal)]
            dealt = [event for event in entry["events"] if event["is"] == "dealing.dealt/1"]
            assert drawn == [(event["taker"], event["cards"]) for event in dealt], "a deal"
        for event in entry["events"]:
            self.follow(event)

    def deals(self, action):
        if action["is"] == "ministry.salt/1":
            self.salt = action["salt"]
            return self.owed
        if action["is"] == "dealing.deal/1":
            return [action | {"backs": action["backs"] or self.rules["packs"]}]
        if action["is"] == "nweek.begin/1" and self.salt is not None:
            players, rules = self.roster.keys() - action["left_out"], self.rules["dealing"]
            return [{"players": players, "count": rules["per_nweek"], "backs": rules["backs"]}]
        return []

    def draw(self, deal):
        cards = {
            f"{back} {face}"
            for back in set(deal["backs"]) & set(self.rules["packs"])
            for face in FACES
            if deal.get("rank") in (None, face[:-1]) and deal.get("suit") in (None, face[-1])
        }
        hands = {p: [] for p in sorted(deal["players"]) if self.roster[p] and p != self.dealer}
        for _ in range(deal["count"]):
            for player in sorted(hands, key=lambda player: self.lot("order", player)):
                if lots := {self.lot("draw", player, card): card for card in cards - self.held}:
                    hands[player].append(card := lots[min(lots)])
                    self.held.add(card)
                    self.count[player] += 1
                    self.checked["cards"] += 1
        return [(player, hand) for player, hand in hands.items() if hand]

    def lot(self, word, player, *card):
        return lot(self.secret, word, self.salt, player, self.count[player] + 1, *card)

    def check_table(self, event):
        if event["is"] == "attack_poker.opened/1":
            if secret := self.secrets.get(event["commitment"]):
                pack = sorted(FACES, key=lambda face: lot(secret, "pack", face))
                self.tables[event["table"]] = secret, pack
        elif event.get("table") in self.tables:
            secret, pack = self.tables[event["table"]]
            if event["is"] == "attack_poker.started/1":
                seats = sorted(event["seats"], key=lambda player: lot(secret, "seat", player))
                hands = {str(seat): pack[at :: len(seats)][:5] for at, seat in enumerate(seats)}
                assert (event["seats"], event["hands"]) == (seats, hands), "a table's start"
                del pack[: 5 * len(seats)]
                self.checked["tables"] += 1
            elif event["is"] == "attack_poker.drew/1" and event["source"] == "pile":
                self.drawn[event["table"]] = pack.pop(0)
            elif event["is"] == "attack_poker.played/1" and event["turn"]["source"] == "pile":
                assert event["turn"]["card"] == self.drawn[event["table"]], "a table's draw"
                self.checked["draws"] += 1


def check(disclosed):
    game = Game({key: bytes.fromhex(value) for key, value in disclosed["secrets"].items()})
    for commitment, secret in game.secrets.items():
        assert digest(b"dealer-secret-1", secret).hex() == commitment, "a secret"
    whole = 0
    for entry in opened(disclosed):
        whole += entry["number"] == whole + 1
        if whole == entry["number"]:
            game.check_deals(entry)
        for event in entry["events"]:
            game.check_table(event)
    return game.checked


if __name__ == "__main__":
    print(json.dumps(check(json.loads(Path(sys.argv[1]).read_bytes()))))
