"""The daemon under strain: a message at the size limit, a burst of list talk, and a stop."""

import base64
import random
import time

from dealer.mail.parsing.limits import MESSAGE_BYTES
from tests.benchmarks import play, robots
from tests.benchmarks.figures import Figure, mebibytes, seconds
from tests.benchmarks.wire import Client, Sink
from tests.support.samples import multipart, part, post
from tests.support.signing import sign

_TALK = "That cannot be so. Bob would have won long ago, and the election would be over.\n" * 250


def measure(plan):
    with Sink() as sink:
        game = play.new_game(plan.folder / "game", sink, auth={"dkim": True})
        with robots.dealer(game, sink) as dealer:
            dealer.rate(20)
            pid = dealer.process.pid
            yield Figure("memory at rest", mebibytes(pid), "MiB")
            dealer.seconds_for([_with_photo()])
            yield Figure("a message of 25 MiB: peak", mebibytes(pid, "VmHWM"), "MiB")
            dealer.seconds_for([_with_photo() for _ in range(6)])
            yield Figure("six in a row: peak", mebibytes(pid, "VmHWM"), "MiB")
            time.sleep(1)
            yield Figure("memory afterwards", mebibytes(pid), "MiB")

            posts = plan.size(2000, quick=500)
            with Client(dealer.port) as client:
                for _ in range(posts):
                    client.send(dealer.address, play.written("Rob", _TALK, post))
            wait = dealer.seconds_for(dealer.questions(1))
            yield Figure(f"`hand` behind {posts:,} posts of 20 KB", wait, "s")
            dealer.process.terminate()
            yield Figure("a stop amid them", seconds(dealer.process.wait), "s", at_most=5)


def _with_photo():
    """A signed `hand` that is just within the limit. Base64 takes 78 bytes for every 57."""
    photo = base64.encodebytes(random.randbytes((MESSAGE_BYTES - 4096) // 78 * 57)).decode()
    attached = part("image/png", photo, "Content-Transfer-Encoding: base64")
    fields = multipart("mixed", part("text/plain", "hand"), attached)
    return sign(play.written("Rob", fields.pop("body"), **fields))
