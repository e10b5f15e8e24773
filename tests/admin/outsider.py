"""Checks a disclosure by docs/formats.md alone, with the standard library: outsider.py FILE"""

import hashlib
import hmac
import json
import sys
from collections import Counter
from datetime import datetime
from itertools import product
from pathlib import Path

SUITS = {"S": "Spades", "H": "Hearts", "D": "Diamonds", "C": "Clubs"}
FACES = [rank + suit for suit in "SHDC" for rank in [*map(str, range(2, 11)), *"JQKA"]]
OWED = [f"beacon.{kind}_owed/1" for kind in ("deal", "take", "salt")]
OWED += ["moves.owed/1", "moves.owed/2", "upkeep.owed/1", "scripts.owed/1"]
NWEEK = ("nweek.begin/1", "nweek.begin/2", "nweek.turn/1")
MOVE = ("moves.make/1", "moves.make/2")


def digest(*parts):
    return hashlib.sha256(b"".join(parts)).digest()


def lot(secret, *words):
    return hmac.digest(secret, json.dumps(words, separators=(",", ":")).encode(), "sha256")


def parts(nonce, entry):
    """The hash of each player's part of a deal."""
    deals = (event for event in entry["events"] if event["is"] == "dealing.dealt/1")
    for place, deal in enumerate(deals):
        text = json.dumps([entry["number"], deal["taker"], deal["cards"]], separators=(",", ":"))
        own_nonce = hmac.digest(nonce, str(place).encode(), "sha256")[:16]
        yield digest(b"dealer-part-1", own_nonce, text.encode())


def opened(disclosed):
    """Checks the chain, and yields the entries that are opened."""
    seal = bytes(32)
    for number, link in enumerate(disclosed["entries"], 1):
        seal = digest(b"dealer-seal-1", seal, bytes.fromhex(link["leaf"]))
        assert (link["number"], link["seal"]) == (number, seal.hex()), f"seal {number}"
        if "body" in link:
            leaf = digest(b"dealer-leaf-1", bytes.fromhex(link["nonce"]), link["body"].encode())
            entry = json.loads(link["body"])
            if entry.get("parted"):
                leaf = digest(b"dealer-leaf-2", leaf, *parts(bytes.fromhex(link["nonce"]), entry))
            assert link["leaf"] == leaf.hex(), f"leaf {number}"
            yield entry


def printed(rules):
    """Each card of the ruleset, with its Back, Rank, Suit and every label that picks it out."""
    ranks = {**{face[:-1]: {} for face in FACES}, **rules.get("extra_ranks", {})}
    suits = {**{suit: {} for suit in SUITS}, **rules.get("extra_suits", {})}
    for back in rules["packs"]:
        faces = [(name, None, None) for name in rules.get("extra_cards", {}).get(back, ())]
        for (rank, of_rank), (suit, of_suit) in product(ranks.items(), suits.items()):
            if all(back in extra.get("backs", [back]) for extra in (of_rank, of_suit)):
                faces.append((face_name(rank, suit), rank, suit))
        for face, rank, suit in faces:
            kinds = {face, rank, SUITS.get(suit, suit)} - {None}
            labels = {back, *kinds, *(f"{back} {kind}" for kind in kinds)}
            if labels.isdisjoint(rules.get("removed_cards", ())):
                yield f"{back} {face}", back, rank, suit, labels


def face_name(rank, suit):
    short = suit in SUITS and (rank.isdigit() or rank + suit in FACES)
    return rank + suit if short else f"{rank} of {SUITS.get(suit, suit)}"


def name_of(stored):
    back, _, face = stored.rpartition(" ")
    return f"{back} {face_name(*face.split('/')) if '/' in face else face.replace('_', ' ')}"


def moved(event):
    return dict.fromkeys(map(name_of, event["cards"]), event.get("to_pile") or event["taker"])


def randomness(action):
    return digest(bytes.fromhex(action["signature"])).hex()


def round_after(beacon, at):
    elapsed = int(datetime.fromisoformat(at).timestamp()) - beacon["genesis_time"]
    return max((elapsed + beacon["delay_seconds"]) // beacon["period"] + 2, 1)


class Game:
    def __init__(self, secrets):
        self.secrets, self.checked = secrets, Counter()
        self.holders, self.roster, self.secret = {}, {}, None
        self.tables, self.drawn, self.rounds = {}, {}, {}
        self.debts, self.debt, self.randomness = [], None, ""

    def follow(self, event):
        match event["is"]:
            case "amendment.founded/1" | "amendment.amended/1":
                self.rules = event["ruleset"]
            case "roster.joined/1" | "roster.edited/1" | "roster.left/1":
                self.roster[event["player"]] = event["now"]["active"] and not event["now"]["left"]
            case "ministry.appointed/1":
                self.dealer, self.secret = event["dealer"], self.secrets.get(event["commitment"])
                self.salt, self.count, self.owed = None if event["salt_from"] else "", Counter(), []
            case "ministry.salted/1":
                self.salt = event["salt"]
            case "ministry.vacated/1":
                self.secret = None
            case "upkeep.applied/1" | "upkeep.announced/1" if event["rule"] != self.chore:
                self.chore, self.before_chore = event["rule"], dict(self.holders)
            case "beacon.lapsed/1":
                self.debts = []
            case "dealing.deferred/1":
                self.owed.append(event["rounds"])
            case "core.moved/1" | "core.moved/2" | "core.moved/3" | "dealing.dealt/1":
                self.holders |= moved(event)

    def check_entry(self, entry):
        if any(event["is"] == "scripts.ran/1" for event in entry["events"]):
            self.follow_script(entry)
        elif entry["action"]["is"] == "beacon.settle/1":
            self.check_settlement(entry)
        else:
            self.check_draws(entry["action"], entry)

    def owe(self, entry, event):
        earliest = round_after(self.rules["beacon"], entry["at"])
        if event["is"] == "beacon.salt_owed/1":
            assert event["round"] >= earliest, "a round"
        elif entry["action"]["is"] not in NWEEK:  # A scheduled deal's round may be earlier.
            assert event["round"] == earliest, "a round"
        self.debts.append((entry, event, (dict(self.holders), dict(self.roster), self.rules)))

    def replace_round(self, event):
        for _, debt, _ in self.debts:
            if debt["round"] == event["was"]:
                debt["round"] = event["round"]

    def check_settlement(self, entry):
        """The draw is from the game as it stood, and its outcome goes into every later state."""
        order, debt, then = self.debts.pop(0)
        assert entry["action"]["round"] == debt["round"], "a round"
        if debt["is"] == "beacon.salt_owed/1":
            assert entry["events"][0]["salt"] == randomness(entry["action"]), "a salt"
            self.check_draws(entry["action"], entry)
            return
        now = self.holders, self.roster, self.rules
        self.holders, self.roster, self.rules = then
        self.debt, self.randomness = debt, randomness(entry["action"])
        self.check_draws(order["action"], entry, order["events"])
        self.holders, self.roster, self.rules = now
        self.debt, self.randomness = None, ""
        for event in (event for event in entry["events"] if "taker" in event):
            for holders in (self.holders, *(later[0] for *_, later in self.debts)):
                holders |= moved(event)

    def follow_script(self, entry):
        """A script is not run here, so its draws are only counted."""
        if entry["action"]["is"] == "beacon.settle/1":
            assert entry["action"]["round"] == self.debts.pop(0)[1]["round"], "a round"
        for event in entry["events"]:
            self.follow(event)
            if event["is"] in ("dealing.dealt/1", "dealing.picked/1"):
                self.count[event.get("taker") or event["player"]] += len(event["cards"])

    def check_draws(self, action, entry, earlier=()):
        """An entry's deals come after all else in it that moves a card."""
        before, self.chore = dict(self.holders), None
        dealt = [event for event in entry["events"] if event["is"] == "dealing.dealt/1"]
        for event in entry["events"]:
            if event["is"] == "dealing.picked/1" and self.secret:
                self.check_pick(action, event, before)
            elif event["is"] == "dealing.chosen/1" and self.secret:
                self.check_choice(event)
            elif event["is"] in OWED:
                self.owe(entry, event)
            elif event["is"] == "beacon.replaced/1":
                self.replace_round(event)
            elif event not in dealt:
                self.follow(event)
        if self.secret and self.salt is not None:
            if self.debt:
                deals = self.deals_owed(action, [*earlier, *entry["events"]], before)
            else:
                deals = [] if self.debts else self.deals(action, entry["events"], before)
            drawn = [hand for deal in deals for hand in self.draw(deal)]
            claimed = [(event["taker"], [*map(name_of, event["cards"])]) for event in dealt]
            assert drawn == claimed, "a deal"
        for event in dealt:
            self.follow(event)

    def check_pick(self, action, event, before):
        if action["is"] in MOVE:
            cards = self.within_reach(action, before)
        elif self.debt and self.debt["is"] == "upkeep.owed/1":
            cards = self.held(before, event["player"]) & {*map(name_of, self.debt["cards"])}
        elif action["is"] in NWEEK:
            holding = self.rules["upkeep"][self.chore].get("holding")
            cards = self.held(self.before_chore, event["player"], holding)
        else:
            cards = self.held(before, event["player"])
        for card in map(name_of, event["cards"]):
            assert card == self.next_card(event["player"], cards), "a pick"

    def within_reach(self, action, before):
        move, partner = self.rules["moves"][action["move"]], action["partner"]
        cards = self.held(before, partner, move.get("their_cards"))
        cards &= self.held(before, partner, None if move.get("deal") else move.get("backs"))
        if "ask" in move:
            place = {"rank": 2, "suit": 3}[move["ask"]]
            traits = {each[0]: each[place] for each in printed(self.rules)}
            return {card for card in cards if traits[card] == traits[name_of(action["cards"][-1])]}
        return cards

    def held(self, holders, player, wanted=None):
        return {
            card
            for card, *_, labels in printed(self.rules)
            if holders.get(card) == player and (wanted is None or labels.intersection(wanted))
        }

    def check_choice(self, event):
        player = event["player"]
        others = {p for p, active in self.roster.items() if active} - {player, self.dealer}
        assert event["partner"] == min(others, key=lambda p: self.lot("player", player, p)), (
            "a choice"
        )
        self.count[player] += 1

    def deals(self, action, events, before):
        usual = self.rules["dealing"]
        match action["is"]:
            case "ministry.salt/1":
                return self.owed
            case "dealing.deal/1":
                return [action | {"backs": action["backs"] or self.rules["packs"]}]
            case tag if tag in NWEEK and any(it["is"] == "nweek.began/1" for it in events):
                barred = [it["player"] for it in events if it["is"] == "scripts.forbidden/1"]
                players = self.roster.keys() - action["left_out"] - {*barred}
                return [{"players": players, "count": usual["per_nweek"], "backs": usual["backs"]}]
            case "dealing.welcome/1":
                rules = self.rules["newcomers"]
                backs = usual["backs"] if rules["backs"] is None else rules["backs"]
                return [{"players": [action["player"]], "count": rules["cards"], "backs": backs}]
            case tag if tag in MOVE:
                return [self.deal_of_move(action, events, before)]
        return []

    def deals_owed(self, action, events, before):
        debt = self.debt
        if debt["is"] == "beacon.deal_owed/1":
            only = debt["among"] and [*map(name_of, debt["among"])]
            return [debt["rounds"] | {"suit": debt["suit"], "rank": debt["rank"], "only": only}]
        if not debt["is"].startswith("moves.owed/"):
            return []
        if any(before.get(name_of(card)) != debt["player"] for card in debt["given"]):
            return []
        discarded = dict.fromkeys(map(name_of, debt["discarded"]), debt["player"])
        return [self.deal_of_move(action, events, before | discarded)]

    def deal_of_move(self, action, events, before):
        move = self.rules["moves"][action["move"]]
        count, usual = move.get("deal", 0), self.rules["dealing"]["backs"]
        if count == "as many":
            given_up = (event for event in events if event.get("how") in ("discard", "gift"))
            count = sum(len(event["cards"]) for event in given_up)
        elif move.get("times", 1) > 1:
            amounts = (move.get(key, 0) for key in ("discard", "give", "show"))
            count *= len(action["cards"]) // sum(each for each in amounts if each != "all")
        count += move.get("deal_extra", 0)
        if move.get("deal_if_none_taken") and any(it.get("how") == "taken" for it in events):
            count = 0
        takers = {"mover": [action["player"]], "player": [action["partner"]]}
        return {
            "players": takers.get(move.get("deal_to", "mover"), self.roster),
            "count": count,
            "backs": [action["back"]] if action["back"] else move.get("backs", usual),
            "only": move.get("deal_only"),
            "barred": {card for card, holder in before.items() if holder},
        }

    def draw(self, deal):
        cards = {
            card
            for card, back, rank, suit, labels in printed(self.rules)
            if back in deal["backs"] and not self.holders.get(card)
            if deal.get("rank") in (None, rank) and deal.get("suit") in (None, suit)
            if deal.get("only") is None or labels.intersection(deal["only"])
        } - deal.get("barred", set())
        hands = {p: [] for p in sorted(deal["players"]) if self.roster[p] and p != self.dealer}
        limit = self.rules.get("hand_limit")
        for _ in range(deal["count"]):
            for player in sorted(hands, key=lambda player: self.lot("order", player)):
                if cards and not (limit and [*self.holders.values()].count(player) >= limit):
                    hands[player].append(card := self.next_card(player, cards))
                    self.holders[card] = player
        return [(player, hand) for player, hand in hands.items() if hand]

    def next_card(self, player, cards):
        card = min(cards, key=lambda card: self.lot("draw", player, card))
        cards.remove(card)
        self.count[player] += 1
        self.checked["cards"] += 1
        return card

    def lot(self, word, player, *card):
        return lot(
            self.secret, word, self.salt + self.randomness, player, self.count[player] + 1, *card
        )

    def check_table(self, action, event):
        if event["is"].startswith("attack_poker.opened"):
            if secret := self.secrets.get(event["commitment"]):
                pack = sorted(FACES, key=lambda face: lot(secret, "pack", face))
                self.tables[event["table"]] = secret, pack
        elif event.get("table") in self.tables:
            secret, pack = self.tables[event["table"]]
            mixed = randomness(action) if "signature" in action else ""
            if event["is"] == "attack_poker.owed/1":
                self.rounds[event["table"]] = event["round"]
            elif event["is"] == "attack_poker.settled/1":
                assert action["round"] == self.rounds.pop(event["table"]), "a table's round"
                pack.sort(key=lambda face: lot(secret, f"pack{mixed}", face))
            elif event["is"].startswith("attack_poker.started/"):
                seats = sorted(event["seats"], key=lambda it: lot(secret, f"seat{mixed}", it))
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
        if entry["number"] == whole + 1:
            whole += 1
            game.check_entry(entry)
        for event in entry["events"]:
            game.check_table(entry["action"], event)
    return game.checked


if __name__ == "__main__":
    print(json.dumps(check(json.loads(Path(sys.argv[1]).read_bytes()))))
