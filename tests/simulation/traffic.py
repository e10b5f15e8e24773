"""The mail on its way to the Dealer: honest, forged, doubled, out of order and long overdue."""

from functools import partial
from itertools import count

from tests.simulation import wording
from tests.simulation.model.commands import is_move, renamed
from tests.simulation.model.post import Message
from tests.simulation.parcels import Outcome, Parcel
from tests.simulation.tables import Tables
from tests.simulation.wire import FROM_LIST, UNVOUCHED, VOUCHED, Mail
from tests.support.samples import DEALER, FORUM

_ROUTES = {("private",): 5, ("list",): 8, ("list", "direct"): 4, ("direct",): 1}
_PROOFS = {"signed": 5, "vouched for": 2, "unproven": 3}
_ANSWERS = {"yes": 14, "no": 2, "never": 2}


class Traffic:
    def __init__(self, random, setting, post, knowledge, players, minister):
        self.random, self.setting, self.post, self.knowledge = random, setting, post, knowledge
        self.game, self.players, self.minister = post.game, players, minister
        self._bytes_delivered = set()
        self._numbers, self._tables = count(1000), Tables(random, post.game)
        self._kinds = {
            self._move: 64,
            self._vague_move: 6,
            self._advert: 3,
            self._new_table: 1 if setting.tables else 0,
            self._by_minister: 8,
            self._talk: 7,
            self._forgery: 5,
            self._tampering: 2,
            self._replay: 2,
            self._once_more: 3,
        }
        self.on_the_way, self._delivered, self._signed_and_spent = [], [], []

    def next_parcel(self):
        """Mostly in order. What is passed over may then be very late."""
        random, on_the_way = self.random, self.on_the_way
        while random.random() * (len(on_the_way) + 3) < 3:
            self._one_of(self._kinds)()
        place = -1 if random.random() < 0.5 else random.randrange(len(on_the_way))
        parcel = on_the_way.pop(place)
        if parcel.is_withheld():
            return self.next_parcel()
        self._delivered.append(parcel)
        if parcel.raw in self._bytes_delivered:  # The same bytes are never read again.
            return Parcel(parcel.kind, parcel.story, parcel.raw)
        self._bytes_delivered.add(parcel.raw)
        return parcel

    def asked(self, code, typed):
        """A player has been sent a code. E answers it, but for a forgery's."""
        if code.message.is_forged:
            return "forged"
        answer = self._one_of(_ANSWERS)
        if answer != "never":  # E may answer twice, and change eir mind.
            for word in self.random.choices(([answer], [answer, "yes"]), (4, 1))[0]:
                self._answer(code, typed, word)
        return answer

    def notified(self, letters):
        for parcel in self._tables.replies_to(letters):
            self._send(parcel)

    def copy_of(self, message, mail, route, proof, setting=None):
        """`route` is "private", "list", or "direct": what a post's author sends to us as well."""
        setting = setting or self.setting
        if route == "list":
            raw = mail.passed_on(setting, next(self._numbers)).raw(FROM_LIST)
            proven = proof == "signed" or setting.trusts_forum
        else:
            raw = mail.raw(VOUCHED if proof == "vouched for" else UNVOUCHED)
            proven = proof in ("signed", "vouched for")
        story = f"{message.author}, {mail.fields['Message-ID']}: {mail.text!r}"
        arrive = partial(self._arrive, message, route == "list", proven)
        return Parcel(
            f"{route} {proof}", story, raw, arrive, partial(self._is_unpredictable, message)
        )

    def _is_unpredictable(self, message):
        """Whether it names a player or a pack that is gone, in a cancel or beside other commands.

        That may lead to a question, or not. It depends on the English, which the model cannot read.
        """
        commands = message.commands
        if message.has_come or (len(commands) == 1 and commands[0][0] != "cancel"):
            return False
        return not all(self.post.is_readable(message, each) for each in commands)

    def _arrive(self, message, public, proven):
        known, is_first = len(message.codes), not message.has_come
        commands = self.post.readable(message)
        is_read = not message.is_for_forum or bool(commands)
        is_answered = is_first and is_read and message.author in self.game.points
        self.post.arrive(message, public=public, proven=proven)
        self.knowledge.written(message, is_understood=bool(commands))
        return Outcome(tuple(message.codes[known:]), message.author if is_answered else None)

    def _one_of(self, weights):
        return self.random.choices(list(weights), list(weights.values()))[0]

    def _send(self, parcel):
        """A duplicate may be the same bytes, or have come by another server."""
        self.on_the_way.append(parcel)
        if self.random.random() < 0.06:
            self.on_the_way.append(self._doubled(parcel, "duplicate"))

    def _doubled(self, parcel, kind):
        hop = f"Received: by relay{next(self._numbers)}.test\r\n".encode()
        return parcel._replace(kind=kind, raw=self.random.choice((b"", hop)) + parcel.raw)

    def _routes(self):
        return self._one_of(_ROUTES) if self.setting.forum else ("private",)

    def _compose(self, author, commands, routes, **traits):
        is_for_forum = "private" not in routes
        message = Message(author, commands, dict(self.game.names), is_for_forum, **traits)
        text = wording.written(self.random, renamed(commands, message.names), message.is_vague)
        to, cc = FORUM if is_for_forum else DEALER, DEALER if "direct" in routes else None
        return message, Mail.written(author, text, next(self._numbers), to=to, cc=cc)

    def _write(self, author, commands, routes, proof=None, **traits):
        """Sends each copy of an honest message, and returns it as its author's provider sent it."""
        message, mail = self._compose(author, commands, routes, **traits)
        proof = proof or self._one_of(_PROOFS)
        if proof == "signed":  # Not every provider signs the Message-ID.
            leaving_out = self.random.choice((None, "Message-ID"))
            mail = mail.signed(next(self._numbers), leaving_out=leaving_out)
            if routes == ("private",):
                self._signed_and_spent.append((message, mail))
        for route in self.random.sample(routes, len(routes)):
            parcel = self.copy_of(message, mail, route, proof)
            kind = "vague" if message.is_vague else parcel.kind
            self._send(parcel._replace(kind="minister" if commands[0][0] == "minister" else kind))
        return mail

    def _move(self):
        self._write(*self.players.message(), self._routes())

    def _vague_move(self):
        author, [command, *_] = self.players.message()
        if is_move(command) and command[0] != "cancel":  # The model knows nothing of stays.
            self._write(author, [command], self._routes(), is_vague=True)

    def _advert(self):
        author = self.players.anyone()
        self._write(author, [self.players.advert()], self._routes())

    def _new_table(self):
        self._send(self._tables.opening())

    def _by_minister(self):
        is_impostor = not self.game.dealer or self.random.random() < 0.05
        author = self.players.anyone() if is_impostor else self.game.dealer
        self._write(author, [("minister", *self.minister.deed_by_mail())], ("private",))

    def _talk(self):
        if self.setting.forum:
            author = self.players.anyone()
            text = wording.talk(self.random, self.game.hand(author))
            mail = Mail.written(author, text, next(self._numbers), "thoughts", to=FORUM)
            raw = mail.passed_on(self.setting, next(self._numbers)).raw(FROM_LIST)
            self._send(Parcel("talk", f"{author}: {text!r}", raw))

    def _forgery(self):
        """A forged post goes through the list, which anyone can write to."""
        author, commands = self.players.message()
        author = self.random.choice((author, author, author, "Stranger"))
        routes = self._routes()[:1]
        message, mail = self._compose(author, commands, routes, is_forged=True)
        parcel = self.copy_of(message, mail, routes[0], "unproven")
        self._send(parcel._replace(kind="forged"))

    def _tampering(self):
        """A signed message goes with a copy in which someone has changed the words."""
        author, routes = self.players.anyone(), self._routes()[:1]
        honest = self._write(author, [self.players.offer(author)], routes, "signed")
        message, mail = self._compose(author, [self.players.reveal(author)], routes, is_forged=True)
        parcel = self.copy_of(message, honest._replace(text=mail.text), routes[0], "unproven")
        self._send(parcel._replace(kind="tampered"))

    def _replay(self):
        """A signed message that has counted comes again, under a new Message-ID."""
        spent = [each for each in self._signed_and_spent[-20:] if each[0].has_come]
        if spent:
            old, mail = self.random.choice(spent)
            traits = {"is_vague": old.is_vague, "is_forged": True}
            message = Message(old.author, old.commands, old.names, **traits)
            mail = mail.but({"Message-ID": f"<{next(self._numbers)}@elsewhere.test>"})
            self._send(self.copy_of(message, mail, "private", "unproven")._replace(kind="replayed"))

    def _once_more(self):
        """An old message is delivered again. If it is only talk, it may have been pruned."""
        talk = [parcel for parcel in self._delivered[:200] if parcel.kind == "talk"]
        if some := self.random.choice((talk, self._delivered)):
            self.on_the_way.append(self._doubled(self.random.choice(some), "old"))

    def _answer(self, code, typed, answer):
        """Now and then it comes from the wrong player, or goes to the forum by mistake."""
        random, number = self.random, next(self._numbers)
        author = self.players.anyone() if random.random() < 0.04 else code.message.author
        is_public = bool(self.setting.forum) and random.random() < 0.04
        if answer == "yes" and code.choices:
            answer = random.randint(1, len(code.choices))
        subject, text = wording.answer(random, typed, answer)
        mail = Mail.written(author, text, number, subject, to=FORUM if is_public else DEALER)
        raw = mail.passed_on(self.setting, number).raw(FROM_LIST) if is_public else mail.raw()
        story = f"{author} answers for {code.commands} of {code.message.author}: {text!r}"
        reply = Message(author, [], {})

        def arrive():
            known, is_first, reply.has_come = len(code.message.codes), not reply.has_come, True
            if is_public:
                self.post.void(code.message.author, code)
            elif is_first and answer == "no":
                self.post.void(author, code)
            elif is_first:
                self.post.confirm(author, code, answer)
            self.knowledge.written(code.message)
            return Outcome(tuple(code.message.codes[known:]))

        self._send(Parcel("answer in public" if is_public else "answer", story, raw, arrive))
